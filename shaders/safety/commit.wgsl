// The only kernels that write the safe state.

import package::geometry::pose::{Pose, movePartly};
import package::gpu::dispatch::WORKGROUP;
import package::state::cloth::{NONE, isVertex, triangles, vertices, world};
import package::state::colliders::COLLIDERS;
import package::state::edit::endsOf;
import package::state::proposal::{merges, splits};
import package::safety::margins::{TIGHT, fromCut};
import package::safety::storage::{listed, paths, tight};

@group(0) @binding(76) var<storage, read_write> newPositions: array<vec4f>;
@group(0) @binding(77) var<storage, read_write> newPoses: array<Pose, COLLIDERS>;

/** Moves each island by the fraction that the certificate has proved. A prefix of a safe path is safe. */
@compute @workgroup_size(WORKGROUP)
fn commit(@builtin(global_invocation_id) id: vec3u) {
  let i = id.x;
  if listed.isOpen == 0u || listed.isRejected != 0u {
    return;
  }
  if i < world.colliderCount {
    let fraction = fromCut(listed.islands[listed.colliders[i].island][0].x);
    newPoses[i] = movePartly(newPoses[i], listed.colliders[i].end, fraction);
  }
  if isVertex(i) {
    let fraction = fromCut(listed.islands[paths[i].island][0].x);
    let start = newPositions[i].xyz;
    newPositions[i] = vec4f(select(start + fraction * (paths[i].end - start), paths[i].end, fraction == 1.0), 0);
  }
}

/** Whether the last certificate has found room for the mesh to change at vertex `i`. */
fn hasRoom(i: u32) -> bool {
  let isExempt = vertices[i].tangled != 0u || vertices[i].buried != 0u;
  return !isExempt && listed.isRejected == 0u && atomicLoad(&tight[i]) == 0u;
}

/** No guard keeps a triangle's corner from its own far side, so this measures that gap. */
fn isRoomy(u: vec3f, v: vec3f) -> bool {
  return length(cross(u, v)) > TIGHT * world.gapFloor * max(max(length(u), length(v)), distance(u, v));
}

fn maySplit(t: u32) -> bool {
  let c = triangles[t].corners;
  let sides = mat2x4f(newPositions[c.y] - newPositions[c.x], newPositions[c.z] - newPositions[c.x]);
  return hasRoom(c.x) && hasRoom(c.y) && hasRoom(c.z) && isRoomy(sides[0].xyz, sides[1].xyz);
}

fn middleOf(ends: vec2u) -> vec4f {
  return 0.5 * (newPositions[ends.x] + newPositions[ends.y]);
}

/** Puts the vertex of each proposed split in its empty slot, or withdraws the split. */
@compute @workgroup_size(WORKGROUP)
fn admitSplits(@builtin(global_invocation_id) id: vec3u) {
  if id.x < world.triangleCount && splits[id.x].slot != NONE {
    let split = splits[id.x];
    if split.slot < world.vertexCount && !isVertex(split.slot) && maySplit(id.x) && maySplit(split.partner) {
      newPositions[split.slot] = middleOf(endsOf(triangles[id.x].corners, split.side));
    } else {
      splits[id.x].slot = NONE;
    }
  }
}

/** Withdraws each proposed merge whose vertex is not exactly at the middle of the edge that it split. */
@compute @workgroup_size(WORKGROUP)
fn admitMerges(@builtin(global_invocation_id) id: vec3u) {
  let m = world.loadedVertices + id.x;
  if isVertex(m) && !(hasRoom(m) && all(newPositions[m] == middleOf(vertices[m].parents))) {
    merges[id.x] = 0u;
  }
}
