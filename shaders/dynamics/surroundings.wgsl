// Forces on a single vertex: inertia, gravity and the floor.

import package::geometry::numeric::{IDENTITY, TINY, capped, noise};
import package::state::cloth::{fabricOf, floorFor, massOf, motions, world};
import package::dynamics::state::{Load, expectedFall, expectedGain, histories};
import package::dynamics::tuning::{FLOOR_ROUGHNESS, FLOOR_STIFFNESS, PRELOAD_GROWTH, STICK_STIFFNESS};

fn inertiaOf(i: u32) -> f32 {
  return massOf(i) / (world.timestep * world.timestep);
}

/** Where the vertex would coast to. What a solve leaves unconverged stays there, so it has to be damped already. */
fn coasting(i: u32) -> vec3f {
  return world.timestep * motions[i].velocity / (1.0 + fabricOf(i).damping * world.timestep);
}

fn bodyLoad(i: u32) -> Load {
  let d = motions[i].displacement;
  let drag = fabricOf(i).damping * world.timestep;
  let lead = world.timestep * motions[i].velocity - d - drag * d;
  return Load(
    fabricOf(i).gravityScale * massOf(i) * world.gravity + inertiaOf(i) * lead,
    inertiaOf(i) * (1.0 + drag) * IDENTITY,
  );
}

/** How far the current iterate is under the floor. */
fn floorDepth(i: u32) -> f32 {
  let height = motions[i].position.y;
  return (floorFor(height) - height) - motions[i].displacement.y;
}

fn floorSpring(i: u32) -> f32 {
  return histories[i].floorPreload + FLOOR_STIFFNESS * inertiaOf(i) * floorDepth(i);
}

fn floorPush(i: u32) -> f32 {
  return max(floorSpring(i), 0.0);
}

/**
 * Collision lifts a vertex out of the floor after each step. One that sank again in every solve would
 * seem to slide on the cloth that it touches, and use up its static friction.
 */
fn nextFloorPreload(i: u32) -> f32 {
  let growth = PRELOAD_GROWTH * massOf(i) * length(world.gravity);
  return min(histories[i].floorForce, histories[i].floorPreload + growth);
}

/**
 * How much a `slip` is expected to grow in the solve. Sliding friction enters H as a spring that has
 * the Coulomb force at the slip's end. One that had it any earlier would act as added mass.
 */
fn slipGrowth(slip: vec3f, gain: vec3f) -> vec3f {
  return slip * clamp(dot(gain, slip) / max(dot(slip, slip), TINY), 0.0, 1.0);
}

/** The force that would hold the vertex in place on the floor, had it slid `further`. */
fn holdingForce(i: u32, further: vec3f) -> vec3f {
  return histories[i].frictionForce - STICK_STIFFNESS * inertiaOf(i) * (motions[i].displacement + further) * vec3f(1, 0, 1);
}

fn floorFriction(i: u32) -> vec3f {
  return capped(holdingForce(i, vec3f()), fabricOf(i).friction * histories[i].floorForce);
}

fn floorLoad(i: u32) -> Load {
  let pressed = histories[i].floorForce;
  if pressed <= 0.0 && floorDepth(i) <= expectedFall(i).y {
    return Load();
  }
  let normal = FLOOR_STIFFNESS * inertiaOf(i);
  let further = slipGrowth(motions[i].displacement * vec3f(1, 0, 1), expectedGain(i));
  let held = min(1.0, fabricOf(i).friction * pressed / max(length(holdingForce(i, further)), TINY));
  let along = STICK_STIFFNESS * inertiaOf(i) * held;
  // A perfectly upright sheet on a perfectly level floor would stand for ever. So a vertex that
  // carries more than itself stands on a slight slope.
  let carried = max(pressed - 2.0 * massOf(i) * length(world.gravity), 0.0);
  let slope = FLOOR_ROUGHNESS * vec3f(noise(2u * i), 0, noise(2u * i + 1u));
  return Load(
    held * holdingForce(i, vec3f()) + carried * slope + vec3f(0, floorSpring(i), 0),
    mat3x3f(along, 0, 0, 0, normal, 0, 0, 0, along),
  );
}
