// The hard phase. Where the soft phase failed, vertices start again from their anchors and descend
//
//   ½ |z − wish|²_M  −  μ Σ log f(s)
//
// by Newton steps on each vertex's 3 × 3 block, so that they slide along what stops them. The line
// search keeps every positive slack positive, so the phase may stop after any iteration.

import package::geometry::numeric::{HUGE, IDENTITY, Symmetric, direction, inverseOfPositive, toMatrix};
import package::geometry::separation::{crossPair, crossPairCount};
import package::gpu::dispatch::WORKGROUP;
import package::state::cloth::{isVertex, neighbourOf, vertices, world};
import package::state::proposal::{candidates, guardPlanes, isDue};
import package::safety::margins::{fromCut, toCut};
import package::safety::storage::{cornersOf, splitOf};
import package::contact::barrier::barrierSlopes;
import package::contact::shortlist::{EVERY_ENTRY, entryOf, markFor, nextMarked, shortlistOf};
import package::contact::state::{anchorOf, colliderPlanes, colliderSeparation, control, endsOfPair, listedColliderGuards};
import package::contact::state::{listedGuards, moves, repulsions, storedColliderGuards, storedGuards, storedPairs};
import package::contact::trust::confine;
import package::contact::tuning::{BARRIER_WEIGHT, CRUSHED, LINE_SEARCH_SHARE, OVERRUN, PAIR_EPSILON, VIOLATION_STIFFNESS};

/** One constraint's stiffness over the vertex's mass, at most. It keeps the sums within 32 bits. */
const STIFFEST = 1024.0;
const GRADIENT_UNITS = 16384.0;
const CURVATURE_UNITS = 1024.0;

/** n·(z_a − z_b) ≥ offset: one vertex pair of a guard, or a repelled pair's tangent plane. */
struct HalfSpace {
  ends: vec2u,
  normal: vec3f,
  offset: f32,
  epsilon: f32,
}

fn isHard(ends: vec2u) -> bool {
  return (moves[ends.x].hard | moves[ends.y].hard) != 0u;
}

fn pairHalfSpace(n: u32) -> HalfSpace {
  let ends = endsOfPair(n);
  let before = moves[ends.x].start - moves[ends.y].start;
  // A pair that starts too near gets a lower barrier, so that it is not locked where it is.
  let reach = min(repulsions[n].distance, length(before));
  return HalfSpace(ends, direction(before), (1.0 - PAIR_EPSILON) * reach, PAIR_EPSILON * reach);
}

fn guardHalfSpace(n: u32, k: u32) -> HalfSpace {
  let ends = crossPair(cornersOf(listedGuards[n]), splitOf(listedGuards[n]), k);
  let least = guardPlanes[n].least;
  // A pair on the floor has no slack to divide by, so the barrier sits a hair under it.
  let offset = min(least, 0.99 * guardPlanes[n].start);
  let epsilon = select(0.5 * (guardPlanes[n].thickness - offset), 0.0, least == HUGE);
  return HalfSpace(ends, guardPlanes[n].normal, offset, epsilon);
}

fn slackOf(h: HalfSpace) -> f32 {
  return dot(h.normal, candidates[h.ends.x].point - candidates[h.ends.y].point) - h.offset;
}

/** Adds a force along `normal` and a stiffness, both per unit of mass, to vertex `i`. */
fn addToVertex(i: u32, normal: vec3f, force: f32, stiffness: f32) {
  if moves[i].hard == 0u || stiffness <= 0.0 {
    return;
  }
  let scale = min(1.0, STIFFEST / stiffness);
  let push = vec3i(round(normal * (min(scale * force / candidates[i].radius, STIFFEST) * GRADIENT_UNITS)));
  let weighted = normal * (scale * stiffness * CURVATURE_UNITS);
  let squares = vec3i(round(weighted * normal));
  let products = vec3i(round(weighted * normal.yzx));
  for (var k = 0u; k < 3u; k++) {
    atomicAdd(&moves[i].shift[k], push[k]);
    atomicAdd(&moves[i].curvature[k], squares[k]);
    atomicAdd(&moves[i].curvature[k + 3u], products[k]);
  }
}

/** The first and second derivatives of a constraint's energy, per unit of mass. */
fn slopesAt(slack: f32, epsilon: f32, radius: f32) -> vec2f {
  if slack <= 0.0 {
    return VIOLATION_STIFFNESS * vec2f(slack - epsilon, 1.0);
  }
  return BARRIER_WEIGHT * epsilon * radius * barrierSlopes(max(slack, 1e-3 * epsilon), epsilon);
}

fn accumulateHalfSpace(h: HalfSpace) {
  let slack = slackOf(h);
  let weights = vec2f(moves[h.ends.x].inverseMass, moves[h.ends.y].inverseMass);
  if slack >= h.epsilon || h.epsilon <= 0.0 || weights.x + weights.y == 0.0 {
    return;
  }
  let slopes = slopesAt(slack, h.epsilon, max(candidates[h.ends.x].radius, candidates[h.ends.y].radius));
  // Both ends step at once, so each counts the stiffness twice.
  let shares = weights / (weights.x + weights.y);
  addToVertex(h.ends.x, h.normal, -slopes.x * shares.x, 2.0 * slopes.y * shares.x);
  addToVertex(h.ends.y, -h.normal, -slopes.x * shares.y, 2.0 * slopes.y * shares.y);
}

/** Only an end that approaches is held back, so any two such fractions keep the slack positive. */
fn limitHalfSpace(h: HalfSpace) {
  let slack = slackOf(h);
  let approach = max(vec2f(), vec2f(
    -dot(h.normal, moves[h.ends.x].descent),
    dot(h.normal, moves[h.ends.y].descent),
  ));
  let allowed = LINE_SEARCH_SHARE * slack;
  if slack <= 0.0 || approach.x + approach.y <= allowed {
    return;
  }
  for (var k = 0u; k < 2u; k++) {
    if approach[k] > 0.0 {
      atomicMax(&moves[h.ends[k]].cut, toCut(allowed / (approach.x + approach.y)));
    }
  }
}

fn visit(h: HalfSpace, limiting: bool) {
  if limiting {
    limitHalfSpace(h);
  } else {
    accumulateHalfSpace(h);
  }
}

/** A collider guard is a half space with one end. Its barrier sits where a collider would be held back. */
fn visitColliderGuard(n: u32, k: u32, limiting: bool) {
  let i = listedColliderGuards[n].corners[k];
  if moves[i].hard == 0u || moves[i].inverseMass == 0.0 || colliderPlanes[n].least == HUGE {
    return;
  }
  let offset = min(max(CRUSHED * colliderPlanes[n].thickness, colliderPlanes[n].least), 0.99 * colliderPlanes[n].start);
  let epsilon = colliderPlanes[n].thickness - offset;
  let slack = colliderSeparation(n, k) - offset;
  if limiting {
    let approach = -dot(colliderPlanes[n].facing, moves[i].descent);
    if slack > 0.0 && approach > LINE_SEARCH_SHARE * slack {
      atomicMax(&moves[i].cut, toCut(LINE_SEARCH_SHARE * slack / approach));
    }
  } else if slack < epsilon && epsilon > 0.0 {
    let slopes = slopesAt(slack, epsilon, candidates[i].radius) * select(1.0, OVERRUN, slack <= 0.0);
    addToVertex(i, colliderPlanes[n].facing, -slopes.x, slopes.y);
  }
}

fn visitPairs(thread: u32, limiting: bool) {
  let marks = shortlistOf(moves[thread].markedPairs, storedPairs());
  var found = vec2u();
  for (var k = nextMarked(marks, 0u); entryOf(thread, k) < storedPairs(); k = nextMarked(marks, k + 1u)) {
    let n = entryOf(thread, k);
    if isHard(endsOfPair(n)) && repulsions[n].distance > 0.0 {
      found |= markFor(k);
      visit(pairHalfSpace(n), limiting);
    }
  }
  moves[thread].markedPairs = found;
}

fn visitGuards(thread: u32, limiting: bool) {
  let marks = shortlistOf(moves[thread].markedGuards, storedGuards());
  var found = vec2u();
  for (var k = nextMarked(marks, 0u); entryOf(thread, k) < storedGuards(); k = nextMarked(marks, k + 1u)) {
    let n = entryOf(thread, k);
    let corners = cornersOf(listedGuards[n]);
    if isHard(corners.xy) || isHard(corners.zw) {
      found |= markFor(k);
      for (var m = 0u; m < crossPairCount(splitOf(listedGuards[n])); m++) {
        visit(guardHalfSpace(n, m), limiting);
      }
    }
  }
  moves[thread].markedGuards = found;
}

/** Visits each constraint that touches the hard region. Only the first pass has to look at the others. */
fn visitConstraints(thread: u32, limiting: bool) {
  if !isDue(1u) || thread >= world.vertexCount {
    return;
  }
  visitPairs(thread, limiting);
  visitGuards(thread, limiting);
  for (var n = thread; n < storedColliderGuards(); n += world.vertexCount) {
    for (var k = 0u; k < 3u; k++) {
      visitColliderGuard(n, k, limiting);
    }
  }
}

fn takeShift(i: u32, k: u32) -> f32 {
  return f32(atomicExchange(&moves[i].shift[k], 0)) / GRADIENT_UNITS;
}

fn takeCurvature(i: u32, k: u32) -> f32 {
  return f32(atomicExchange(&moves[i].curvature[k], 0)) / CURVATURE_UNITS;
}

/** The hard region is the vertices that failed, and their neighbours. */
@compute @workgroup_size(WORKGROUP)
fn enter(@builtin(global_invocation_id) id: vec3u) {
  let i = id.x;
  if i >= world.vertexCount || !isDue(1u) {
    return;
  }
  moves[i].markedPairs = EVERY_ENTRY;
  moves[i].markedGuards = EVERY_ENTRY;
  if !isVertex(i) {
    return;
  }
  if i == 0u {
    atomicAdd(&control.counters.hardPhases, 1u);
  }
  var hard = atomicLoad(&moves[i].failed);
  for (var n = 0u; n < vertices[i].edgeCount; n++) {
    hard |= atomicLoad(&moves[neighbourOf(i, n)].failed);
  }
  moves[i].hard = hard;
  moves[i].wish = candidates[i].point;
  moves[i].descent = vec3f();
  if hard != 0u {
    candidates[i].point = anchorOf(i);
  }
  for (var k = 0u; k < 3u; k++) {
    atomicStore(&moves[i].shift[k], 0);
  }
  atomicStore(&moves[i].cut, 0u);
}

@compute @workgroup_size(WORKGROUP)
fn accumulate(@builtin(global_invocation_id) id: vec3u) {
  visitConstraints(id.x, false);
}

@compute @workgroup_size(WORKGROUP)
fn aim(@builtin(global_invocation_id) id: vec3u) {
  let i = id.x;
  if !isVertex(i) || !isDue(1u) || moves[i].hard == 0u {
    return;
  }
  let here = candidates[i].point;
  let push = vec3f(takeShift(i, 0u), takeShift(i, 1u), takeShift(i, 2u)) * candidates[i].radius;
  let d = vec3f(takeCurvature(i, 0u), takeCurvature(i, 1u), takeCurvature(i, 2u));
  let o = vec3f(takeCurvature(i, 3u), takeCurvature(i, 4u), takeCurvature(i, 5u));
  let hessian = IDENTITY + toMatrix(Symmetric(d, o));
  let newton = inverseOfPositive(hessian) * (moves[i].wish - here + push);
  moves[i].descent = confine(i, here + newton) - here;
}

@compute @workgroup_size(WORKGROUP)
fn limit(@builtin(global_invocation_id) id: vec3u) {
  visitConstraints(id.x, true);
}

@compute @workgroup_size(WORKGROUP)
fn advance(@builtin(global_invocation_id) id: vec3u) {
  let i = id.x;
  if isVertex(i) && isDue(1u) && moves[i].hard != 0u {
    candidates[i].point += fromCut(atomicExchange(&moves[i].cut, 0u)) * moves[i].descent;
  }
}
