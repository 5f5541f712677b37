// Takes cloth along with a body that jumps. The move is rigid, takes no time, and is certified like any other.

import package::geometry::pose::{Pose, rotate, toWorld};
import package::gpu::dispatch::WORKGROUP;
import package::state::cloth::{PIECES, isVertex, motions, positionOf, vertices};
import package::state::colliders::colliders;
import package::state::skin::{advanceOnSkin, walkSkin};
import package::contact::account::accountForStep;
import package::contact::state::{control, moves};
import package::contact::tuning::WORN_WITHIN;

/** Whether a piece goes along: never, if it is near the skin, or at any rate. */
const LEFT = 0u;
const IF_NEAR = 1u;
const WORN = 2u;

struct Jump {
  /** One move of the jump. */
  by: Pose,
  collider: u32,
  pieces: array<atomic<u32>, PIECES>,
}

@group(0) @binding(110) var<storage, read_write> jump: Jump;

fn isWorn(i: u32) -> bool {
  return atomicLoad(&jump.pieces[vertices[i].piece]) == WORN;
}

@compute @workgroup_size(WORKGROUP)
fn findWorn(@builtin(global_invocation_id) id: vec3u) {
  if isVertex(id.x) && atomicLoad(&jump.pieces[vertices[id.x].piece]) == IF_NEAR {
    let p = positionOf(id.x);
    var walk = walkSkin(mat4x3f(p, p, p, p), WORN_WITHIN * colliders[jump.collider].give, 1u << jump.collider);
    if advanceOnSkin(&walk) {
      atomicStore(&jump.pieces[vertices[id.x].piece], WORN);
    }
  }
}

@compute @workgroup_size(WORKGROUP)
fn startJump(@builtin(global_invocation_id) id: vec3u) {
  let i = id.x;
  if i == 0u {
    control.stepsTaken = 0u;
  }
  if isVertex(i) {
    moves[i].remaining = select(vec3f(), toWorld(jump.by, positionOf(i)) - positionOf(i), isWorn(i));
    moves[i].correction = vec3f();
  }
}

/** The cloth keeps its motion against the body. */
@compute @workgroup_size(WORKGROUP)
fn endJump(@builtin(global_invocation_id) id: vec3u) {
  let i = id.x;
  accountForStep(i);
  if isVertex(i) && isWorn(i) {
    motions[i].position = positionOf(i);
    motions[i].velocity = rotate(jump.by.rotation, motions[i].velocity);
    motions[i].displacement = rotate(jump.by.rotation, motions[i].displacement);
  }
}
