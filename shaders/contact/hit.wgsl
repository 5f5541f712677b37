// From a plane that the cloth may meet on a collider to the collider contact that the solver sees.

import package::geometry::numeric::HUGE;
import package::geometry::pose::{rotate, toLocal, toWorld};
import package::state::cloth::{fabricOf, motions, world};
import package::state::collider_contacts::{ColliderContact, normalStiffness};
import package::state::colliders::{colliders, poses};
import package::state::tuning::LIFTING_SPEED;
import package::safety::collider_guards::standoff;
import package::contact::drive::driven;
import package::contact::tuning::{CREEP, CREEP_OVER_SLIP, LEAST_COLLIDER_THICKNESS, PARTED, SAME_PLANE};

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

/** A plane on a collider, in the world, where it will be at the end of the time step. */
struct Touch {
  normal: vec3f,
  /** As in a `Hit`. */
  distance: f32,
  /** How far the surface moves there, and how far the cloth is in front of the plane if it stays. */
  carry: vec3f,
  height: f32,
  collider: u32,
  isSkin: bool,
}

fn noTouch() -> Touch {
  return Touch(vec3f(), HUGE, vec3f(), 0.0, 0u, false);
}

/** For a hit on a rigid collider, by the point at `weights`. */
fn touchOf(hit: Hit, corners: vec3u, weights: vec3f) -> Touch {
  if hit.distance == HUGE {
    return noTouch();
  }
  let c = hit.collider;
  let pose = poses[c];
  let intended = driven[c].intended;
  let point = mat3x3f(
    motions[corners.x].position, motions[corners.y].position, motions[corners.z].position,
  ) * weights;
  let foot = toLocal(pose, point) - hit.distance * hit.normal;
  let carry = toWorld(intended, rotate(colliders[c].spin, foot)) - toWorld(pose, foot);
  let height = dot(hit.normal, toLocal(intended, point)) - hit.offset;
  return Touch(rotate(intended.rotation, hit.normal), hit.distance, carry, height, c, false);
}

/** The collider contact of the point at `weights`, which is to rest at `share` of the standoff. */
fn contactOn(touch: Touch, corners: vec3u, weights: vec3f, share: f32, old: ColliderContact) -> ColliderContact {
  if touch.distance == HUGE {
    return ColliderContact();
  }
  let c = touch.collider;
  let forces = select(vec4f(), vec4f(old.frictionForce, old.push), dot(old.normal, touch.normal) > SAME_PLANE);
  let gap = standoff(corners.x, c);
  let slip = distance(world.timestep * motions[corners.x].velocity, touch.carry);
  let isClear = touch.distance >= LEAST_COLLIDER_THICKNESS * gap;
  let creep = min(CREEP * gap, select(HUGE, CREEP_OVER_SLIP * slip, isClear));
  // Its load presses it in by this much. Without that, its place of rest would sink by as much in every step.
  let pressedIn = max(forces.w, 0.0) / normalStiffness(corners, weights, forces.w);
  // Skin that has let go of cloth shows through it, so that cloth comes out at once.
  let out = select(-0.25 * touch.distance, LEAST_COLLIDER_THICKNESS * gap - touch.distance, touch.isSkin && touch.distance < 0.0);
  let lift = max(creep + pressedIn, min(out, LIFTING_SPEED * world.timestep));
  let rest = min(share * gap, touch.distance + lift);
  let friction = sqrt(fabricOf(corners.x).friction * colliders[c].friction);
  let room = touch.height - rest;
  // A contact that pushed holds on for the next solve, so a plane that has drawn back would pull the cloth after it.
  let kept = select(forces, vec4f(), room + world.timestep * dot(touch.normal, motions[corners.x].velocity) > PARTED * gap);
  return ColliderContact(touch.normal, room, touch.carry, friction, weights, 0.0, kept.xyz, kept.w);
}
