// What the proof writes down in a collision step. Other folders can bind these buffers only to read.

import package::geometry::pose::Pose;
import package::state::colliders::COLLIDERS;
import package::state::proposal::ISLANDS;

/** A vertex's straight move from its safe position. Nothing but `end` is ever committed. */
struct Path {
  end: vec3f,
  /** The search covers every end this near the anchor. */
  radius: f32,
  anchor: vec3f,
  island: u32,
  /** (e, t) of the local bound, along the move. */
  bounds: vec2f,
}

/** The top bit of a vertex's number, which the lists use as a flag. */
const FLAG = 0x80000000u;

/** A plane that is fixed to a collider. In that frame, a point's separation is normal·x − offset. */
struct ColliderGuard {
  corners: vec3u,
  collider: u32,
  normal: vec3f,
  offset: f32,
}

struct Island {
  /** The fraction of its move that is proved, from `toCut`. */
  cut: atomic<u32>,
  /** Its padded box, from `toOrdered`: the high corner, and then minus the low one. */
  @size(28) box: array<atomic<u32>, 6>,
}

struct ColliderPath {
  anchor: Pose,
  goal: Pose,
  end: Pose,
  /** The box that it stays in. */
  low: vec3f,
  island: u32,
  high: vec3f,
  isStill: u32,
}

struct Proof {
  /** 1 if this collision step has been searched, and 1 if nothing may move in it. */
  isOpen: u32,
  isRejected: atomic<u32>,
  /** How many were asked for, which is more than a full list holds. */
  pairCount: atomic<u32>,
  guardCount: atomic<u32>,
  colliderGuardCount: atomic<u32>,
  /** Only for others to read: the latest examination, the guards before it, all that were tried, and the least f. */
  examination: u32,
  earlierGuards: u32,
  triedGuards: atomic<u32>,
  deepestCut: atomic<u32>,
  @align(16) islands: array<Island, ISLANDS>,
  colliders: array<ColliderPath, COLLIDERS>,
}

/** The same words, for kernels that only read them. An island's first is its cut. */
struct Listed {
  isOpen: u32,
  isRejected: u32,
  pairCount: u32,
  guardCount: u32,
  colliderGuardCount: u32,
  examination: u32,
  earlierGuards: u32,
  triedGuards: u32,
  deepestCut: u32,
  islands: array<array<vec4u, 2>, ISLANDS>,
  colliders: array<ColliderPath, COLLIDERS>,
}

@group(0) @binding(70) var<storage, read_write> proof: Proof;
@group(0) @binding(90) var<uniform> listed: Listed;
@group(0) @binding(71) var<storage, read_write> paths: array<Path>;
/** Two vertices that may come close. The first is flagged once they have their guards, and the second if they share an edge. */
@group(0) @binding(72) var<storage, read_write> pairs: array<vec2u>;
/** A vertex and a triangle, or two edges. The last corner is flagged for two edges. */
@group(0) @binding(73) var<storage, read_write> guards: array<vec4u>;
@group(0) @binding(74) var<storage, read_write> colliderGuards: array<ColliderGuard>;
/** 1 for each vertex at which a guard has too little room for the mesh to change. */
@group(0) @binding(75) var<storage, read_write> tight: array<atomic<u32>>;

fn cornersOf(guard: vec4u) -> vec4u {
  return guard & vec4u(~FLAG);
}

/** How many corners the first primitive has. */
fn splitOf(guard: vec4u) -> u32 {
  return 1u + (guard.w >> 31u);
}

/** Rejects the move, unless something that the proof needs `holds`. Returns `holds`. */
fn demand(holds: bool) -> bool {
  if !holds {
    atomicStore(&proof.isRejected, 1u);
  }
  return holds;
}
