// Draws the seams of a piece together.

import package::geometry::numeric::{IDENTITY, capped, direction, largest, outer};
import package::gpu::dispatch::WORKGROUP;
import package::state::cloth::{fabricOf, motions, vertices, world};
import package::dynamics::matrix::addTie;
import package::dynamics::state::vectors;
import package::dynamics::surroundings::inertiaOf;
import package::dynamics::tuning::{GUIDED_BEYOND, SEWING_SPEED, STITCH_DRIFT, STITCH_RADIUS, STITCH_STIFFNESS};

/** What may keep a vertex from slipping down. */
const MEETS_AT_PLACE = 1u;
const KEEPS_HEIGHT = 2u;

/** One for each loaded vertex. */
struct Stitch {
  place: vec3f,
  guide: u32,
  /** The next in the cycle of the vertices that are to become one with it. */
  next: u32,
}

@group(0) @binding(111) var<storage, read> stitches: array<Stitch>;

/** Where a stitched vertex aims to get in this time step. It is never far, so a seam that is held up pulls no harder. */
fn aimOf(i: u32) -> vec3f {
  var offsets = vec3f();
  var velocities = motions[i].velocity;
  var count = 1.0;
  for (var k = stitches[i].next; k != i; k = stitches[k].next) {
    offsets += motions[k].position - motions[i].position;
    velocities += motions[k].velocity;
    count += 1.0;
  }
  let stride = SEWING_SPEED * world.timestep;
  let edges = length(offsets) / count / vertices[i].medianEdge;
  let closing = clamp((edges - STITCH_RADIUS) * vertices[i].medianEdge, 0.0, stride) * direction(offsets);
  let guided = f32(stitches[i].guide == MEETS_AT_PLACE) * smoothstep(GUIDED_BEYOND.x, GUIDED_BEYOND.y, edges);
  return mix(closing + STITCH_DRIFT * world.timestep * velocities / count, capped(stitches[i].place - motions[i].position, stride), guided);
}

@compute @workgroup_size(WORKGROUP)
fn addStitches(@builtin(global_invocation_id) id: vec3u) {
  let i = id.x;
  if i >= world.loadedVertices {
    return;
  }
  let stiffness = dot(STITCH_STIFFNESS, vec2f(largest(fabricOf(i).stretchStiffness), inertiaOf(i)));
  if stitches[i].next != i {
    vectors[i].residual += stiffness * (aimOf(i) - motions[i].displacement);
    addTie(i, stiffness * IDENTITY);
  }
  if stitches[i].guide == KEEPS_HEIGHT {
    let vertical = stiffness * outer(direction(world.gravity), direction(world.gravity));
    let back = capped(vertical * (vertices[i].rest - motions[i].position), stiffness * SEWING_SPEED * world.timestep);
    vectors[i].residual += back - vertical * motions[i].displacement;
    addTie(i, vertical);
  }
}
