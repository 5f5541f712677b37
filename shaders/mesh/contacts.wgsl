// The pairs that are expected to touch in the next time step. Collision lists them, and a solver
// may use them to make a better target. Safety does not depend on whether it does.

/** A vertex's contacts beyond this many are left to the soft phase. */
const CONTACTS_PER_VERTEX = 12u;
const NO_CONTACT = 0xffffffffu;

/** Vertex `a` should stay `reach` in front of vertex `b`, along `normal`. */
struct Contact {
  normal: vec3f,
  reach: f32,
  a: u32,
  b: u32,
  // The rest is the solver's.
  /** N/m along the normal and across it, in the current Newton iteration. */
  stiffness: vec2f,
  /** The friction on `a` in newtons, at the end of the last time step. */
  grip: vec3f,
}

/** One vertex's contacts. */
struct Touches {
  /** How many asked for a slot while the list was made. */
  asked: atomic<u32>,
  count: u32,
  /** Contacts join only vertices that have the same number here. */
  island: u32,
  contacts: array<u32, CONTACTS_PER_VERTEX>,
}

@group(0) @binding(8) var<storage, read_write> contacts: array<Contact>;
@group(0) @binding(9) var<storage, read_write> touches: array<Touches>;

/** The end of contact `c` that is not vertex `i`. */
fn otherEnd(c: u32, i: u32) -> u32 {
  return contacts[c].a ^ contacts[c].b ^ i;
}
