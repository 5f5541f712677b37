// Cloth resting on cloth: a spring along each contact's normal, and Coulomb friction across it.

import package::gpu::numeric::{IDENTITY, TINY, largest, outer, tangential};
import package::mesh::cloth::{fabricOf, frictionBetween, inverseMassOf, motions, world};
import package::mesh::contacts::{THIN_STRENGTH, contacts};
import package::dynamics::surroundings::GRIP_STIFFNESS;

/** The spring's full stiffness, over the pair's m/h². */
const CONTACT_STIFFNESS = 200.0;
/** It stiffens evenly over this much of the reach, so that light contacts do not flicker. */
const CONTACT_RAMP = 0.1;
/**
 * A spring that suits the cloth's weight gives way to its tension. So it stiffens with its load, by up
 * to this many times the stretch stiffness. Springs that were always that stiff would chatter.
 */
const FIRMEST = 4.0;

/** The push at a given depth, and its derivative, for a spring of full stiffness 1. */
fn springAt(depth: f32, ramp: f32) -> vec2f {
  let soft = clamp(depth, 0.0, ramp);
  return vec2f(0.5 * soft * soft / ramp + max(depth - ramp, 0.0), soft / ramp);
}

struct ContactLoad {
  /** On each corner, times its weight. */
  push: vec3f,
  friction: vec3f,
  stiffness: vec2f,
}

fn evaluateContact(c: u32) -> ContactLoad {
  let a = contacts[c].corners.x;
  let b = contacts[c].corners.w;
  var apart = vec3f();
  var moved = vec3f();
  var give = 0.0;
  for (var k = 0u; k < contacts[c].cornerCount; k++) {
    let i = contacts[c].corners[k];
    let weight = contacts[c].weights[k];
    apart += weight * (motions[i].position - motions[a].position);
    moved += weight * motions[i].displacement;
    // A corner that has little say, among pinned ones, is not made to answer for them all.
    give += max(weight * weight, 0.1) * inverseMassOf(i) * world.timestep * world.timestep;
  }
  let normal = contacts[c].normal;
  let ramp = CONTACT_RAMP * contacts[c].reach;
  let inertia = select(0.0, contacts[c].strength / max(give, TINY), give > 0.0);
  let depth = contacts[c].reach - dot(normal, apart);
  let now = depth - dot(normal, moved);
  let firmest = select(0.0, FIRMEST * saturate(contacts[c].strength / THIN_STRENGTH), give > 0.0) * largest(fabricOf(a).stretchStiffness);
  let stiffness = CONTACT_STIFFNESS * inertia + min(max(contacts[c].load, contacts[c].push) / ramp, firmest);
  let spring = stiffness * springAt(now, ramp);

  // Friction takes the push as given, which keeps the system symmetric. Until a solve has found it,
  // it is the lesser of those at the two ends of the step.
  let pressed = stiffness * springAt(min(min(depth, now), ramp), ramp).x;
  let limit = frictionBetween(a, b) * select(pressed, contacts[c].push, contacts[c].push >= 0.0);
  let holding = tangential(contacts[c].grip - GRIP_STIFFNESS * inertia * moved, normal);
  let held = min(1.0, limit / max(length(holding), TINY));
  return ContactLoad(spring.x * normal, held * holding, vec2f(spring.y, GRIP_STIFFNESS * inertia * held));
}

fn contactHessian(normal: vec3f, stiffness: vec2f) -> mat3x3f {
  return stiffness.y * IDENTITY + (stiffness.x - stiffness.y) * outer(normal, normal);
}
