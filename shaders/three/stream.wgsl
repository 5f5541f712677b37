// Writes the corners of one batch as plain floats, which another renderer can draw.

import package::gpu::dispatch::WORKGROUP;
import package::state::corner::{Corner, unpackNormal};

/** A position, a normal, UVs and a linear colour. */
const STREAM_FLOATS = 11u;

struct Stream {
  origin: vec3f,
  /** 1 if its UVs are to be metres of cloth. */
  isFlat: u32,
  /** Its corners in `order`. The `spareCount` corners from `firstSpare` follow them, and are left empty unless they are of its `batch`. */
  first: u32,
  count: u32,
  firstSpare: u32,
  spareCount: u32,
  batch: u32,
  /** Where they go in `streamed`. */
  firstVertex: u32,
}

@group(0) @binding(114) var<uniform> stream: Stream;
@group(0) @binding(115) var<storage, read> order: array<u32>;
@group(0) @binding(116) var<storage, read> corners: array<Corner>;
@group(0) @binding(117) var<storage, read_write> streamed: array<array<f32, STREAM_FLOATS>>;

@compute @workgroup_size(WORKGROUP)
fn streamCorners(@builtin(global_invocation_id) id: vec3u) {
  var corner = Corner();
  if id.x < stream.count {
    corner = corners[order[stream.first + id.x]];
  } else if id.x >= stream.count + stream.spareCount {
    return;
  } else if corners[stream.firstSpare + id.x - stream.count].batch == stream.batch {
    corner = corners[stream.firstSpare + id.x - stream.count];
  }
  let p = stream.origin + corner.position;
  let n = unpackNormal(corner.normal);
  let uv = select(corner.uv, corner.flat, stream.isFlat != 0u);
  let c = unpack4x8unorm(corner.color) * unpack4x8unorm(corner.color);
  streamed[stream.firstVertex + id.x] = array(p.x, p.y, p.z, n.x, n.y, n.z, uv.x, uv.y, c.x, c.y, c.z);
}
