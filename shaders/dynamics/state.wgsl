// One backward Euler step minimises, over the displacement d,
//
//   Σ m |d − h v|² / 2h²  −  Σ m g·d  +  membrane  +  bending  +  air  +  floor  +  contacts
//   +  collider contacts.
//
// A Newton iteration assembles H Δ = r (`elements`, `assemble`, `collider_contact`), solves it by conjugate
// gradients (`precondition`, `iterate`) and adds Δ to d (`update`).

import package::geometry::numeric::TINY;
import package::gpu::dispatch::argument;
import package::state::cloth::{motions, world};

/** Outside conjugate gradients, `argument` has these bits in a time step's first and last Newton iteration. */
const FIRST_ITERATION = 1u;
const LAST_ITERATION = 2u;

/** A force, and minus its derivative with respect to the vertex's own displacement. */
struct Load {
  force: vec3f,
  stiffness: mat3x3f,
}

/** What a vertex keeps from one time step to the next. */
struct History {
  /** How much farther it went than it would have coasted: h² times its acceleration. */
  gained: vec3f,
  /** The floor's push in newtons, from the last solve. */
  floorForce: f32,
  /** The floor's friction in newtons. */
  frictionForce: vec3f,
  /** The part of `floorForce` that has lasted, which the floor gives without being pressed in. */
  floorPreload: f32,
  /** The most that one of its contacts has carried lately, in newtons. */
  load: f32,
  /** Where the list of its contacts' friction starts in `lastForces`. */
  firstForce: u32,
  /** 0 for a vertex that a split has just made. */
  isKnown: u32,
}

/** A vertex's part of the vectors of conjugate gradients. The search direction p fills the gaps. */
struct Vectors {
  /** Δ so far. */
  solution: vec3f,
  searchX: f32,
  residual: vec3f,
  searchY: f32,
  /** H p */
  product: vec3f,
  searchZ: f32,
}

@group(0) @binding(14) var<storage, read_write> histories: array<History>;
@group(0) @binding(63) var<storage, read_write> vectors: array<Vectors>;

fn isFirstIteration() -> bool {
  return (argument & FIRST_ITERATION) != 0u;
}

fn isLastIteration() -> bool {
  return (argument & LAST_ITERATION) != 0u;
}

fn vectorsOf(solution: vec3f, residual: vec3f, search: vec3f, product: vec3f) -> Vectors {
  return Vectors(solution, search.x, residual, search.y, product, search.z);
}

fn searchOf(v: Vectors) -> vec3f {
  return vec3f(v.searchX, v.searchY, v.searchZ);
}

/** What gravity adds to one step's displacement. */
fn fall() -> vec3f {
  return world.timestep * world.timestep * world.gravity;
}

/** The part of Δ that tells whether a vertex will reach the floor or a collider: it falls on if it was falling. */
fn expectedFall(i: u32) -> vec3f {
  let falling = dot(histories[i].gained, fall()) / max(dot(fall(), fall()), TINY);
  return select(0.0, smoothstep(0.2, 0.6, falling) * min(falling, 1.0), isFirstIteration()) * fall();
}

/** The Δ that the last time step suggests, for friction to tell how far a vertex will slide. */
fn expectedGain(i: u32) -> vec3f {
  return select(vec3f(), histories[i].gained, isFirstIteration());
}

/**
 * From a hinge's first corner to each of the others: where the time step starts, and what the
 * current iterate adds. Differences come first, to keep digits.
 */
struct Spans {
  start: mat3x3f,
  moved: mat3x3f,
}

fn spansOf(c: vec4u) -> Spans {
  let x = motions[c.x].position;
  let d = motions[c.x].displacement;
  return Spans(
    mat3x3f(motions[c.y].position - x, motions[c.z].position - x, motions[c.w].position - x),
    mat3x3f(motions[c.y].displacement - d, motions[c.z].displacement - d, motions[c.w].displacement - d),
  );
}
