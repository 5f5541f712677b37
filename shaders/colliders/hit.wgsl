// From a plane that the cloth may meet on a collider to the support that the solver sees.

import package::gpu::numeric::HUGE;
import package::mesh::cloth::{LIFTING_SPEED, fabricOf, motions, world};
import package::mesh::pose::{rotate, toLocal, toWorld};
import package::mesh::supports::Support;
import package::colliders::state::{colliders, placements, standoff};

/** Cloth that is too near is pushed out by this many standoffs in a time step, and is not thrown. */
const CREEP = 0.1;
/** A support keeps its forces if the cosine between its old and new normals is above this. */
const SAME_PLANE = 0.7;

/** A plane on a collider, in the collider's frame. */
struct Hit {
  normal: vec3f,
  /** From the cloth to the surface, negative inside. HUGE for no hit. */
  distance: f32,
  /** normal·x on the plane. */
  offset: f32,
  collider: u32,
}

fn noHit() -> Hit {
  return Hit(vec3f(), HUGE, 0.0, 0u);
}

fn hitAlong(c: u32, point: vec3f, normal: vec3f, distance: f32) -> Hit {
  let fromSurface = distance - colliders[c].radius;
  return Hit(normal, fromSurface, dot(normal, point) - fromSurface, c);
}

/** The support of the point at `weights`, which is to rest at `share` of the standoff. */
fn supportOn(hit: Hit, corners: vec3u, weights: vec3f, share: f32, old: Support) -> Support {
  if hit.distance == HUGE {
    return Support();
  }
  let c = hit.collider;
  let pose = placements[c].pose;
  let intended = placements[c].intended;
  let point = mat3x3f(
    motions[corners.x].position, motions[corners.y].position, motions[corners.z].position,
  ) * weights;
  let normal = rotate(intended.rotation, hit.normal);
  let forces = select(vec4f(), vec4f(old.grip, old.push), dot(old.normal, normal) > SAME_PLANE);

  let gap = standoff(corners.x, c);
  let lift = max(CREEP * gap, min(-0.25 * hit.distance, LIFTING_SPEED * world.timestep));
  let rest = min(share * gap, hit.distance + lift);
  let room = dot(hit.normal, toLocal(intended, point)) - hit.offset - rest;

  let foot = toLocal(pose, point) - hit.distance * hit.normal;
  let carry = toWorld(intended, rotate(colliders[c].spin, foot)) - toWorld(pose, foot);
  let friction = sqrt(fabricOf(corners.x).friction * colliders[c].friction);
  return Support(normal, room, carry, friction, weights, 0.0, forces.xyz, forces.w);
}
