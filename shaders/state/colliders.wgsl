// Colliders: their shapes, what the page asks of them, and where they are.

import package::geometry::pose::Pose;
import package::state::cloth::vertices;
import package::state::tuning::STANDOFF;

/** The most colliders in a scene. Each has a bit in a mask. */
const COLLIDERS = 32u;

/** A collider is every point within `radius` of its elements, which are triangles in its own frame. */
struct Collider {
  goal: Pose,
  /** A sphere's turn in this time step. Only friction feels it, so its pose never turns. */
  spin: vec4f,
  /** The box around it, in its own frame. */
  low: vec3f,
  /** Zero for a mesh. A sphere is a point with a radius, and a capsule a segment with one. */
  radius: f32,
  high: vec3f,
  /** No part of it is farther than this from its own origin. */
  size: f32,
  /** Where its tree starts and ends in `forest`. */
  tree: vec2u,
  friction: f32,
  /** How deep inside it the most deeply buried vertex is. */
  burial: f32,
  /** How far its skin may give way. One that deforms has an empty tree here, and its pose stands still. */
  give: f32,
}

@group(0) @binding(18) var<uniform> colliders: array<Collider, COLLIDERS>;
/** Part of the safe state, which only `safety/commit.wgsl` writes. */
@group(0) @binding(19) var<uniform> poses: array<Pose, COLLIDERS>;

/** How far from a collider the cloth rests at vertex `i`, where rounding allows. */
fn restingGap(i: u32) -> f32 {
  return STANDOFF * vertices[i].medianEdge;
}

/** Whether vertex `i` came in inside collider `c`, or next to a spot that did, and is not yet out. */
fn isBuried(i: u32, c: u32) -> bool {
  return extractBits(vertices[i].buried, c, 1u) != 0u;
}
