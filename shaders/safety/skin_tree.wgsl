// Makes the candidates of the skin the ends of its paths, fits its tree around those, and commits them.

import package::geometry::numeric::HUGE;
import package::gpu::dispatch::WORKGROUP;
import package::state::proposal::skinMoves;
import package::state::skin::{SKIN_BRANCHES, hasBit, skin, wordOfElement, wordOfNode};
import package::safety::margins::pointOr;

/** The words of `skinWords`. */
@group(0) @binding(102) var<storage, read_write> newSkin: array<vec4u>;

const NO_BOXES = mat4x3f(vec3f(HUGE), vec3f(-HUGE), vec3f(HUGE), vec3f(-HUGE));

fn pointIn(word: u32) -> vec3f {
  return bitcast<vec3f>(newSkin[word].xyz);
}

fn putPoint(word: u32, point: vec3f) {
  newSkin[word] = vec4u(bitcast<vec3u>(point), newSkin[word].w);
}

fn joined(a: mat4x3f, b: mat4x3f) -> mat4x3f {
  return mat4x3f(min(a[0], b[0]), max(a[1], b[1]), min(a[2], b[2]), max(a[3], b[3]));
}

fn writeNode(n: u32, boxes: mat4x3f) {
  for (var k = 0u; k < 4u; k++) {
    newSkin[wordOfNode(n) + k] = vec4u(bitcast<vec3u>(boxes[k]), 0u);
  }
}

@compute @workgroup_size(WORKGROUP)
fn measureSkin(@builtin(global_invocation_id) id: vec3u) {
  if id.x < skin.vertexCount {
    putPoint(2u * id.x + 1u, pointOr(skinMoves[id.x].candidate, pointIn(2u * id.x)));
  }
}

@compute @workgroup_size(WORKGROUP)
fn fitSkinLeaves(@builtin(global_invocation_id) id: vec3u) {
  var boxes = NO_BOXES;
  for (var e = SKIN_BRANCHES * id.x; e < min(SKIN_BRANCHES * (id.x + 1u), skin.elementCount); e++) {
    let element = newSkin[wordOfElement(e)];
    for (var k = 0u; k < 3u && hasBit(skin.deforming, element.w); k++) {
      let start = pointIn(2u * element[k]);
      let end = pointIn(2u * element[k] + 1u);
      boxes = joined(boxes, mat4x3f(start, start, end, end));
    }
  }
  if id.x <= (SKIN_BRANCHES - 1u) * skin.firstLeaf {
    writeNode(skin.firstLeaf + id.x, boxes);
  }
}

/** One workgroup fits the levels above the leaves. */
@compute @workgroup_size(WORKGROUP)
fn fitSkinNodes(@builtin(local_invocation_index) thread: u32) {
  for (var end = skin.firstLeaf; end > 1u; end /= SKIN_BRANCHES) {
    for (var n = end / SKIN_BRANCHES + thread; n < end; n += WORKGROUP) {
      var boxes = NO_BOXES;
      for (var k = 1u; k <= SKIN_BRANCHES; k++) {
        let at = wordOfNode(SKIN_BRANCHES * n + k);
        boxes = joined(boxes, mat4x3f(pointIn(at), pointIn(at + 1u), pointIn(at + 2u), pointIn(at + 3u)));
      }
      writeNode(n, boxes);
    }
    storageBarrier();
  }
}

/** The skin never waits: it ends where the certificate has examined it. */
@compute @workgroup_size(WORKGROUP)
fn commitSkin(@builtin(global_invocation_id) id: vec3u) {
  if id.x < skin.vertexCount {
    putPoint(2u * id.x, pointIn(2u * id.x + 1u));
  }
}
