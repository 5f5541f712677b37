// Internal friction. Threads slip over one another where a hinge is bent past its grip, and its rest angle then
// follows. The grip grows with the slip, so that a fabric's `crease` is the share of a fold that stays.

import package::geometry::numeric::{PI, TINY};
import package::gpu::dispatch::WORKGROUP;
import package::state::cloth::{NONE, fabrics, positionsOf, world};
import package::state::edit::{newHinges, newTriangles, newVertices};
import package::state::hinges::turnAbout;
import package::dynamics::bending::evaluateBend;
import package::dynamics::tuning::GRIP;

fn angleAt(p: mat4x3f, restAngle: f32) -> f32 {
  return evaluateBend(mat3x3f(p[1] - p[0], p[2] - p[0], p[3] - p[0]), restAngle, 0.0).angle;
}

@compute @workgroup_size(WORKGROUP)
fn slip(@builtin(global_invocation_id) id: vec3u) {
  let h = id.x;
  let c = newHinges[h].corners;
  let faces = newHinges[h].faces;
  if h >= world.hingeCount || c.x == c.y || faces.y == NONE {
    return;
  }
  let crease = fabrics[newTriangles[faces.x].fabric].crease;
  let loaded = mat4x3f(newVertices[c.x].rest, newVertices[c.y].rest, newVertices[c.z].rest, newVertices[c.w].rest);
  let restAngle = newHinges[h].restAngle;
  let bent = angleAt(positionsOf(c), restAngle);
  let slipped = abs(select(angleAt(loaded, restAngle), restAngle, fabrics[newTriangles[faces.x].fabric].isFlat != 0u));
  let height = (newTriangles[faces.x].area + newTriangles[faces.y].area) / max(distance(loaded[0], loaded[1]), TINY);
  let change = sign(bent) * (crease * (abs(bent) - GRIP * height) - (1.0 - crease) * slipped);
  if change * bent > 0.0 {
    newHinges[h].restAngle += change;
    turnAbout(c.xy, faces.y, change / PI);
  }
}
