// What is expected to touch in the next time step. Collision lists it, and a solver may use it to
// make a better target. Safety does not depend on whether it does.

/** A vertex keeps about this many contacts with other vertices, and leaves the rest to the soft phase. */
const CONTACTS_PER_VERTEX = 12u;
/** Thin layers touch at several points for each vertex, so each is this much softer. */
const THIN_STRENGTH = 0.25;
/** Contacts are numbered from 1, so that zeroed memory is an empty list. */
const NO_CONTACT = 0u;

/** Σ weights · corners should stay `reach` along `normal`: two vertices, or a point on each of two primitives. */
struct Contact {
  /** Of two vertices, the second stands three times. */
  corners: vec4u,
  /** The last two are 0 for two vertices. */
  weights: vec4f,
  normal: vec3f,
  reach: f32,
  /** The solver's: the force on each corner over its weight, in the current Newton iteration. */
  force: vec3f,
  /** The same for the same corners in every time step, and never 0. */
  key: u32,
  /** The solver's: N/m along the normal and across it, in the current Newton iteration. */
  stiffness: vec2f,
  /** The solver's: the force along the normal that the last solve found, in newtons. */
  push: f32,
  /** The share of a full contact's stiffness that it has. */
  strength: f32,
  /** For each corner, the next contact in its list. */
  next: array<u32, 4>,
}

/** One vertex's contacts. */
struct Touches {
  /** The mean of its triangles' normals, which is shorter where the cloth is folded. */
  facing: vec3f,
  count: u32,
  /** While the list is made: how many pairs touch, plus 2¹⁶ for each that may soon. */
  asked: atomic<u32>,
  /** Meanwhile, the best offers of a triangle to rest on, on either side of it, and the latest contact. */
  offers: array<atomic<u32>, 2>,
  latest: atomic<u32>,
  /** Contacts join only vertices that have the same number here. */
  island: u32,
  /** Where its list starts. */
  first: u32,
  /** The solver's: a Bloom filter of the contacts that carried load in the last time step, with this as first corner. */
  loaded: vec2u,
}

@group(0) @binding(8) var<storage, read_write> contacts: array<Contact>;
@group(0) @binding(9) var<storage, read_write> touches: array<Touches>;

/** A contact's bits in `Touches.loaded`. */
fn bitsOf(key: u32) -> vec2u {
  return vec2u(1u) << ((vec2u(key) >> vec2u(8u, 16u)) % 32u);
}

/** It may say so of one that was not, which only adds a contact. */
fn wasLoaded(first: u32, key: u32) -> bool {
  return all((touches[first].loaded & bitsOf(key)) != vec2u());
}

fn countCorners(corners: vec4u) -> u32 {
  return select(4u, 2u, corners.y == corners.z);
}

fn weightIn(c: u32, i: u32) -> f32 {
  return dot(contacts[c].weights, vec4f(contacts[c].corners == vec4u(i)));
}

/** Which of a contact's corners is vertex `i`. */
fn cornerAmong(corners: vec4u, i: u32) -> u32 {
  return select(select(select(3u, 2u, corners.z == i), 1u, corners.y == i), 0u, corners.x == i);
}

fn cornerIn(c: u32, i: u32) -> u32 {
  return cornerAmong(contacts[c].corners, i);
}

/** The contact after `c` in the list of vertex `i`. */
fn nextContact(c: u32, i: u32) -> u32 {
  return contacts[c].next[cornerIn(c, i)];
}
