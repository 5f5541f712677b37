// The certificate: `measure`, `guard` and then `verdict.wgsl` prove what fraction of the move from
// the safe state to the candidate is free of intersections. `turn` numbers the certificate within
// its collision step. The proof is in `docs/method.md`.

import package::gpu::dispatch::{WORKGROUP, threadCount, turn};
import package::gpu::numeric::{HUGE, isFinite, roundoff};
import package::mesh::cloth::{fanOf, isVertex, neighbourOf, positions, vertices, world};
import package::collision::bounds::{boundsIn, clearance, edgeSquares};
import package::collision::separation::{crossPair, crossPairCount, separatingPlane, slidingPlane};
import package::collision::state::{Guard, PAIR_IS_GUARDED, control, guards, isDue, moves, pairs};
import package::collision::state::{ISLANDS, TIGHT, candidatesOf, pairIs, storedPairs, tallies};
import package::collision::thickness::{isThin, thicknessBetween, thinAllowance};

/** A guard's thickness over the least spacing of its corners. */
const THICKNESS_OVER_SPACING = 0.25;
/** It is at most this much of the separation at rest, so that cloth at rest feels nothing. */
const THICKNESS_OVER_REST = 0.5;
/** Between thin layers it is this much of their gap. The solver's contacts keep the whole. */
const THICKNESS_OVER_REACH = 0.7;
/** Thin layers keep their guards from this many gaps apart, so that contacts are seen coming. */
const WATCHED = 1.5;
/** Under this much of that thickness they are crowded, and a collider stops pressing on them. */
const CROWDED_THIN = 0.5;

/** Where a certificate takes vertex `i` to end: outside its ball, the search proves nothing. */
fn endOf(i: u32) -> vec3f {
  let candidate = moves[i].candidate;
  let anchor = moves[i].anchor;
  return select(anchor, candidate, isFinite(candidate) && distance(candidate, anchor) <= moves[i].radius);
}

fn measureVertex(i: u32) {
  let start = positions[i];
  let end = endOf(i);
  var bounds = vec2f();
  for (var n = 0u; n < vertices[i].fanCount; n++) {
    let c = fanOf(i, n);
    let others = select(select(c.xy, c.zx, c.y == i), c.yz, c.x == i);
    let before = edgeSquares(mat3x3f(start, positions[others.x], positions[others.y]));
    let after = edgeSquares(mat3x3f(end, endOf(others.x), endOf(others.y)));
    bounds = max(bounds, boundsIn(max(before, after), vec3(true, false, false)));
  }
  moves[i].bounds = bounds + thinAllowance(i);
  moves[i].examined = end;
}

/** Fixes the move that this certificate is about, and finds each vertex's bounds along it. */
@compute @workgroup_size(WORKGROUP)
fn measure(@builtin(global_invocation_id) id: vec3u) {
  if !isDue(turn) {
    return;
  }
  if id.x < ISLANDS {
    atomicStore(&control.islands[id.x].cut, 0u);
  }
  if id.x < world.colliderCount {
    atomicStore(&control.colliderCuts[id.x], 0u);
  }
  if isVertex(id.x) {
    measureVertex(id.x);
    atomicStore(&tallies[id.x].cut, 0u);
  }
}

/**
 * Two primitives can have several close vertex pairs, and only the first need make their guard.
 * A pair leaves it to an earlier one only if that is close beyond doubt, so that no difference in
 * rounding between two threads can leave it to nobody.
 */
fn isLeftToAnother(own: vec2u, corners: vec4u, split: u32) -> bool {
  for (var n = 0u; n < crossPairCount(split); n++) {
    let ends = crossPair(corners, split, n);
    let a = min(ends.x, ends.y);
    let b = max(ends.x, ends.y);
    let earlier = a < own.x || (a == own.x && b < own.y);
    if earlier && clearance(a, b) < 0.999 {
      return true;
    }
  }
  return false;
}

fn isInsideTangle(c: vec4u) -> bool {
  return vertices[c.x].tangled != 0u && vertices[c.y].tangled != 0u &&
    vertices[c.z].tangled != 0u && vertices[c.w].tangled != 0u;
}

fn cornerPositions(c: vec4u) -> mat4x3f {
  return mat4x3f(positions[c.x], positions[c.y], positions[c.z], positions[c.w]);
}

/** The normal of one of the triangles at vertex `i`. */
fn normalNear(i: u32) -> vec3f {
  let c = fanOf(i, 0u);
  return cross(positions[c.y] - positions[c.x], positions[c.z] - positions[c.x]);
}

/** Returns how many guards these primitives need from the vertex pair `own`: 0 or 1. */
fn addGuard(own: vec2u, c: vec4u, split: u32) -> u32 {
  if isLeftToAnother(own, c, split) || isInsideTangle(c) {
    return 0u;
  }
  let p = cornerPositions(c);
  var plane = separatingPlane(p, split);
  let radii = vec4f(moves[c.x].radius, moves[c.y].radius, moves[c.z].radius, moves[c.w].radius);
  let radius = max(max(radii.x, radii.y), max(radii.z, radii.w));
  let farthest = max(max(abs(p[0]), abs(p[1])), max(abs(p[2]), abs(p[3])));
  let margin = roundoff(max(farthest, abs(moves[c.x].anchor)) + radius);
  let gapFloor = max(world.gapFloor, 4.0 * margin);
  let spacing = min(
    min(vertices[c.x].spacing, vertices[c.y].spacing),
    min(vertices[c.z].spacing, vertices[c.w].spacing),
  );
  let thin = isThin(c.x, c.w);
  var reach = select(0.0, thicknessBetween(c.x, c.w), thin);
  var thickness = select(THICKNESS_OVER_SPACING * spacing, THICKNESS_OVER_REACH * reach, thin);
  // What is left of the separation after the worst move in the balls. With enough, the guard
  // holds for every candidate and need not be kept.
  let left = plane.separation - 2.0 * radius - margin;
  if left > max(TIGHT * gapFloor, thickness) && plane.separation > WATCHED * reach {
    return 1u;
  }

  let slot = atomicAdd(&control.guardCount, 1u);
  if slot >= arrayLength(&guards) {
    return 1u; // `commit` sees the count, and rejects the move.
  }
  if !thin || vertices[c.x].piece == vertices[c.w].piece {
    let rest = mat4x3f(vertices[c.x].rest, vertices[c.y].rest, vertices[c.z].rest, vertices[c.w].rest);
    thickness = min(thickness, THICKNESS_OVER_REST * max(separatingPlane(rest, split).separation, 0.0));
    reach = min(reach, thickness / THICKNESS_OVER_REACH);
  }
  thickness = max(thickness, 2.0 * gapFloor);
  if thin {
    if plane.separation < CROWDED_THIN * thickness {
      moves[own.x].crowded = 1u;
      moves[own.y].crowded = 1u;
    }
    plane = slidingPlane(plane, p, candidatesOf(c), split, thickness, mat2x3f(normalNear(c.x), normalNear(c.w)));
  }
  let least = select(HUGE, min(gapFloor, plane.separation), plane.separation > margin);
  guards[slot] = Guard(c, plane.normal, split, vec4f(), plane.separation, thickness, least, reach);
  return 1u;
}

/** Guards every vertex-triangle and edge-edge pair around (a, b) that shares no vertex. */
fn guardAround(a: u32, b: u32) -> u32 {
  let fanA = vertices[a].fanCount;
  let triangleCount = fanA + vertices[b].fanCount;
  let edgesB = vertices[b].edgeCount;
  var added = 0u;
  // One loop for all three kinds, so that `addGuard` is compiled once.
  for (var n = 0u; n < triangleCount + vertices[a].edgeCount * edgesB; n++) {
    var c: vec4u;
    if n < fanA {
      c = vec4u(b, fanOf(a, n));
    } else if n < triangleCount {
      c = vec4u(a, fanOf(b, n - fanA));
    } else {
      let m = n - triangleCount;
      c = vec4u(a, neighbourOf(a, m / edgesB), b, neighbourOf(b, m % edgesB));
    }
    if all(c.yzw != c.xxx) && all(c.zw != c.yy) {
      added += addGuard(vec2u(a, b), c, select(2u, 1u, n < triangleCount));
    }
  }
  return added;
}

/** Gives guards to the pairs that are close and have none yet. A guard stays for the whole step. */
@compute @workgroup_size(WORKGROUP)
fn guard(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  if !isDue(turn) {
    return;
  }
  var added = 0u;
  for (var n = id.x; n < storedPairs(); n += threadCount(groups)) {
    if !pairIs(n, PAIR_IS_GUARDED) && clearance(pairs[n].a, pairs[n].b) <= 1.0 {
      pairs[n].flags |= PAIR_IS_GUARDED;
      added += guardAround(pairs[n].a, pairs[n].b);
    }
  }
  if added > 0u && control.stepsTaken == 1u {
    atomicAdd(&control.counters.guards, added);
  }
}
