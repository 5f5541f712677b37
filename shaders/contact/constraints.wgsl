// Makes a constraint for the phases out of each pair and guard that `safety` has listed.

import package::geometry::numeric::{smallest, unpackAxis};
import package::geometry::pose::{Pose, movePartly, rotate, toLocal};
import package::geometry::separation::{separatingPlane, slidingPlane};
import package::geometry::swept::{shapesOf, sweptPlane};
import package::gpu::dispatch::{WORKGROUP, threadCount};
import package::state::cloth::{fabricOf, restLengthsBetween, vertices};
import package::state::colliders::poses;
import package::state::proposal::{GuardPlane, guardPlanes, isDue, plan};
import package::state::thickness::{gapsBetween, isThin, thicknessBetween};
import package::state::tuning::{MOST_COLLIDER_THICKNESS, THICKNESS_OVER_REACH};
import package::safety::bounds::{boundsWithin, localBound};
import package::safety::certificate::{gapFloorFor, leastFromCollider, marginAround, separationOf};
import package::safety::collider_guards::standoff;
import package::safety::margins::{leastSeparation, roundoff};
import package::safety::storage::{cornersOf, splitOf};
import package::contact::state::{ColliderPlane, IS_CROWDED, IS_PAIRED, Repulsion, colliderPlanes, endsOfPair, isEdgePair};
import package::contact::state::{listedColliderGuards, listedGuards, moves, repulsions, startsOf, storedColliderGuards};
import package::contact::state::{storedGuards, storedPairs};
import package::contact::tuning::{CROWDED, CROWDED_THIN, LAID_ON, LEAST_COLLIDER_THICKNESS, REACH_OVER_REPULSION};
import package::contact::tuning::{EASING, LAYERED, LEAST_THICKNESS, REPULSION_OVER_BOUND, REPULSION_OVER_REST};
import package::contact::tuning::{THICKNESS_OVER_MOVE, THICKNESS_OVER_REST};

fn restingBound(a: u32, b: u32) -> f32 {
  return localBound(boundsWithin(vertices[a].longestEdge), boundsWithin(vertices[b].longestEdge));
}

/** A vertex over the hollow between three others has each this far to its side. */
fn hollowBetween(a: u32, b: u32) -> f32 {
  return sqrt(2.0 / 3.0) * restingBound(a, b);
}

/** R for two vertices that share no edge, and were loaded far apart. */
fn fullRepulsion(a: u32, b: u32) -> f32 {
  let asked = length(vec2f(thicknessBetween(a, b), hollowBetween(a, b))) / REACH_OVER_REPULSION;
  return max(REPULSION_OVER_BOUND * restingBound(a, b), asked);
}

/** R for any that share no edge. With `most`, they feel nothing at rest. */
fn repulsionBetween(a: u32, b: u32, most: f32) -> f32 {
  // Inside a tangle, repulsion would hold the layers on their wrong sides.
  if isThin(a, b) || (vertices[a].tangled != 0u && vertices[b].tangled != 0u) {
    return 0.0;
  }
  let full = fullRepulsion(a, b);
  let isSet = thicknessBetween(a, b) > 0.0 && vertices[a].piece != vertices[b].piece;
  // A part that was laid on another would otherwise sit in a pit, among the pairs that it started with.
  let restGap = abs(dot(unpackAxis(moves[a].restNormal), vertices[a].rest - vertices[b].rest));
  let isLaidOn = vertices[a].part != vertices[b].part && restGap > LAID_ON * full;
  return select(min(full, most), full, isSet || isLaidOn);
}

/** The least share of their distance as loaded that two vertices near one another may have at rest. */
fn shrinkageOf(ends: vec2u) -> f32 {
  return min(vertices[ends.x].restRatios.x, vertices[ends.y].restRatios.x);
}

fn constrainPair(n: u32) {
  let ends = endsOfPair(n);
  let lengths = restLengthsBetween(ends.x, ends.y);
  var repulsion = REPULSION_OVER_REST * lengths.x;
  var limit = fabricOf(ends.x).stretchLimit * select(lengths.y / lengths.x, 1.0, lengths.x == lengths.y);
  if !isEdgePair(n) {
    limit = 0.0;
    repulsion = repulsionBetween(ends.x, ends.y, REPULSION_OVER_REST * shrinkageOf(ends) * distance(vertices[ends.x].rest, vertices[ends.y].rest));
    let nearness = select(IS_PAIRED, IS_CROWDED, distance(moves[ends.x].start, moves[ends.y].start) < CROWDED * repulsion);
    atomicMax(&moves[ends.x].nearness, nearness);
    atomicMax(&moves[ends.y].nearness, nearness);
  }
  repulsions[n] = Repulsion(repulsion, 0.0, array(limit, 0.0, 0.0));
}

/** Picks the plane of guard `n`, whose corners would like to get to `hoped`. */
fn constrainGuard(n: u32, hoped: mat4x3f) {
  let c = cornersOf(listedGuards[n]);
  let split = splitOf(listedGuards[n]);
  let p = startsOf(c);
  // More than the certificate will find, so that what passes here passes there.
  let margin = marginAround(p, hoped) + roundoff(vec3f(2.0 * vertices[c.x].medianEdge));
  let gapFloor = gapFloorFor(margin);
  let thin = isThin(c.x, c.w);
  var gaps = gapsBetween(c);
  var plane = separatingPlane(p, split);
  if !thin || vertices[c.x].piece == vertices[c.w].piece {
    let rest = mat4x3f(vertices[c.x].rest, vertices[c.y].rest, vertices[c.z].rest, vertices[c.w].rest);
    // Layers that were loaded all but touching would fail whenever they move on one another, so that eases them apart.
    let isLayered = abs(dot(plane.normal, unpackAxis(moves[c.x].normal))) > LAYERED;
    let shear = distance(hoped[0] - p[0], hoped[3] - p[3]);
    let eased = f32(isLayered) * min(min(LEAST_THICKNESS * gaps.x, EASING * plane.separation), THICKNESS_OVER_MOVE * shear);
    gaps.x = min(gaps.x, max(THICKNESS_OVER_REST * shrinkageOf(c.xw) * separatingPlane(rest, split).separation, eased));
    gaps.y = min(gaps.y, gaps.x / THICKNESS_OVER_REACH);
  }
  let thickness = max(gaps.x, 2.0 * gapFloor);
  if thin {
    for (var k = 0u; k < 4u && plane.separation < CROWDED_THIN * thickness; k++) {
      atomicMax(&moves[c[k]].nearness, IS_CROWDED);
    }
    let sheets = mat2x3f(unpackAxis(moves[c.x].normal), unpackAxis(moves[c.w].normal));
    plane = slidingPlane(plane, p, hoped, split, thickness, sheets);
  }
  let enough = min(thickness, 0.9 * plane.separation);
  // Primitives that turn or pass one another in a long step may need a plane that suits neither end best.
  if separationOf(plane.normal, hoped, split) < enough {
    let swept = sweptPlane(shapesOf(p, split), shapesOf(hoped, split), 0.0, plane.normal, enough);
    if swept.separation > max(0.5 * enough, separationOf(plane.normal, hoped, split)) {
      plane = swept;
    }
  }
  let start = separationOf(plane.normal, p, split);
  guardPlanes[n] = GuardPlane(plane.normal, start, vec4f(), thickness, leastSeparation(start, margin, gapFloor), gaps.y);
}

/** Where collider `c` ends this collision step, if all that is left of its move is safe. */
fn plannedPose(c: u32) -> Pose {
  return movePartly(plan.colliders[c].anchor, plan.colliders[c].goal, plan.colliders[c].kept);
}

fn constrainColliderGuard(n: u32) {
  let g = listedColliderGuards[n];
  let end = plannedPose(g.collider);
  var before: vec3f;
  var atStarts: vec3f;
  for (var k = 0u; k < 3u; k++) {
    before[k] = dot(g.normal, toLocal(poses[g.collider], moves[g.corners[k]].start)) - g.offset;
    atStarts[k] = dot(g.normal, toLocal(end, moves[g.corners[k]].start)) - g.offset;
  }
  let start = smallest(before);
  let gap = standoff(g.corners.x, g.collider);
  let thickness = clamp(start, LEAST_COLLIDER_THICKNESS * gap, MOST_COLLIDER_THICKNESS * gap);
  let least = leastFromCollider(g.collider, start, end);
  colliderPlanes[n] = ColliderPlane(rotate(end.rotation, g.normal), least, atStarts, thickness, vec3f(), start);
}

@compute @workgroup_size(WORKGROUP)
fn constrain(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  if !isDue(0u) {
    return;
  }
  for (var n = id.x; n < storedPairs(); n += threadCount(groups)) {
    constrainPair(n);
  }
  for (var n = id.x; n < storedGuards(); n += threadCount(groups)) {
    let c = cornersOf(listedGuards[n]);
    constrainGuard(n, mat4x3f(moves[c.x].proposal, moves[c.y].proposal, moves[c.z].proposal, moves[c.w].proposal));
  }
  for (var n = id.x; n < storedColliderGuards(); n += threadCount(groups)) {
    constrainColliderGuard(n);
  }
}
