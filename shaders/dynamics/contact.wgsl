// Cloth resting on cloth: a spring along each contact's normal, and Coulomb friction across it.

import package::gpu::numeric::{IDENTITY, TINY, capped, outer, tangential};
import package::mesh::cloth::{frictionBetween, inverseMassOf, motions, world};
import package::mesh::contacts::contacts;
import package::dynamics::surroundings::GRIP_STIFFNESS;

/** The spring's full stiffness, over the pair's m/h². */
const CONTACT_STIFFNESS = 200.0;
/** It stiffens evenly over this much of the reach, so that light contacts do not flicker. */
const CONTACT_RAMP = 0.1;

/** The push at a given depth, and its derivative, for a spring of full stiffness 1. */
fn springAt(depth: f32, ramp: f32) -> vec2f {
  let soft = clamp(depth, 0.0, ramp);
  return vec2f(0.5 * soft * soft / ramp + max(depth - ramp, 0.0), soft / ramp);
}

struct ContactLoad {
  /** On the contact's first vertex. */
  push: vec3f,
  friction: vec3f,
  stiffness: vec2f,
}

fn evaluateContact(c: u32) -> ContactLoad {
  let a = contacts[c].a;
  let b = contacts[c].b;
  let normal = contacts[c].normal;
  let ramp = CONTACT_RAMP * contacts[c].reach;
  let give = (inverseMassOf(a) + inverseMassOf(b)) * world.timestep * world.timestep;
  let inertia = select(0.0, 1.0 / max(give, TINY), give > 0.0);
  let moved = motions[a].displacement - motions[b].displacement;
  let depth = contacts[c].reach - dot(normal, motions[a].position - motions[b].position);
  let spring = CONTACT_STIFFNESS * inertia * springAt(depth - dot(normal, moved), ramp);

  // Friction takes the push at the start of the step, which keeps the system symmetric.
  let limit = frictionBetween(a, b) * CONTACT_STIFFNESS * inertia * springAt(min(depth, ramp), ramp).x;
  let holding = tangential(contacts[c].grip - GRIP_STIFFNESS * inertia * moved, normal);
  let held = min(1.0, limit / max(length(holding), TINY));
  return ContactLoad(spring.x * normal, held * holding, vec2f(spring.y, GRIP_STIFFNESS * inertia * held));
}

fn contactHessian(normal: vec3f, stiffness: vec2f) -> mat3x3f {
  return stiffness.y * IDENTITY + (stiffness.x - stiffness.y) * outer(normal, normal);
}
