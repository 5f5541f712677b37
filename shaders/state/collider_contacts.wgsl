// Where the cloth is expected to touch a collider in this time step. Like the contacts, they are
// a hint for the solver, and safety does not depend on them.

import package::state::cloth::{triangles, vertices, world};
import package::state::tuning::{COLLIDER_STIFFNESS, DEEPEST};

/** Two, so that a vertex can rest in a crease, or between two colliders. */
const SLOTS_PER_VERTEX = 2u;
/** One on each edge and one inside, for a ridge or a point that passes between the vertices. */
const SLOTS_PER_TRIANGLE = 4u;
/** Slot k of a triangle is on the edge from corner k to the next. This one is inside. */
const FACE_SLOT = 3u;

/** A point of the cloth should stay in front of a plane. */
struct ColliderContact {
  /** Zero if the slot is empty. */
  normal: vec3f,
  /** How far the point may move against the normal. */
  room: f32,
  /** How far the collider's surface moves there in this time step. */
  carry: vec3f,
  friction: f32,
  /** The point, in the corners of `slotCorners`. */
  weights: vec3f,
  /** In a vertex's first slot: no collider is nearer to it than this. */
  clearance: f32,
  // The rest is the solver's, and lasts while the slot holds much the same plane.
  /** The friction in newtons, at the end of the last time step. */
  frictionForce: vec3f,
  /** The force along the normal in newtons, over the last few solves. It is negative if they pulled. */
  push: f32,
}

/** The slots of the vertices, then those of the triangles. */
@group(0) @binding(17) var<storage, read_write> colliderContacts: array<ColliderContact>;

fn firstSlotOfTriangle(t: u32) -> u32 {
  return SLOTS_PER_VERTEX * world.vertexCount + SLOTS_PER_TRIANGLE * t;
}

fn slotCorners(slot: u32) -> vec3u {
  let first = firstSlotOfTriangle(0u);
  if slot < first {
    return vec3u(slot / SLOTS_PER_VERTEX);
  }
  return triangles[(slot - first) / SLOTS_PER_TRIANGLE].corners;
}

fn isSlotFilled(slot: u32) -> bool {
  return any(colliderContacts[slot].normal != vec3f());
}

/** m/h² of the point at `weights`, in N/m. */
fn inertiaAt(c: vec3u, weights: vec3f) -> f32 {
  return dot(vec3f(vertices[c.x].mass, vertices[c.y].mass, vertices[c.z].mass), weights) / (world.timestep * world.timestep);
}

/** N/m of the spring that holds that point off a collider. It stiffens with the `push` that it last gave. */
fn normalStiffness(c: vec3u, weights: vec3f, push: f32) -> f32 {
  return COLLIDER_STIFFNESS * inertiaAt(c, weights) + max(push, 0.0) / (DEEPEST * vertices[c.x].medianEdge);
}
