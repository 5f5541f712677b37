// The per-vertex bookkeeping around the linear solves.

import package::gpu::dispatch::{WORKGROUP, turn};
import package::gpu::numeric::isFinite;
import package::mesh::cloth::{motions, vertices, world};
import package::dynamics::state::{Row, rows};
import package::dynamics::surroundings::{floorFriction, floorPush};

/** Newton starts from where the cloth would coast to. */
@compute @workgroup_size(WORKGROUP)
fn predict(@builtin(global_invocation_id) id: vec3u) {
  let i = id.x;
  if i >= world.vertexCount {
    return;
  }
  if vertices[i].pinned != 0u {
    motions[i].displacement = vertices[i].rest - motions[i].position;
    rows[i].surge = vec3f();
  } else {
    motions[i].displacement = world.timestep * motions[i].velocity;
  }
}

/** Gives the first solve free fall to start from, and forgets the floor. */
@compute @workgroup_size(WORKGROUP)
fn restart(@builtin(global_invocation_id) id: vec3u) {
  if id.x < world.vertexCount {
    rows[id.x] = Row();
    rows[id.x].surge = world.timestep * world.timestep * world.gravity;
  }
}

/** Adds the solve to the displacement. `turn` is 1 after the last Newton iteration. */
@compute @workgroup_size(WORKGROUP)
fn update(@builtin(global_invocation_id) id: vec3u) {
  let i = id.x;
  if i >= world.vertexCount {
    return;
  }
  motions[i].displacement += rows[i].solution;
  if !isFinite(motions[i].displacement) {
    // Collision rejects such a target. It must not reach the next step from here either.
    rows[i] = Row();
    return;
  }
  rows[i].floorForce = floorPush(i);
  if turn == 1u {
    rows[i].surge = motions[i].displacement - world.timestep * motions[i].velocity;
    rows[i].grip = floorFriction(i);
  }
}
