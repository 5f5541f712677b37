// The soft phase: a few parallel steps towards the minimum of
//
//   ½ |z − proposal|²_M  +  w Σ max(−c, 0).
//
// They are steps on the dual problem. Each constraint has an impulse between 0 and w, and a vertex
// splits its mass among its constraints. So momentum is kept, and no step size needs tuning.

import package::gpu::dispatch::{WORKGROUP, threadCount, turn};
import package::gpu::numeric::{HUGE, capped, direction, largest, tangential};
import package::mesh::cloth::{fabricOf, floorFor, frictionBetween, inverseMassOf, isVertex, positions, world};
import package::collision::search::REPULSION_OVER_REST;
import package::collision::separation::crossPair;
import package::collision::shortlist::{EVERY_ENTRY, entryOf, markFor, nextMarked};
import package::collision::state::{PAIR_IS_EDGE, fenceSeparation, fences, guards, isDue, moves, pairs};
import package::collision::state::{candidatesOf, pairIs, storedFences, storedGuards, storedPairs, tallies};
import package::collision::trust::confine;

/** w: one constraint may shift its vertices by this many radii. */
const PENALTY_WEIGHT = 4.0;
/** A constraint starts to take a share of the mass this near to its target, relatively. */
const SHARE_RAMP = 0.05;
/** Most passes visit only the guards that were within this many thicknesses at the last full one. */
const NEARLY_IN_PLAY = 1.5;
/** The last passes bring guards, and fences, back to these shares of their thickness. */
const URGENT = 0.6;
const URGENT_FENCE = 0.85;
/** Fixed-point units in a radius, and in a share. */
const SHIFT_UNITS = 262144.0;
const LOAD_UNITS = 256.0;

fn addImpulse(i: u32, impulse: vec3f) {
  let shift = vec3i(round(impulse * (inverseMassOf(i) * SHIFT_UNITS / moves[i].radius)));
  for (var k = 0u; k < 3u; k++) {
    atomicAdd(&tallies[i].shift[k], shift[k]);
  }
}

fn exchange(ends: vec2u, impulse: vec3f) {
  addImpulse(ends.x, impulse);
  addImpulse(ends.y, -impulse);
}

/** How far a unit impulse moves the two ends apart, with their masses split. */
fn compliance(ends: vec2u) -> f32 {
  return inverseMassOf(ends.x) * moves[ends.x].share + inverseMassOf(ends.y) * moves[ends.y].share;
}

/**
 * The share that a constraint claims rises smoothly as it comes into play: a count that flickered
 * would make resting cloth tremble.
 */
fn loadOf(wanted: f32, ramp: f32) -> u32 {
  return u32(LOAD_UNITS * saturate(1.0 + wanted / ramp));
}

/** The first pass only counts the shares. */
fn impulseFor(wanted: f32, give: f32, most: f32) -> f32 {
  return select(clamp(wanted / give, 0.0, most), 0.0, turn == 0u);
}

/** The new impulse of a constraint that is `short` of its target. */
fn relax(ends: vec2u, push: f32, short: f32, ramp: f32) -> f32 {
  let give = compliance(ends);
  let wanted = short + push * give;
  let load = loadOf(wanted, ramp);
  if load == 0u || give == 0.0 {
    return 0.0;
  }
  atomicAdd(&tallies[ends.x].load, load);
  atomicAdd(&tallies[ends.y].load, load);
  let most = PENALTY_WEIGHT * (moves[ends.x].radius + moves[ends.y].radius) /
    (inverseMassOf(ends.x) + inverseMassOf(ends.y));
  return impulseFor(wanted, give, most);
}

fn relaxPair(n: u32) {
  let ends = vec2u(pairs[n].a, pairs[n].b);
  if turn > 0u && moves[ends.x].stirred + moves[ends.y].stirred == 0u {
    return; // It is as the first pass found it.
  }
  let repulsion = pairs[n].distance;
  let push = pairs[n].push;
  let before = positions[ends.x] - positions[ends.y];
  let after = moves[ends.x].candidate - moves[ends.y].candidate;
  let isEdge = pairIs(n, PAIR_IS_EDGE);
  let ramp = SHARE_RAMP * repulsion;
  // Repulsion is measured along the safe state's direction, so it cannot push a pair through.
  var normal = direction(before);
  var short = repulsion - dot(after, normal);
  var sense = 1.0;
  if isEdge && (push < 0.0 || (push == 0.0 && short < -ramp)) {
    normal = direction(after);
    short = length(after) - fabricOf(ends.x).stretchLimit * repulsion / REPULSION_OVER_REST;
    sense = -1.0;
  }
  if repulsion == 0.0 || (push == 0.0 && short < -ramp) {
    return;
  }
  let next = sense * relax(ends, abs(push), short, ramp);
  var friction = vec3f();
  if !isEdge && next > 0.0 {
    let slip = tangential(after - before, normal);
    friction = capped(pairs[n].friction - slip / compliance(ends), frictionBetween(ends.x, ends.y) * next);
  }
  if next != 0.0 || push != 0.0 {
    exchange(ends, (next - push) * normal + friction - pairs[n].friction);
    pairs[n].push = next;
    pairs[n].friction = friction;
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
  let corners = guards[n].corners;
  let split = guards[n].split;
  let normal = guards[n].normal;
  let thickness = guards[n].thickness;
  let ramp = SHARE_RAMP * thickness;
  let short = shortfalls(corners, split, normal, thickness);
  let push = guards[n].push;
  let inPlay = max(vec4u(push > vec4f()), vec4u(short > vec4f(-ramp)));
  for (var left = dot(inPlay, vec4u(1, 2, 4, 8)); left != 0u; left &= left - 1u) {
    let k = firstTrailingBit(left);
    let ends = crossPair(corners, split, k);
    let next = relax(ends, push[k], short[k], ramp);
    if next != push[k] {
      exchange(ends, (next - push[k]) * normal);
      guards[n].push[k] = next;
    }
  }
  return any(push > vec4f()) || max(largest(short.xyz), short.w) > (1.0 - NEARLY_IN_PLAY) * thickness;
}

fn relaxGuards(thread: u32) {
  // The cloth moves most in the first passes.
  let isFull = turn == 0u || turn % 4u == 2u;
  let marks = select(moves[thread].markedGuards, EVERY_ENTRY, isFull);
  var found = vec2u();
  for (var k = nextMarked(marks, 0u); entryOf(thread, k) < storedGuards(); k = nextMarked(marks, k + 1u)) {
    found |= select(vec2u(), markFor(k), relaxGuard(entryOf(thread, k)));
  }
  if isFull {
    moves[thread].markedGuards = found;
  }
}

/** A collider does not yield, so each corner answers its fence alone. */
fn relaxFence(n: u32) {
  let ramp = SHARE_RAMP * fences[n].thickness;
  for (var k = 0u; k < 3u; k++) {
    let i = fences[n].corners[k];
    let push = fences[n].push[k];
    let give = inverseMassOf(i) * moves[i].share;
    let wanted = fences[n].thickness - fenceSeparation(n, k) + push * give;
    if give > 0.0 && (push > 0.0 || wanted > -ramp) {
      atomicAdd(&tallies[i].load, loadOf(wanted, ramp));
      let next = impulseFor(wanted, give, PENALTY_WEIGHT * moves[i].radius / inverseMassOf(i));
      addImpulse(i, (next - push) * fences[n].facing);
      fences[n].push[k] = next;
    }
  }
}

@compute @workgroup_size(WORKGROUP)
fn relaxConstraints(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  if !isDue(0u) {
    return;
  }
  for (var n = id.x; n < storedPairs(); n += threadCount(groups)) {
    relaxPair(n);
  }
  if id.x < world.vertexCount {
    relaxGuards(id.x);
  }
  for (var n = id.x; n < storedFences(); n += threadCount(groups)) {
    relaxFence(n);
  }
}

/** Unlike `relaxGuard`, it never takes an impulse back. */
fn rescueGuard(n: u32) {
  let corners = guards[n].corners;
  let split = guards[n].split;
  let normal = guards[n].normal;
  let short = shortfalls(corners, split, normal, URGENT * guards[n].thickness);
  for (var left = dot(vec4u(short > vec4f()), vec4u(1, 2, 4, 8)); left != 0u; left &= left - 1u) {
    let k = firstTrailingBit(left);
    let ends = crossPair(corners, split, k);
    exchange(ends, relax(ends, 0.0, short[k], short[k]) * normal);
  }
}

fn rescueFence(n: u32) {
  for (var k = 0u; k < 3u; k++) {
    let i = fences[n].corners[k];
    let short = URGENT_FENCE * fences[n].thickness - fenceSeparation(n, k);
    if short > 0.0 && inverseMassOf(i) > 0.0 {
      atomicAdd(&tallies[i].load, u32(LOAD_UNITS));
      addImpulse(i, min(short, moves[i].radius) / (inverseMassOf(i) * moves[i].share) * fences[n].facing);
    }
  }
}

/**
 * The last passes. A vertex that splits its mass among dozens of constraints is slow to answer any
 * one, so here only those take part that are about to fail.
 */
@compute @workgroup_size(WORKGROUP)
fn rescue(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  if !isDue(0u) {
    return;
  }
  if id.x < world.vertexCount {
    let marks = moves[id.x].markedGuards;
    for (var k = nextMarked(marks, 0u); entryOf(id.x, k) < storedGuards(); k = nextMarked(marks, k + 1u)) {
      rescueGuard(entryOf(id.x, k));
    }
  }
  for (var n = id.x; n < storedFences(); n += threadCount(groups)) {
    rescueFence(n);
  }
}

/** Applies the impulses so far to the proposal, with the floor's answer to them. */
@compute @workgroup_size(WORKGROUP)
fn applyImpulses(@builtin(global_invocation_id) id: vec3u) {
  let i = id.x;
  if !isVertex(i) || !isDue(0u) {
    return;
  }
  let load = atomicLoad(&tallies[i].load);
  if turn > 0u && load + moves[i].stirred == 0u {
    return;
  }
  let shift = vec3i(
    atomicLoad(&tallies[i].shift[0]),
    atomicLoad(&tallies[i].shift[1]),
    atomicLoad(&tallies[i].shift[2]),
  );
  var point = moves[i].proposal + vec3f(shift) * (moves[i].radius / SHIFT_UNITS);
  let depth = floorFor(positions[i].y) - point.y;
  if depth > 0.0 && inverseMassOf(i) > 0.0 {
    point -= capped((point - positions[i]) * vec3f(1, 0, 1), fabricOf(i).friction * depth);
  }
  let candidate = confine(i, point);
  moves[i].stirred |= u32(load > 0u || any(candidate != moves[i].candidate));
  moves[i].candidate = candidate;
  moves[i].share = max(1.0, f32(load) / LOAD_UNITS);
  atomicStore(&tallies[i].load, 0u);
}
