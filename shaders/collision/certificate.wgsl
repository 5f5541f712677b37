// The certificate: `measure`, `guard` and then `verdict.wgsl` prove what fraction of the move from
// the safe state to the candidate is free of intersections. `turn` numbers the certificate within
// its collision step. The proof is in `docs/method.md`.

import package::gpu::dispatch::{WORKGROUP, threadCount, turn};
import package::gpu::numeric::{HUGE, isFinite, roundoff};
import package::mesh::cloth::{fanOf, isVertex, neighbourOf, positions, vertices, world};
import package::collision::bounds::{boundsIn, clearance, edgeSquares};
import package::collision::separation::{separatingPlane, slidingPlane};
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

const NO_VERTEX = 0xffffffffu;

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
fn isLeftTo(own: vec2u, i: u32, k: u32) -> bool {
  let a = min(i, k);
  let b = max(i, k);
  let earlier = a < own.x || (a == own.x && b < own.y);
  return earlier && clearance(a, b) < 0.999;
}

/** Neighbours of one end of a pair. One that is missing here costs a second guard, and nothing else. */
struct Taken {
  /** A bit for each of its first 32 edges. */
  edges: u32,
  /** The last eight, by number. */
  vertices: array<vec4u, 2>,
}

/** The neighbours of `end` with which the `other` end has a pair that `own` leaves its guards to. */
fn takenAround(own: vec2u, end: u32, other: u32) -> Taken {
  var taken = Taken(0u, array(vec4u(NO_VERTEX), vec4u(NO_VERTEX)));
  for (var n = 0u; n < min(vertices[end].edgeCount, 32u); n++) {
    let k = neighbourOf(end, n);
    // Primitives that share a vertex need no guard at all.
    if k == other || isLeftTo(own, k, other) {
      let old = taken.vertices;
      taken = Taken(taken.edges | (1u << n), array(vec4u(k, old[0].xyz), vec4u(old[0].w, old[1].xyz)));
    }
  }
  return taken;
}

fn hasVertex(taken: Taken, k: u32) -> bool {
  return any(taken.vertices[0] == vec4u(k)) || any(taken.vertices[1] == vec4u(k));
}

fn hasEdge(taken: Taken, n: u32) -> bool {
  return n < 32u && extractBits(taken.edges, n, 1u) != 0u;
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
  if isInsideTangle(c) {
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

/** The primitives around a pair are numbered: the triangles at `a`, those at `b`, then every two edges. */
struct Around {
  a: u32,
  b: u32,
  fanA: u32,
  triangleCount: u32,
  edgesB: u32,
}

fn primitivesOf(around: Around, n: u32) -> vec4u {
  if n < around.triangleCount {
    let atA = n < around.fanA;
    return vec4u(select(around.a, around.b, atA), fanOf(select(around.b, around.a, atA), select(n - around.fanA, n, atA)));
  }
  let m = n - around.triangleCount;
  return vec4u(around.a, neighbourOf(around.a, m / around.edgesB), around.b, neighbourOf(around.b, m % around.edgesB));
}

fn isTaken(around: Around, n: u32, atA: Taken, atB: Taken) -> bool {
  if n >= around.triangleCount {
    let m = n - around.triangleCount;
    return hasEdge(atA, m / around.edgesB) || hasEdge(atB, m % around.edgesB);
  }
  let c = primitivesOf(around, n);
  var taken = atB;
  if n < around.fanA {
    taken = atA;
  }
  return hasVertex(taken, c.y) || hasVertex(taken, c.z) || hasVertex(taken, c.w);
}

/**
 * Guards every vertex-triangle and edge-edge pair around (a, b) that shares no vertex. Nine in ten are
 * left to other pairs. They are sifted out 32 at a time, so that the threads of a group keep in step.
 */
fn guardAround(a: u32, b: u32) -> u32 {
  let own = vec2u(a, b);
  let fanA = vertices[a].fanCount;
  let around = Around(a, b, fanA, fanA + vertices[b].fanCount, vertices[b].edgeCount);
  let count = around.triangleCount + vertices[a].edgeCount * around.edgesB;
  let atA = takenAround(own, a, b);
  let atB = takenAround(own, b, a);
  var added = 0u;
  for (var first = 0u; first < count; first += 32u) {
    var left = 0u;
    for (var n = first; n < min(first + 32u, count); n++) {
      left |= u32(!isTaken(around, n, atA, atB)) << (n - first);
    }
    for (var rest = left; rest != 0u; rest &= rest - 1u) {
      let n = first + firstTrailingBit(rest);
      let c = primitivesOf(around, n);
      let sharesVertex = any(c.yzw == c.xxx) || any(c.zw == c.yy);
      if sharesVertex || (n >= around.triangleCount && isLeftTo(own, c.y, c.w)) {
        left ^= 1u << (n - first);
      }
    }
    for (; left != 0u; left &= left - 1u) {
      let n = first + firstTrailingBit(left);
      added += addGuard(own, primitivesOf(around, n), select(2u, 1u, n < around.triangleCount));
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
