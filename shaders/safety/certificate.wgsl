// The certificate: for each island, a fraction of its paths along which every guard holds.

import package::geometry::numeric::{direction, fromOrdered, smallest, tangential};
import package::geometry::pose::{Pose, spinBetween, toLocal};
import package::gpu::dispatch::{WORKGROUP, threadCount};
import package::gpu::workgroup::fromFirstThread;
import package::state::cloth::{positionOf, positionsOf, world};
import package::state::colliders::poses;
import package::state::proposal::{ISLANDS, guardPlanes};
import package::safety::collider_guards::{bulgeOf, colliderRoundoff};
import package::safety::margins::{LENGTH_MARGIN, TIGHT, leastSeparation, roundoff, safeFraction, toCut, within};
import package::safety::storage::{ColliderGuard, colliderGuards, cornersOf, demand, guards, paths, proof, splitOf, tight};

/** The least n·(a − b), over the corners a of the first primitive and b of the second. */
fn separationOf(normal: vec3f, p: mat4x3f, split: u32) -> f32 {
  let second = dot(normal, p[1] - p[0]);
  let rest = max(dot(normal, p[2] - p[0]), dot(normal, p[3] - p[0]));
  return select(min(0.0, second) - rest, -max(second, rest), split == 1u);
}

fn farthestOf(p: mat4x3f) -> vec3f {
  return max(max(abs(p[0]), abs(p[1])), max(abs(p[2]), abs(p[3])));
}

fn marginAround(starts: mat4x3f, ends: mat4x3f) -> f32 {
  return roundoff(max(farthestOf(starts), farthestOf(ends)));
}

fn gapFloorFor(margin: f32) -> f32 {
  return max(world.gapFloor, 4.0 * margin);
}

/** Limits the island of vertex `i`, unless all that takes part `isStill`. Returns whether the separation is tight. */
fn limitIsland(i: u32, start: f32, end: f32, least: f32, isStill: bool) -> bool {
  let cut = toCut(safeFraction(start, end, least));
  if cut != 0u && !isStill {
    atomicMax(&proof.islands[paths[i].island].cut, cut);
    atomicMax(&proof.deepestCut, cut);
  }
  return min(start, end) < TIGHT * max(least, world.gapFloor);
}

/** Any normal is safe, since both separations are measured here. Between them, the separation is concave. */
fn checkGuard(c: vec4u, split: u32, normal: vec3f) {
  let p = positionsOf(c);
  let ends = mat4x3f(paths[c.x].end, paths[c.y].end, paths[c.z].end, paths[c.w].end);
  let margin = marginAround(p, ends);
  let start = separationOf(normal, p, split);
  let isStill = all((ends[0] == p[0]) & (ends[1] == p[1]) & (ends[2] == p[2]) & (ends[3] == p[3]));
  if limitIsland(c.x, start, separationOf(normal, ends, split), leastSeparation(start, margin, gapFloorFor(margin)), isStill) {
    for (var k = 0u; k < 4u; k++) {
      atomicStore(&tight[c[k]], 1u);
    }
  }
}

fn gapFloorAt(c: u32, endPose: Pose) -> f32 {
  return max(world.gapFloor, 2.0 * colliderRoundoff(c, endPose.position));
}

/** A corner's separations from a collider's plane, before and after both have moved. A bulge that matters is taken off the second. */
fn separationsFrom(g: ColliderGuard, start: vec3f, end: vec3f, endPose: Pose) -> vec2f {
  let pose = poses[g.collider];
  let spin = spinBetween(pose.rotation, endPose.rotation);
  let arm = start - pose.position;
  let shift = end - endPose.position - arm;
  let bulge = bulgeOf(length(spin), length(tangential(arm, direction(spin))), length(tangential(shift, direction(spin))));
  let ends = g.normal * mat2x3f(toLocal(pose, start), toLocal(endPose, end)) - g.offset;
  return ends - vec2f(0, select(bulge, 0.0, min(ends.x, ends.y) - 0.25 * bulge > gapFloorAt(g.collider, endPose)));
}

fn leastFromCollider(c: u32, start: f32, endPose: Pose) -> f32 {
  return leastSeparation(start, colliderRoundoff(c, endPose.position), gapFloorAt(c, endPose));
}

fn checkColliderGuard(g: ColliderGuard) {
  let end = proof.colliders[g.collider].end;
  let isStill = all(end.position == poses[g.collider].position) && all(end.rotation == poses[g.collider].rotation);
  var found: mat3x2f;
  for (var k = 0u; k < 3u; k++) {
    found[k] = separationsFrom(g, positionOf(g.corners[k]), paths[g.corners[k]].end, end);
  }
  let least = leastFromCollider(g.collider, smallest(transpose(found)[0]), end);
  for (var k = 0u; k < 3u; k++) {
    let i = g.corners[k];
    if limitIsland(i, found[k].x, found[k].y, least, isStill && all(paths[i].end == positionOf(i))) {
      atomicStore(&tight[i], 1u);
    }
  }
}

/** An island with no vertices has a box of zeros. */
fn areApart(a: u32, b: u32) -> bool {
  var isApart = false;
  for (var k = 0u; k < 6u; k++) {
    let sides = vec2u(atomicLoad(&proof.islands[a].box[k]), atomicLoad(&proof.islands[b].box[(k + 3u) % 6u]));
    isApart = isApart || any(sides == vec2u()) || fromOrdered(sides.x) < -fromOrdered(sides.y);
  }
  return isApart;
}

@compute @workgroup_size(WORKGROUP)
fn certify(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  var counts = vec2u();
  if id.x % WORKGROUP == 0u {
    counts = vec2u(atomicLoad(&proof.guardCount), atomicLoad(&proof.colliderGuardCount));
  }
  counts = fromFirstThread(id.x % WORKGROUP, counts);
  if proof.isOpen == 0u {
    return;
  }
  for (var other = id.x + 1u; other < ISLANDS && world.partCount > 1u; other++) {
    demand(areApart(id.x, other));
  }
  for (var n = id.x; n < min(counts.x, arrayLength(&guards)); n += threadCount(groups)) {
    checkGuard(cornersOf(guards[n]), splitOf(guards[n]), within(guardPlanes[n].normal, LENGTH_MARGIN));
  }
  for (var n = id.x; n < min(counts.y, arrayLength(&colliderGuards)); n += threadCount(groups)) {
    checkColliderGuard(colliderGuards[n]);
  }
}
