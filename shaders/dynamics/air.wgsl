// Wind, and what the air does to cloth that moves through it.

import package::geometry::numeric::{IDENTITY, direction, noise, outer};
import package::state::cloth::{fabricOf, motions, vertices, world};
import package::dynamics::state::Load;

/** The normal force coefficient of a flat plate. */
const DRAG_COEFFICIENT = 1.2;
/** The same along the cloth, for its two sides together. It is what holds a flag out. */
const SKIN_COEFFICIENT = 0.03;

/** The largest gusts, in metres and over the wind's speed. */
const GUST_LENGTH = 8.0;
const GUST_STRENGTH = 0.25;
/** Each finer scale is a quarter as long. Its strength goes with the cube root of its length. */
const GUST_SCALES = 3u;
/** The pattern repeats after this many of the largest gusts, which keeps its argument small. */
const GUST_PERIOD = 256u;

fn gustAt(cell: i32, scale: u32) -> vec3f {
  let seed = 3u * (GUST_SCALES * (bitcast<u32>(cell) % GUST_PERIOD) + scale);
  return vec3f(noise(seed), noise(seed + 1u), noise(seed + 2u));
}

/** The gusts are a fixed pattern that the wind carries along, each scale at its own slant. */
fn windAt(point: vec3f) -> vec3f {
  var gusts = vec3f();
  var size = GUST_LENGTH;
  var strength = GUST_STRENGTH;
  for (var scale = 0u; scale < GUST_SCALES; scale++) {
    let slant = direction(world.wind) + 0.6 * gustAt(0, scale + 1u);
    let along = (dot(point, slant) - world.windRun) / size;
    let cell = i32(floor(along));
    gusts += strength * mix(gustAt(cell, scale), gustAt(cell + 1, scale), smoothstep(0.0, 1.0, fract(along)));
    size *= 0.25;
    strength *= 0.63;
  }
  return world.wind + length(world.wind) * gusts;
}

/**
 * With v the velocity through the air, the force is −½ ρ A |v| (C (v·n) n + C_skin v_along),
 * linearised at this iterate. Its part along v is drag, and the rest is lift.
 */
fn airLoad(i: u32, normal: vec3f) -> Load {
  var through = motions[i].displacement;
  if any(world.wind != vec3f()) {
    through -= world.timestep * windAt(motions[i].position);
  }
  let rate = 0.5 * f32(fabricOf(i).gravityScale == 1.0) * world.airDensity * vertices[i].area * length(through) / (world.timestep * world.timestep);
  let resistance = rate * (SKIN_COEFFICIENT * IDENTITY + (DRAG_COEFFICIENT - SKIN_COEFFICIENT) * outer(normal, normal));
  return Load(-(resistance * through), resistance);
}
