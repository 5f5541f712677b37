// Stands in for `contact`: gives each listed guard the plane between its closest points, or a bad one.

import package::geometry::separation::separatingPlane;
import package::gpu::dispatch::{WORKGROUP, threadCount};
import package::state::cloth::positionsOf;
import package::state::proposal::guardPlanes;
import package::safety::storage::{cornersOf, splitOf};
import package::contact::state::{listedGuards, storedGuards};

/** Each normal is multiplied by w, and then xyz is added. */
@group(0) @binding(40) var<uniform> distortion: vec4f;

@compute @workgroup_size(WORKGROUP)
fn pickPlanes(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  for (var n = id.x; n < storedGuards(); n += threadCount(groups)) {
    let plane = separatingPlane(positionsOf(cornersOf(listedGuards[n])), splitOf(listedGuards[n]));
    guardPlanes[n].normal = distortion.w * plane.normal + distortion.xyz;
  }
}
