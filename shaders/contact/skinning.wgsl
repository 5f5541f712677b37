// Poses the skin for the end of a time step, as glTF does: morph targets first, and then a weighted sum of joints.

import package::gpu::dispatch::{WORKGROUP, argument};
import package::state::proposal::skinMoves;
import package::state::skin::{pointAt, skin};
import package::contact::tuning::DENT_MEMORY;

/** A vertex as its file has it. Its morph targets and then its joints are runs of `terms`. */
struct RigVertex {
  point: vec3f,
  morphs: u32,
  joints: u32,
  stop: u32,
}

/** A morph target's offset with the place of its weight in `posture`, or a weight in x with the place of its joint. */
struct Term {
  value: vec3f,
  place: u32,
}

@group(0) @binding(105) var<storage, read> rigVertices: array<RigVertex>;
@group(0) @binding(106) var<storage, read> terms: array<Term>;
/** Three rows of a matrix for each joint, and a word for each morph target, with its weight in x. */
@group(0) @binding(107) var<storage, read> posture: array<vec4f>;

/** The candidates keep most of their dents. `argument` is 1 in a move that carries the cloth along, which keeps them whole. */
@compute @workgroup_size(WORKGROUP)
fn poseSkin(@builtin(global_invocation_id) id: vec3u) {
  let v = id.x;
  if v >= skin.vertexCount {
    return;
  }
  let own = rigVertices[v];
  var point = own.point;
  for (var n = own.morphs; n < own.joints; n++) {
    point += posture[terms[n].place].x * terms[n].value;
  }
  var posed = vec3f();
  for (var n = own.joints; n < own.stop; n++) {
    let at = terms[n].place;
    posed += terms[n].value.x * (vec4f(point, 1) * mat3x4f(posture[at], posture[at + 1u], posture[at + 2u]));
  }
  skinMoves[v].candidate = posed + select(DENT_MEMORY, 1.0, argument == 1u) * (pointAt(2u * v) - skinMoves[v].posed);
  skinMoves[v].posed = posed;
}
