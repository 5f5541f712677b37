// Cloth resting on a collider: a stiff spring along each collider contact's normal, and Coulomb friction
// across it. Both take their strength from the last solve's push, so that a point that carries a
// whole garment sinks and slips no more than one that carries itself.

import package::geometry::numeric::{TINY, capped, tangential};
import package::gpu::dispatch::{WORKGROUP, threadCount};
import package::state::cloth::{NONE, hinges, isPinned, isVertex, links, motions, triangles, vertices, world};
import package::state::collider_contacts::{FACE_SLOT, SLOTS_PER_TRIANGLE, SLOTS_PER_VERTEX, colliderContacts};
import package::state::collider_contacts::{firstSlotOfTriangle, inertiaAt, isSlotFilled, normalStiffness, slotCorners};
import package::state::edit::sideOf;
import package::safety::margins::isFinite;
import package::dynamics::contact::contactHessian;
import package::dynamics::elements::isHinge;
import package::dynamics::matrix::{addTie, blocks, endBlockOf, makeBlocks};
import package::dynamics::state::{Load, expectedFall, expectedGain, isFirstIteration, isLastIteration, vectors};
import package::dynamics::surroundings::slipGrowth;
import package::dynamics::tuning::{LONGEST_STICK, PUSH_RATE, STICK_STIFFNESS};

/** One collider contact at the current iterate. */
struct Pressure {
  /** Whether it takes part in this solve. */
  engaged: bool,
  /** How far the point is behind its plane, and how far it has slid along it. */
  depth: f32,
  slip: vec3f,
  /** How much farther it is expected to slide in the solve. */
  growth: vec3f,
  /** N/m along the normal, and of static friction. */
  stiffness: vec2f,
}

fn pressureOf(slot: u32) -> Pressure {
  let s = colliderContacts[slot];
  let c = slotCorners(slot);
  let moved = mat3x3f(motions[c.x].displacement, motions[c.y].displacement, motions[c.z].displacement) * s.weights;
  let fall = mat3x3f(expectedFall(c.x), expectedFall(c.y), expectedFall(c.z)) * s.weights;
  let gain = mat3x3f(expectedGain(c.x), expectedGain(c.y), expectedGain(c.z)) * s.weights;
  // A collider contact that had to pull is let go. The gain that it caused does not engage it again.
  let sinking = select(-min(dot(s.normal, fall), dot(s.normal, gain)), 0.0, s.push < 0.0);
  let grip = max(s.push, 0.0) * s.friction / (LONGEST_STICK * vertices[c.x].medianEdge);
  let depth = -s.room - dot(s.normal, moved);
  let free = dot(vec3f(vec3u(vertices[c.x].pin, vertices[c.y].pin, vertices[c.z].pin) == vec3u()), s.weights);
  return Pressure(
    free > 0.1 && (s.push > 0.0 || depth + sinking > 0.0),
    depth,
    moved - s.carry,
    slipGrowth(tangential(moved - s.carry, s.normal), gain),
    vec2f(normalStiffness(c, s.weights, s.push), STICK_STIFFNESS * inertiaAt(c, s.weights) + grip),
  );
}

/** The force that would hold the point in place on the collider. */
fn holdingOn(slot: u32, p: Pressure, further: vec3f) -> vec3f {
  return tangential(colliderContacts[slot].frictionForce - p.stiffness.y * (p.slip + further), colliderContacts[slot].normal);
}

/** On the collider contact's point. */
fn colliderLoad(slot: u32) -> Load {
  let s = colliderContacts[slot];
  let p = pressureOf(slot);
  if !p.engaged {
    return Load();
  }
  let held = saturate(s.friction * s.push / max(length(holdingOn(slot, p, p.growth)), TINY));
  return Load(
    p.stiffness.x * p.depth * s.normal + held * holdingOn(slot, p, vec3f()),
    contactHessian(s.normal, p.stiffness * vec2f(1.0, held)),
  );
}

fn weightOf(i: u32, slot: u32) -> f32 {
  return dot(vec3f(slotCorners(slot) == vec3u(i)), colliderContacts[slot].weights);
}

@compute @workgroup_size(WORKGROUP)
fn addToRows(@builtin(global_invocation_id) id: vec3u) {
  let i = id.x;
  if !isVertex(i) || isPinned(i) {
    return;
  }
  let fan = vertices[i].fan;
  for (var n = 0u; n < SLOTS_PER_VERTEX + SLOTS_PER_TRIANGLE * vertices[i].fanCount; n++) {
    var slot = SLOTS_PER_VERTEX * i + n;
    if n >= SLOTS_PER_VERTEX {
      let m = n - SLOTS_PER_VERTEX;
      slot = firstSlotOfTriangle(links[fan + m / SLOTS_PER_TRIANGLE]) + m % SLOTS_PER_TRIANGLE;
    }
    if isSlotFilled(slot) {
      let weight = weightOf(i, slot);
      if weight > 0.0 {
        let load = colliderLoad(slot);
        vectors[i].residual += weight * load.force;
        addTie(i, weight * load.stiffness);
      }
    }
  }
}

/** A collider contact between the vertices joins them: the ends of its edge, or all corners of its triangle. */
@compute @workgroup_size(WORKGROUP)
fn addToHinges(@builtin(global_invocation_id) id: vec3u) {
  let h = id.x;
  if !isHinge(h) {
    return;
  }
  let ends = hinges[h].corners.xy;
  let faces = select(hinges[h].faces, vec2u(NONE), hinges[h].partners.xz == vec2u(NONE));
  for (var n = 0u; n < 4u; n++) {
    let t = faces[n / 2u];
    if t == NONE {
      continue;
    }
    let edge = (sideOf(triangles[t].corners, ends) + 1u) % 3u;
    let slot = firstSlotOfTriangle(t) + select(edge, FACE_SLOT, n % 2u == 1u);
    if isSlotFilled(slot) {
      let added = weightOf(ends.x, slot) * weightOf(ends.y, slot) * colliderLoad(slot).stiffness;
      blocks[h] = makeBlocks(blocks[h].left, blocks[h].right, blocks[h].moment, endBlockOf(h) + added);
    }
  }
}

fn keepForce(slot: u32) {
  let s = colliderContacts[slot];
  let c = slotCorners(slot);
  let p = pressureOf(slot);
  let further = mat3x3f(vectors[c.x].solution, vectors[c.y].solution, vectors[c.z].solution) * s.weights;
  let push = p.stiffness.x * (p.depth - dot(s.normal, further));
  let friction = capped(holdingOn(slot, p, further), s.friction * max(push, 0.0));
  let pressed = p.engaged && isFinite(friction + push);
  let isSmoothed = s.push > 0.0 && isFirstIteration() && isLastIteration();
  colliderContacts[slot].push = select(0.0, select(push, mix(s.push, push, PUSH_RATE), isSmoothed), pressed);
  if isLastIteration() {
    colliderContacts[slot].frictionForce = select(vec3f(), friction, pressed);
  }
}

/** Keeps the forces that the solve found. It runs before the iterate moves. */
@compute @workgroup_size(WORKGROUP)
fn keepForces(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  for (var slot = id.x; slot < firstSlotOfTriangle(world.triangleCount); slot += threadCount(groups)) {
    if isSlotFilled(slot) {
      keepForce(slot);
    }
  }
}
