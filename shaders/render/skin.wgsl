// Moves the drawn corners of a collider that deforms to its safe skin.

import package::geometry::numeric::direction;
import package::geometry::pose::{rotate, toLocal};
import package::gpu::dispatch::{WORKGROUP, argument};
import package::state::colliders::poses;
import package::state::corner::{Corner, packNormal};
import package::state::skin::pointAt;

/** A corner's vertex of the skin, and the run of `wedges` that it takes its normal from. */
struct SkinSeat {
  vertex: u32,
  first: u32,
  stop: u32,
}

@group(0) @binding(111) var<storage, read> skinSeats: array<SkinSeat>;
/** The other two vertices of each triangle that is shaded smooth with a corner. */
@group(0) @binding(112) var<storage, read> wedges: array<vec2u>;
@group(0) @binding(113) var<storage, read_write> skinCorners: array<Corner>;

/** `argument` is the collider, in whose frame it is drawn. */
@compute @workgroup_size(WORKGROUP)
fn placeSkin(@builtin(global_invocation_id) id: vec3u) {
  if id.x >= arrayLength(&skinSeats) || skinSeats[id.x].stop == 0u {
    return;
  }
  let seat = skinSeats[id.x];
  let point = pointAt(2u * seat.vertex);
  var normal = vec3f();
  for (var n = seat.first; n < seat.stop; n++) {
    let a = direction(pointAt(2u * wedges[n].x) - point);
    let b = direction(pointAt(2u * wedges[n].y) - point);
    normal += acos(clamp(dot(a, b), -1.0, 1.0)) * direction(cross(a, b));
  }
  let pose = poses[argument];
  skinCorners[id.x].position = toLocal(pose, point);
  skinCorners[id.x].normal = packNormal(rotate(vec4f(-pose.rotation.xyz, pose.rotation.w), direction(normal)));
}
