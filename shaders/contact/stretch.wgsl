// Measures the stretch of cloth that is flat at rest. Coupling cannot bind the triangles, so for such cloth it finds too little.

import package::gpu::dispatch::WORKGROUP;
import package::gpu::workgroup::{maximumFor, raiseInGroup};
import package::state::cloth::{fabrics, isTriangle, positionOf, restLengthOf, triangles};
import package::state::edit::endsOf;
import package::contact::state::control;

@compute @workgroup_size(WORKGROUP)
fn measureStretch(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  for (var k = 0u; k < 3u && isTriangle(id.x); k++) {
    let triangle = triangles[id.x];
    let ends = endsOf(triangle.corners, k);
    let rest = fabrics[triangle.fabric].restScale * restLengthOf(triangle, k);
    raiseInGroup(0u, bitcast<u32>(distance(positionOf(ends.x), positionOf(ends.y)) / rest));
  }
  let most = maximumFor(thread);
  if thread == 0u {
    atomicMax(&control.counters.maxStretch, most);
  }
}
