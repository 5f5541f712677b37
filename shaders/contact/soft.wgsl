// The soft phase: a few parallel steps towards the minimum of
//
//   ½ |z − proposal|²_M  +  w Σ max(−c, 0).
//
// They are steps on the dual problem. Each constraint has an impulse between 0 and w, and a vertex
// splits its mass among its constraints. So momentum is kept, and no step size needs tuning.

import package::geometry::nearest::meetingOnWay;
import package::geometry::numeric::{HUGE, capped, direction, largest, tangential};
import package::geometry::separation::crossPair;
import package::gpu::dispatch::{WORKGROUP, argument, threadCount};
import package::state::cloth::{fabricOf, floorFor, isVertex, world};
import package::state::proposal::{candidates, guardPlanes, isDue};
import package::safety::storage::{cornersOf, splitOf};
import package::contact::shortlist::{EVERY_ENTRY, entryOf, markFor, nextMarked, shortlistOf};
import package::contact::state::{anchorOf, candidatesOf, colliderPlanes, colliderSeparation, endsOfPair, frictionOf, isEdgePair};
import package::contact::state::{listedColliderGuards, listedGuards, moves, repulsions, storedColliderGuards, storedGuards};
import package::contact::state::storedPairs;
import package::contact::trust::confine;
import package::contact::tuning::{CROWDED, NEARLY_IN_PLAY, PENALTY_WEIGHT, REPULSION_OVER_REST, SHARE_RAMP, URGENT};
import package::contact::tuning::URGENT_AT_COLLIDER;

/** Fixed-point units in a radius, and in a share. */
const SHIFT_UNITS = 262144.0;
const LOAD_UNITS = 256.0;
/** Each constraint that is violated or pushing adds this to the load of its vertices, above all shares. */
const ACTIVE = 1048576u;

fn addImpulse(i: u32, impulse: vec3f) {
  let shift = vec3i(round(impulse * (moves[i].inverseMass * SHIFT_UNITS / candidates[i].radius)));
  for (var k = 0u; k < 3u; k++) {
    atomicAdd(&moves[i].shift[k], shift[k]);
  }
}

fn exchange(ends: vec2u, impulse: vec3f) {
  addImpulse(ends.x, impulse);
  addImpulse(ends.y, -impulse);
}

/** How far a unit impulse moves the two ends apart, with their masses split. */
fn compliance(ends: vec2u) -> f32 {
  return moves[ends.x].inverseMass * moves[ends.x].share + moves[ends.y].inverseMass * moves[ends.y].share;
}

/**
 * The share that a constraint claims rises smoothly as it comes into play: a count that flickered
 * would make resting cloth tremble.
 */
fn loadOf(wanted: f32, ramp: f32) -> u32 {
  return u32(LOAD_UNITS * saturate(1.0 + wanted / ramp)) + select(0u, ACTIVE, wanted > 0.0);
}

/** The first pass only counts the shares. */
var<private> isCounting: bool;

fn impulseFor(wanted: f32, give: f32, most: f32) -> f32 {
  return select(clamp(wanted / give, 0.0, most), 0.0, isCounting);
}

/** The new impulse of a constraint that is `short` of its target. */
fn relax(ends: vec2u, push: f32, short: f32, ramp: f32) -> f32 {
  let give = compliance(ends);
  let wanted = short + push * give;
  let load = loadOf(wanted, ramp);
  if load == 0u || give == 0.0 {
    return 0.0;
  }
  atomicAdd(&moves[ends.x].load, load);
  atomicAdd(&moves[ends.y].load, load);
  let most = PENALTY_WEIGHT * (candidates[ends.x].radius + candidates[ends.y].radius) /
    (moves[ends.x].inverseMass + moves[ends.y].inverseMass);
  return impulseFor(wanted, give, most);
}

fn relaxPair(n: u32) {
  let ends = endsOfPair(n);
  if argument > 0u && moves[ends.x].stirred + moves[ends.y].stirred == 0u {
    return; // It is as the first pass found it.
  }
  let repulsion = repulsions[n].distance;
  let push = repulsions[n].push;
  let before = moves[ends.x].start - moves[ends.y].start;
  let after = candidates[ends.x].point - candidates[ends.y].point;
  let isAlongEdge = isEdgePair(n);
  let ramp = SHARE_RAMP * repulsion;
  // Repulsion is measured along one direction, so it cannot push a pair through. A long step may turn the pair far.
  let anchored = anchorOf(ends.x) - anchorOf(ends.y);
  var normal = direction(anchored);
  if !isAlongEdge {
    normal = direction(meetingOnWay(before, anchored - before, CROWDED * min(repulsion, length(before))));
  }
  var short = repulsion - dot(after, normal);
  var sense = 1.0;
  if isAlongEdge && (push < 0.0 || (push == 0.0 && short < -ramp)) {
    normal = direction(after);
    short = length(after) - repulsions[n].friction[0] * repulsion / REPULSION_OVER_REST;
    sense = -1.0;
  }
  if repulsion == 0.0 || (push == 0.0 && short < -ramp) {
    return;
  }
  let next = sense * relax(ends, abs(push), short, ramp);
  let last = select(vec3f(repulsions[n].friction[0], repulsions[n].friction[1], repulsions[n].friction[2]), vec3f(), isAlongEdge);
  var friction = vec3f();
  if !isAlongEdge && next > 0.0 {
    let slip = tangential(after - before, normal);
    friction = capped(last - slip / compliance(ends), frictionOf(ends) * next);
  }
  if next != 0.0 || push != 0.0 {
    exchange(ends, (next - push) * normal + friction - last);
    repulsions[n].push = next;
    repulsions[n].friction = array(select(friction.x, repulsions[n].friction[0], isAlongEdge), friction.y, friction.z);
  }
}

/** For each vertex pair of a guard, by how much its separation is short of `wanted`. */
fn shortfalls(corners: vec4u, split: u32, normal: vec3f, wanted: f32) -> vec4f {
  let p = candidatesOf(corners);
  let h = normal * mat4x3f(vec3f(), p[1] - p[0], p[2] - p[0], p[3] - p[0]);
  return wanted + select(h.zwzw - h.xxyy, vec4f(h.yzw, -HUGE), split == 1u);
}

/** Returns whether it is in play, or nearly so. */
fn relaxGuard(n: u32) -> bool {
  let corners = cornersOf(listedGuards[n]);
  let split = splitOf(listedGuards[n]);
  let normal = guardPlanes[n].normal;
  let thickness = guardPlanes[n].thickness;
  let ramp = SHARE_RAMP * thickness;
  let short = shortfalls(corners, split, normal, thickness);
  let push = guardPlanes[n].push;
  let inPlay = max(vec4u(push > vec4f()), vec4u(short > vec4f(-ramp)));
  for (var left = dot(inPlay, vec4u(1, 2, 4, 8)); left != 0u; left &= left - 1u) {
    let k = firstTrailingBit(left);
    let ends = crossPair(corners, split, k);
    let next = relax(ends, push[k], short[k], ramp);
    if next != push[k] {
      exchange(ends, (next - push[k]) * normal);
      guardPlanes[n].push[k] = next;
    }
  }
  return any(push > vec4f()) || max(largest(short.xyz), short.w) > (1.0 - NEARLY_IN_PLAY) * thickness;
}

fn relaxGuards(thread: u32) {
  // The cloth moves most in the first passes.
  let isFull = argument == 0u || argument % 4u == 2u;
  let marks = select(shortlistOf(moves[thread].markedGuards, storedGuards()), EVERY_ENTRY, isFull);
  var found = vec2u();
  for (var k = nextMarked(marks, 0u); entryOf(thread, k) < storedGuards(); k = nextMarked(marks, k + 1u)) {
    found |= select(vec2u(), markFor(k), relaxGuard(entryOf(thread, k)));
  }
  if isFull {
    moves[thread].markedGuards = found;
  }
}

/** A collider does not yield, so each corner answers its collider guard alone. */
fn relaxColliderGuard(n: u32) {
  let c = listedColliderGuards[n].corners;
  if argument > 0u && moves[c.x].stirred + moves[c.y].stirred + moves[c.z].stirred == 0u {
    return;
  }
  let ramp = SHARE_RAMP * colliderPlanes[n].thickness;
  for (var k = 0u; k < 3u; k++) {
    let i = listedColliderGuards[n].corners[k];
    let push = colliderPlanes[n].push[k];
    let give = moves[i].inverseMass * moves[i].share;
    let wanted = colliderPlanes[n].thickness - colliderSeparation(n, k) + push * give;
    if give > 0.0 && (push > 0.0 || wanted > -ramp) {
      atomicAdd(&moves[i].load, loadOf(wanted, ramp));
      let next = impulseFor(wanted, give, PENALTY_WEIGHT * candidates[i].radius / moves[i].inverseMass);
      addImpulse(i, (next - push) * colliderPlanes[n].facing);
      colliderPlanes[n].push[k] = next;
    }
  }
}

@compute @workgroup_size(WORKGROUP)
fn relaxConstraints(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  if !isDue(0u) {
    return;
  }
  isCounting = argument == 0u;
  for (var n = id.x; n < storedPairs(); n += threadCount(groups)) {
    relaxPair(n);
  }
  if id.x < world.vertexCount {
    relaxGuards(id.x);
  }
  for (var n = id.x; n < storedColliderGuards(); n += threadCount(groups)) {
    relaxColliderGuard(n);
  }
}

/** Unlike `relaxGuard`, it never takes an impulse back. */
fn rescueGuard(n: u32) {
  let corners = cornersOf(listedGuards[n]);
  let split = splitOf(listedGuards[n]);
  let normal = guardPlanes[n].normal;
  let short = shortfalls(corners, split, normal, URGENT * guardPlanes[n].thickness);
  for (var left = dot(vec4u(short > vec4f()), vec4u(1, 2, 4, 8)); left != 0u; left &= left - 1u) {
    let k = firstTrailingBit(left);
    let ends = crossPair(corners, split, k);
    exchange(ends, relax(ends, 0.0, short[k], short[k]) * normal);
  }
}

fn rescueColliderGuard(n: u32) {
  for (var k = 0u; k < 3u; k++) {
    let i = listedColliderGuards[n].corners[k];
    let short = URGENT_AT_COLLIDER * colliderPlanes[n].thickness - colliderSeparation(n, k);
    if short > 0.0 && moves[i].inverseMass > 0.0 {
      atomicAdd(&moves[i].load, u32(LOAD_UNITS));
      addImpulse(i, min(short, candidates[i].radius) / (moves[i].inverseMass * moves[i].share) * colliderPlanes[n].facing);
    }
  }
}

/**
 * The last passes. A vertex that splits its mass among dozens of constraints is slow to answer any
 * one, so here only those take part that are about to fail. They run if examination `argument` is due.
 */
@compute @workgroup_size(WORKGROUP)
fn rescue(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  if !isDue(argument) {
    return;
  }
  if id.x < world.vertexCount {
    let marks = select(shortlistOf(moves[id.x].markedGuards, storedGuards()), EVERY_ENTRY, argument > 0u);
    for (var k = nextMarked(marks, 0u); entryOf(id.x, k) < storedGuards(); k = nextMarked(marks, k + 1u)) {
      rescueGuard(entryOf(id.x, k));
    }
  }
  for (var n = id.x; n < storedColliderGuards(); n += threadCount(groups)) {
    rescueColliderGuard(n);
  }
}

/** Applies the impulses so far to the proposal, with the floor's answer to them. */
fn apply(i: u32, isFirst: bool) {
  let load = atomicLoad(&moves[i].load);
  if !isFirst && load + moves[i].stirred == 0u {
    return;
  }
  let shift = vec3i(
    atomicLoad(&moves[i].shift[0]),
    atomicLoad(&moves[i].shift[1]),
    atomicLoad(&moves[i].shift[2]),
  );
  var point = moves[i].proposal + vec3f(shift) * (candidates[i].radius / SHIFT_UNITS);
  let depth = floorFor(moves[i].start.y) - point.y;
  if depth > 0.0 && moves[i].inverseMass > 0.0 {
    point -= capped((point - moves[i].start) * vec3f(1, 0, 1), fabricOf(i).friction * depth);
  }
  let candidate = confine(i, point);
  moves[i].stirred |= u32(load >= ACTIVE || any(candidate != candidates[i].point));
  candidates[i].point = candidate;
  moves[i].share = max(1.0, f32(load % ACTIVE) / LOAD_UNITS);
  atomicStore(&moves[i].load, 0u);
}

@compute @workgroup_size(WORKGROUP)
fn applyImpulses(@builtin(global_invocation_id) id: vec3u) {
  if isVertex(id.x) && isDue(0u) {
    apply(id.x, argument == 0u);
  }
}

@compute @workgroup_size(WORKGROUP)
fn applyRescue(@builtin(global_invocation_id) id: vec3u) {
  if isVertex(id.x) && isDue(argument) {
    apply(id.x, false);
  }
}
