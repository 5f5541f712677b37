// Foresees the certificate. Where it would fail, or cloth is being crushed, this finds what is at fault and
// calls for another examination. `argument` numbers the examination within its collision step.

import package::geometry::numeric::{HUGE, TINY};
import package::geometry::pose::{Pose, toLocal};
import package::gpu::dispatch::{WORKGROUP, argument, threadCount};
import package::state::cloth::{isVertex, world};
import package::state::colliders::poses;
import package::state::proposal::{candidates, guardPlanes, isDue, newPlan, schedule, scheduled};
import package::safety::certificate::{separationOf, separationsFrom};
import package::safety::margins::{fromCut, safeFraction, toCut};
import package::safety::storage::{ColliderGuard, cornersOf, listed, splitOf};
import package::contact::constraints::{constrainGuard, plannedPose};
import package::contact::state::{anchorOf, candidatesOf, colliderPlanes, hasExamined, listedColliderGuards, listedGuards, moves};
import package::contact::state::{IS_CROWDED, storedColliderGuards, storedGuards};
import package::contact::tuning::{CRUSHED, LAST_GENTLE_EXAMINATION, SQUEEZED, STRAINED};

/** Vertex `i` should keep `fraction` of its move. */
fn blame(i: u32, fraction: f32) {
  atomicMax(&moves[i].cut, toCut(fraction));
  atomicStore(&moves[i].failed, 1u);
  atomicStore(&schedule.due[argument + 1u], 1u);
}

fn holdBack(c: u32, fraction: f32) {
  atomicMax(&schedule.colliderCuts[c][argument], toCut(fraction));
  atomicStore(&schedule.due[argument + 1u], 1u);
}

fn noteStrain(start: f32, end: f32, thickness: f32) {
  if end < min(STRAINED * thickness, 0.9 * start) {
    atomicStore(&schedule.strained, 1u);
  }
}

fn isStill(i: u32) -> bool {
  return all(candidates[i].point == moves[i].start);
}

fn reviewGuard(n: u32) {
  let c = cornersOf(listedGuards[n]);
  let ends = candidatesOf(c);
  if n >= listed.earlierGuards {
    constrainGuard(n, ends);
  }
  let g = guardPlanes[n];
  let separation = separationOf(g.normal, ends, splitOf(listedGuards[n]));
  noteStrain(g.start, separation, g.thickness);
  var fraction = safeFraction(g.start, separation, g.least);
  if fraction < 1.0 && isStill(c.x) && isStill(c.y) && isStill(c.z) && isStill(c.w) {
    fraction = 1.0;
  }
  let squeezed = argument == 0u && separation < min(SQUEEZED * g.thickness, 0.99 * g.start);
  if fraction < 1.0 || squeezed {
    for (var k = 0u; k < 4u; k++) {
      blame(c[k], fraction);
    }
  }
}

/** Whether the collider touches layers that are crowded already, and goes at them more than along. */
fn isCrushing(g: ColliderGuard, thickness: f32, i: u32, end: Pose) -> bool {
  let before = toLocal(poses[g.collider], moves[i].start);
  let passing = toLocal(end, anchorOf(i)) - before;
  let touching = dot(g.normal, before) - g.offset < 2.5 * thickness;
  return atomicLoad(&moves[i].nearness) == IS_CROWDED && touching && -dot(g.normal, passing) > 0.5 * length(passing);
}

fn reviewColliderGuard(n: u32) {
  let g = listedColliderGuards[n];
  let plane = colliderPlanes[n];
  let end = plannedPose(g.collider);
  let colliderIsStill = all(poses[g.collider].position == end.position) && all(poses[g.collider].rotation == end.rotation);
  for (var k = 0u; k < 3u; k++) {
    let i = g.corners[k];
    let separations = separationsFrom(g, moves[i].start, candidates[i].point, end);
    let before = separations.x;
    let after = separations.y;
    noteStrain(before, after, plane.thickness);
    let fraction = safeFraction(before, after, plane.least);
    let short = min(CRUSHED * plane.thickness, 0.99 * before) - after;
    if !colliderIsStill && isCrushing(g, plane.thickness, i, end) {
      holdBack(g.collider, 0.0);
    }
    let holds = fraction == 1.0 && short <= 0.0;
    let still = colliderIsStill && isStill(i);
    if holds || still {
      continue;
    }

    // Each side answers for its own approach. Cloth that is getting out of the way keeps its move.
    let ownApproach = -dot(plane.facing, candidates[i].point - anchorOf(i));
    let colliderApproach = before - after - ownApproach;
    let frozen = plane.least == HUGE;
    if fraction < 1.0 || argument == 0u {
      blame(i, select(1.0, fraction, ownApproach > 0.0 || colliderIsStill || frozen));
    }
    let pressing = colliderApproach > 0.0 || frozen;
    if pressing && !colliderIsStill {
      let kept = select(fraction, 1.0 - 1.25 * short / max(colliderApproach, TINY), short > 0.0 && !frozen);
      holdBack(g.collider, kept);
    }
  }
}

@compute @workgroup_size(WORKGROUP)
fn review(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  if !hasExamined(argument) {
    return;
  }
  for (var n = id.x; n < storedGuards(); n += threadCount(groups)) {
    reviewGuard(n);
  }
  for (var n = id.x; n < storedColliderGuards(); n += threadCount(groups)) {
    reviewColliderGuard(n);
  }
}

fn keptAfter(cut: u32) -> f32 {
  return select(0.0, fromCut(cut), argument <= LAST_GENTLE_EXAMINATION || cut == 0u);
}

/** Shortens the moves of the vertices and colliders that are at fault, before examination `argument`. */
@compute @workgroup_size(WORKGROUP)
fn shorten(@builtin(global_invocation_id) id: vec3u) {
  let i = id.x;
  if !isDue(argument) {
    return;
  }
  if i < world.colliderCount {
    newPlan.colliders[i].kept *= keptAfter(scheduled.colliderCuts[i][(argument - 1u) / 4u][(argument - 1u) % 4u]);
  }
  if isVertex(i) && atomicLoad(&moves[i].cut) != 0u {
    let anchor = anchorOf(i);
    candidates[i].point = anchor + keptAfter(atomicExchange(&moves[i].cut, 0u)) * (candidates[i].point - anchor);
  }
}
