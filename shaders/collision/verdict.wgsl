// The last part of the certificate: what fraction of the examined move each guard and fence allows.

import package::gpu::dispatch::{WORKGROUP, threadCount, turn};
import package::gpu::numeric::{HUGE, TINY};
import package::mesh::cloth::{positions, world};
import package::mesh::pose::{Pose, chordBetween, toLocal};
import package::colliders::state::{endPose, placements};
import package::collision::separation::separationAlong;
import package::collision::state::{Fence, Guard, TIGHT, control, fences, guards, isDue, moves};
import package::collision::state::{storedFences, storedGuards, tallies, toCut};

/** The soft phase has failed where it squeezed a guard below this much of its thickness. */
const SQUEEZED = 0.25;
/** The same for a fence. A collider that would squeeze one further is held back. */
const CRUSHED = 0.5;
/** Under this much of its thickness, either shows that the soft phase is near failing. */
const STRAINED = 0.55;

/** A fraction of the move for which a separation that is concave along it stays above `least`. */
fn safeFraction(start: f32, end: f32, least: f32) -> f32 {
  if end >= least {
    return 1.0;
  }
  if start <= least {
    return 0.0;
  }
  // Stop short of the floor, so that the pair can still slide in the next step.
  return 0.8 * (start - least) / (start - end);
}

/** Vertex `i` should keep `fraction` of its move, and there is work for another certificate. */
fn blame(i: u32, fraction: f32) {
  atomicMax(&tallies[i].cut, toCut(fraction));
  atomicStore(&tallies[i].failed, 1u);
  atomicStore(&control.due[turn + 1u], 1u);
}

fn noteStrain(start: f32, end: f32, thickness: f32) {
  if end < min(STRAINED * thickness, 0.9 * start) {
    atomicStore(&control.counters.strained, 1u);
  }
}

fn holdBack(c: u32, fraction: f32) {
  atomicMax(&control.colliderCuts[c], toCut(fraction));
  atomicStore(&control.due[turn + 1u], 1u);
}

fn limitIsland(i: u32, fraction: f32) {
  atomicMax(&control.islands[moves[i].island].cut, toCut(fraction));
}

fn isStill(i: u32) -> bool {
  return all(moves[i].examined == positions[i]);
}

fn isTight(start: f32, end: f32, least: f32) -> bool {
  return min(start, end) < TIGHT * max(least, world.gapFloor);
}

fn checkGuard(g: Guard) {
  let c = g.corners;
  let ends = mat4x3f(
    moves[c.x].examined, moves[c.y].examined, moves[c.z].examined, moves[c.w].examined,
  );
  let separation = separationAlong(g.normal, ends, g.split);
  if isTight(g.start, separation, g.least) {
    for (var k = 0u; k < 4u; k++) {
      atomicStore(&tallies[c[k]].tight, 1u);
    }
  }
  noteStrain(g.start, separation, g.thickness);
  var fraction = safeFraction(g.start, separation, g.least);
  if fraction < 1.0 && isStill(c.x) && isStill(c.y) && isStill(c.z) && isStill(c.w) {
    fraction = 1.0;
  }
  let squeezed = turn == 0u && separation < min(SQUEEZED * g.thickness, 0.99 * g.start);
  if fraction < 1.0 || squeezed {
    for (var k = 0u; k < 4u; k++) {
      blame(c[k], fraction);
    }
    limitIsland(c.x, fraction);
  }
}

/**
 * Seen from a collider that turns, a straight move is curved. At fraction f it is within f times
 * this of the straight line between its ends. `docs/colliders.md` has the reason.
 */
fn bulge(i: u32, start: Pose, end: Pose) -> f32 {
  let chord = chordBetween(start.rotation, end.rotation);
  let arm = positions[i] - start.position;
  let shift = distance(moves[i].examined - end.position, arm);
  return chord * (0.75 * chord * (length(arm) + shift) + shift);
}

/** Whether the collider touches layers that are crowded already, and goes at them more than along. */
fn isCrushing(f: Fence, i: u32, start: Pose, end: Pose) -> bool {
  let before = toLocal(start, positions[i]);
  let passing = toLocal(end, moves[i].anchor) - before;
  let touching = dot(f.normal, before) - f.offset < 2.5 * f.thickness;
  return moves[i].crowded != 0u && touching && -dot(f.normal, passing) > 0.5 * length(passing);
}

fn checkFence(f: Fence) {
  let start = placements[f.collider].pose;
  let end = endPose(f.collider);
  let colliderIsStill = all(start.position == end.position) && all(start.rotation == end.rotation);
  for (var k = 0u; k < 3u; k++) {
    let i = f.corners[k];
    let before = dot(f.normal, toLocal(start, positions[i])) - f.offset;
    let after = dot(f.normal, toLocal(end, moves[i].examined)) - f.offset - bulge(i, start, end);
    noteStrain(before, after, f.thickness);
    let fraction = safeFraction(before, after, f.least);
    if isTight(before, after, f.least) {
      atomicStore(&tallies[i].tight, 1u);
    }
    let short = min(CRUSHED * f.thickness, 0.99 * before) - after;
    if !colliderIsStill && isCrushing(f, i, start, end) {
      holdBack(f.collider, 0.0);
    }
    let holds = fraction == 1.0 && short <= 0.0;
    let still = colliderIsStill && isStill(i);
    if holds || still {
      continue;
    }
    limitIsland(i, fraction);

    // Each side answers for its own approach. Cloth that is getting out of the way keeps its move.
    let ownApproach = -dot(f.facing, moves[i].examined - moves[i].anchor);
    let colliderApproach = before - after - ownApproach;
    let frozen = f.least == HUGE;
    if fraction < 1.0 || turn == 0u {
      blame(i, select(1.0, fraction, ownApproach > 0.0 || colliderIsStill || frozen));
    }
    let pressing = colliderApproach > 0.0 || frozen;
    if pressing && !colliderIsStill {
      let kept = select(fraction, 1.0 - 1.25 * short / max(colliderApproach, TINY), short > 0.0 && !frozen);
      holdBack(f.collider, kept);
    }
  }
}

@compute @workgroup_size(WORKGROUP)
fn check(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  if !isDue(turn) {
    return;
  }
  for (var n = id.x; n < storedGuards(); n += threadCount(groups)) {
    checkGuard(guards[n]);
  }
  for (var n = id.x; n < storedFences(); n += threadCount(groups)) {
    checkFence(fences[n]);
  }
}
