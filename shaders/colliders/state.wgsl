// Colliders: what the page asks of them, and where they are.

import package::gpu::numeric::roundoff;
import package::mesh::cloth::vertices;
import package::mesh::pose::{Pose, chordBetween, turnPartly};

/** The most colliders in a scene. Each has a bit in a mask. */
const COLLIDERS = 32u;

/** Cloth rests this many strides from a collider: a tenth of an edge length. */
const STANDOFF_OVER_STRIDE = 0.2;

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
}

struct Placement {
  /** Part of the safe state. Only `collision/commit.wgsl` writes it. */
  pose: Pose,
  /** Where it is to be at the end of this time step. */
  intended: Pose,
  /** This collision step's move: the drift of its island, then a shift and a turn of its own. */
  rotation: vec4f,
  drift: vec3f,
  /** The share of its own move that shortening has left. */
  kept: f32,
  shift: vec3f,
  /** 1 if cloth has held it back since this time step began. */
  stopped: u32,
  /** Metres to `intended` when this time step began. */
  planned: f32,
  /** The most that the next time step may plan. Zero for no limit. */
  allowance: f32,
}

@group(0) @binding(18) var<uniform> colliders: array<Collider, COLLIDERS>;
@group(0) @binding(19) var<storage, read_write> placements: array<Placement, COLLIDERS>;

/** Where collider `c` ends this collision step, if all that is left of its move is safe. */
fn endPose(c: u32) -> Pose {
  let p = placements[c];
  return Pose(
    turnPartly(p.pose.rotation, p.rotation, p.kept),
    p.pose.position + p.drift + p.kept * p.shift,
  );
}

/** No point of collider `c` is farther than this from where it is in the other pose. */
fn travelBetween(c: u32, a: Pose, b: Pose) -> f32 {
  return distance(a.position, b.position) + colliders[c].size * chordBetween(a.rotation, b.rotation);
}

/** The absolute margin for anything near collider `c`, in its own frame or the world's. */
fn colliderRoundoff(c: u32) -> f32 {
  let farthest = max(abs(placements[c].pose.position), abs(placements[c].intended.position));
  return roundoff(farthest + colliders[c].size);
}

/** How far from collider `c` the cloth rests at vertex `i`. */
fn standoff(i: u32, c: u32) -> f32 {
  return max(STANDOFF_OVER_STRIDE * vertices[i].stride, 12.0 * colliderRoundoff(c));
}

/** Whether vertex `i` came in inside collider `c`, or next to a spot that did, and is not yet out. */
fn isBuried(i: u32, c: u32) -> bool {
  return extractBits(vertices[i].buried, c, 1u) != 0u;
}
