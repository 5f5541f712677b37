// Cloth resting on a collider: a stiff spring along each support's normal, and Coulomb friction
// across it. Both take their strength from the last solve's push, so that a point that carries a
// whole garment sinks and slips no more than one that carries itself.

import package::gpu::dispatch::{WORKGROUP, turn};
import package::gpu::numeric::{TINY, capped, isFinite, tangential, toMatrix, toSymmetric};
import package::mesh::cloth::{isVertex, links, motions, vertices, world};
import package::mesh::supports::{SUPPORTS_PER_TRIANGLE, SUPPORTS_PER_VERTEX};
import package::mesh::supports::{firstSupportOfTriangle, isSupporting, supportCorners, supports};
import package::dynamics::contact::contactHessian;
import package::dynamics::state::{NEWTON_ITERATIONS, addOffDiagonal, firstGuess, rows};
import package::dynamics::surroundings::{FLOOR_STIFFNESS, GRIP_STIFFNESS, inertiaOf};

/** In strides: the most that a steady load presses a support in, and that static friction gives. */
const DEEPEST = 0.016;
const LONGEST_GRIP = 0.05;

/** One support at the current iterate. */
struct Pressure {
  /** Whether it takes part in this solve. */
  engaged: bool,
  /** How far the point is behind its plane, and how far it has slid along it. */
  depth: f32,
  slip: vec3f,
  /** N/m along the normal, and of static friction. */
  stiffness: vec2f,
}

fn pressureOf(slot: u32) -> Pressure {
  let s = supports[slot];
  let c = supportCorners(slot);
  let moved = mat3x3f(motions[c.x].displacement, motions[c.y].displacement, motions[c.z].displacement) * s.weights;
  let guess = mat3x3f(firstGuess(c.x), firstGuess(c.y), firstGuess(c.z)) * s.weights;
  let inertia = dot(vec3f(inertiaOf(c.x), inertiaOf(c.y), inertiaOf(c.z)), s.weights);
  let loaded = s.push / vertices[c.x].stride * vec2f(1.0 / DEEPEST, s.friction / LONGEST_GRIP);
  let depth = -s.room - dot(s.normal, moved);
  let free = dot(vec3f(vec3u(vertices[c.x].pin, vertices[c.y].pin, vertices[c.z].pin) == vec3u()), s.weights);
  return Pressure(
    free > 0.1 && (s.push > 0.0 || depth > dot(s.normal, guess)),
    depth,
    moved - s.carry,
    vec2f(FLOOR_STIFFNESS, GRIP_STIFFNESS) * inertia + loaded,
  );
}

/** The force that would hold the point in place on the collider. */
fn holdingOn(slot: u32, p: Pressure, further: vec3f) -> vec3f {
  return tangential(supports[slot].grip - p.stiffness.y * (p.slip + further), supports[slot].normal);
}

fn addSupport(i: u32, slot: u32) {
  if !isSupporting(slot) {
    return;
  }
  let s = supports[slot];
  let corners = supportCorners(slot);
  let own = dot(vec3f(corners == vec3u(i)), s.weights);
  let p = pressureOf(slot);
  if own == 0.0 || !p.engaged {
    return;
  }
  let holding = holdingOn(slot, p, vec3f());
  let held = min(1.0, s.friction * s.push / max(length(holding), TINY));
  let hessian = own * contactHessian(s.normal, p.stiffness * vec2f(1.0, held));
  rows[i].residual += own * (p.stiffness.x * p.depth * s.normal + held * holding);
  rows[i].diagonal = toSymmetric(toMatrix(rows[i].diagonal) + own * hessian);
  for (var k = 0u; k < 3u; k++) {
    if corners[k] != i {
      addOffDiagonal(i, corners[k], s.weights[k] * hessian);
    }
  }
}

@compute @workgroup_size(WORKGROUP)
fn assembleSupports(@builtin(global_invocation_id) id: vec3u) {
  let i = id.x;
  if !isVertex(i) {
    return;
  }
  for (var n = 0u; n < SUPPORTS_PER_VERTEX + SUPPORTS_PER_TRIANGLE * vertices[i].fanCount; n++) {
    var slot = SUPPORTS_PER_VERTEX * i + n;
    if n >= SUPPORTS_PER_VERTEX {
      let m = n - SUPPORTS_PER_VERTEX;
      slot = firstSupportOfTriangle(links[vertices[i].fan + m / SUPPORTS_PER_TRIANGLE]) + m % SUPPORTS_PER_TRIANGLE;
    }
    addSupport(i, slot);
  }
}

/** Keeps the forces that solve `turn` found. It runs before the iterate moves. */
@compute @workgroup_size(WORKGROUP)
fn updateSupports(@builtin(global_invocation_id) id: vec3u) {
  let slot = id.x;
  if slot >= firstSupportOfTriangle(world.triangleCount) || !isSupporting(slot) {
    return;
  }
  let s = supports[slot];
  let c = supportCorners(slot);
  let p = pressureOf(slot);
  let further = mat3x3f(rows[c.x].solution, rows[c.y].solution, rows[c.z].solution) * s.weights;
  let push = p.stiffness.x * max(p.depth - dot(s.normal, further), 0.0);
  let grip = capped(holdingOn(slot, p, further), s.friction * push);
  let pressed = p.engaged && isFinite(grip + push);
  supports[slot].push = select(0.0, push, pressed);
  if turn + 1u == NEWTON_ITERATIONS {
    supports[slot].grip = select(vec3f(), grip, pressed);
  }
}
