// Cloth resting on a collider: a stiff spring along each support's normal, and Coulomb friction
// across it. Both take their strength from the last solve's push, so that a point that carries a
// whole garment sinks and slips no more than one that carries itself.

import package::gpu::dispatch::WORKGROUP;
import package::gpu::numeric::{TINY, capped, isFinite, tangential};
import package::mesh::cloth::{NONE, hinges, isPinned, isVertex, links, motions, triangles, vertices, world};
import package::mesh::edit::sideOf;
import package::mesh::supports::{FACE_SUPPORT, SUPPORTS_PER_TRIANGLE, SUPPORTS_PER_VERTEX};
import package::mesh::supports::{firstSupportOfTriangle, isSupporting, supportCorners, supports};
import package::dynamics::contact::contactHessian;
import package::dynamics::elements::isHinge;
import package::dynamics::matrix::{addTie, blocks, endBlockOf, makeBlocks};
import package::dynamics::state::{Load, expectedFall, expectedGain, isFirstIteration, isLastIteration, vectors};
import package::dynamics::surroundings::{FLOOR_STIFFNESS, GRIP_STIFFNESS, inertiaOf, slipGrowth};

/** In strides: the most that a steady load presses a support in, and that static friction gives. */
const DEEPEST = 0.016;
const LONGEST_GRIP = 0.05;
/** A lone Newton iteration's share in a remembered push. With all of it, light supports flicker and lose their grip. */
const PUSH_RATE = 0.5;

/** One support at the current iterate. */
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
  let s = supports[slot];
  let c = supportCorners(slot);
  let moved = mat3x3f(motions[c.x].displacement, motions[c.y].displacement, motions[c.z].displacement) * s.weights;
  let fall = mat3x3f(expectedFall(c.x), expectedFall(c.y), expectedFall(c.z)) * s.weights;
  let gain = mat3x3f(expectedGain(c.x), expectedGain(c.y), expectedGain(c.z)) * s.weights;
  // A support that had to pull is let go. The gain that it caused does not engage it again.
  let sinking = select(-min(dot(s.normal, fall), dot(s.normal, gain)), 0.0, s.push < 0.0);
  let inertia = dot(vec3f(inertiaOf(c.x), inertiaOf(c.y), inertiaOf(c.z)), s.weights);
  let loaded = max(s.push, 0.0) / vertices[c.x].stride * vec2f(1.0 / DEEPEST, s.friction / LONGEST_GRIP);
  let depth = -s.room - dot(s.normal, moved);
  let free = dot(vec3f(vec3u(vertices[c.x].pin, vertices[c.y].pin, vertices[c.z].pin) == vec3u()), s.weights);
  return Pressure(
    free > 0.1 && (s.push > 0.0 || depth + sinking > 0.0),
    depth,
    moved - s.carry,
    slipGrowth(tangential(moved - s.carry, s.normal), gain),
    vec2f(FLOOR_STIFFNESS, GRIP_STIFFNESS) * inertia + loaded,
  );
}

/** The force that would hold the point in place on the collider. */
fn holdingOn(slot: u32, p: Pressure, further: vec3f) -> vec3f {
  return tangential(supports[slot].grip - p.stiffness.y * (p.slip + further), supports[slot].normal);
}

/** On the support's point. */
fn supportLoad(slot: u32) -> Load {
  let s = supports[slot];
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
  return dot(vec3f(supportCorners(slot) == vec3u(i)), supports[slot].weights);
}

@compute @workgroup_size(WORKGROUP)
fn supportRows(@builtin(global_invocation_id) id: vec3u) {
  let i = id.x;
  if !isVertex(i) || isPinned(i) {
    return;
  }
  let fan = vertices[i].fan;
  for (var n = 0u; n < SUPPORTS_PER_VERTEX + SUPPORTS_PER_TRIANGLE * vertices[i].fanCount; n++) {
    var slot = SUPPORTS_PER_VERTEX * i + n;
    if n >= SUPPORTS_PER_VERTEX {
      let m = n - SUPPORTS_PER_VERTEX;
      slot = firstSupportOfTriangle(links[fan + m / SUPPORTS_PER_TRIANGLE]) + m % SUPPORTS_PER_TRIANGLE;
    }
    if isSupporting(slot) {
      let weight = weightOf(i, slot);
      if weight > 0.0 {
        let load = supportLoad(slot);
        vectors[i].residual += weight * load.force;
        addTie(i, weight * load.stiffness);
      }
    }
  }
}

/** A support between the vertices joins them: the ends of its edge, or all corners of its triangle. */
@compute @workgroup_size(WORKGROUP)
fn supportHinges(@builtin(global_invocation_id) id: vec3u) {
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
    let slot = firstSupportOfTriangle(t) + select(edge, FACE_SUPPORT, n % 2u == 1u);
    if isSupporting(slot) {
      let added = weightOf(ends.x, slot) * weightOf(ends.y, slot) * supportLoad(slot).stiffness;
      blocks[h] = makeBlocks(blocks[h].left, blocks[h].right, blocks[h].moment, endBlockOf(h) + added);
    }
  }
}

/** Keeps the forces that the solve found. It runs before the iterate moves. */
@compute @workgroup_size(WORKGROUP)
fn updateSupports(@builtin(global_invocation_id) id: vec3u) {
  let slot = id.x;
  if slot >= firstSupportOfTriangle(world.triangleCount) || !isSupporting(slot) {
    return;
  }
  let s = supports[slot];
  let c = supportCorners(slot);
  let p = pressureOf(slot);
  let further = mat3x3f(vectors[c.x].solution, vectors[c.y].solution, vectors[c.z].solution) * s.weights;
  let push = p.stiffness.x * (p.depth - dot(s.normal, further));
  let grip = capped(holdingOn(slot, p, further), s.friction * max(push, 0.0));
  let pressed = p.engaged && isFinite(grip + push);
  let isSmoothed = s.push > 0.0 && isFirstIteration() && isLastIteration();
  supports[slot].push = select(0.0, select(push, mix(s.push, push, PUSH_RATE), isSmoothed), pressed);
  if isLastIteration() {
    supports[slot].grip = select(vec3f(), grip, pressed);
  }
}
