// Puts a fence between each triangle of the cloth and every element of a collider that some move
// of this collision step could bring it to.
//
// One fence covers all the elements behind it. That keeps them few, and lets cloth slide over a
// tessellated surface, where a plane towards each edge ahead would stop it.

import package::gpu::dispatch::WORKGROUP;
import package::gpu::numeric::{HUGE, largest, lengthSquared, smallest};
import package::mesh::cloth::{isTriangle, positions, triangles, world};
import package::mesh::pose::{chordBetween, rotate, toLocal};
import package::colliders::closest::{awayFromTriangle, faceNormal, planeAcross, planeBetween};
import package::colliders::state::{colliderRoundoff, colliders, endPose, isBuried, placements, standoff};
import package::colliders::tree::{advanceWalk, walkNear};
import package::collision::search::SEARCH_MARGIN;
import package::collision::state::{Fence, control, fences, isDue, moves};

/** The phases keep a fence's corners between these shares of the standoff in front of it. */
const LEAST_THICKNESS = 0.3;
const MOST_THICKNESS = 0.5;
/** To cover one more element, a fence may give up this share of its separation or the standoff. */
const GIVE = 0.2;

/** A triangle of the cloth, as one collider sees it. */
struct Approach {
  corners: vec3u,
  collider: u32,
  /** In the collider's frame: where the corners are, and where they would like to end. */
  start: mat3x3f,
  hoped: mat3x3f,
  /** An element farther away than this cannot come within the standoff. */
  reach: f32,
  standoff: f32,
}

/** A plane in the collider's frame, with elements on or behind it. */
struct Cover {
  normal: vec3f,
  offset: f32,
  /** The most that `offset` may become. -HUGE for no plane. */
  most: f32,
}

fn approachOf(corners: vec3u, c: u32) -> Approach {
  let p = placements[c];
  var a = Approach(corners, c, mat3x3f(), mat3x3f(), 0.0, standoff(corners.x, c));
  let chord = chordBetween(p.pose.rotation, p.rotation);
  for (var k = 0u; k < 3u; k++) {
    let i = corners[k];
    a.start[k] = toLocal(p.pose, positions[i]);
    a.hoped[k] = toLocal(endPose(c), moves[i].candidate);
    // The collider has the island's drift too, so only the rest moves a corner in its frame.
    let shift = moves[i].radius + length(p.shift);
    a.reach = max(a.reach, shift + chord * (length(a.start[k]) + shift));
  }
  a.reach = SEARCH_MARGIN * (a.reach + colliders[c].radius) + a.standoff;
  return a;
}

/** The element's own plane lets cloth slide along it. Where that will not do, the closest points' is taken. */
fn coverOf(a: Approach, element: mat3x3f) -> Cover {
  var plane = planeAcross(faceNormal(element), a.start, element);
  let level = largest(plane.normal * element);
  let hoped = smallest(plane.normal * a.hoped) - level;
  let enough = colliders[a.collider].radius + MOST_THICKNESS * a.standoff;
  if min(plane.separation, hoped) < enough {
    let closest = planeBetween(a.start, element);
    let closestHoped = smallest(closest.normal * a.hoped) - largest(closest.normal * element);
    let worse = plane.separation < enough || hoped < closestHoped;
    let poor = worse && plane.separation < 0.95 * closest.separation;
    if poor || colliders[a.collider].radius > 0.0 {
      plane = closest;
    }
  }
  let offset = largest(plane.normal * element);
  return Cover(plane.normal, offset, offset + GIVE * clamp(plane.separation, 0.0, a.standoff));
}

/** Moves the cover forward to take in the element, if it may. */
fn takesIn(cover: ptr<function, Cover>, element: mat3x3f) -> bool {
  let level = largest((*cover).normal * element);
  if level > (*cover).most {
    return false;
  }
  (*cover).offset = max((*cover).offset, level);
  return true;
}

fn isOutOfReach(a: Approach, cover: Cover) -> bool {
  return smallest(cover.normal * a.start) - cover.offset > a.reach;
}

fn addFence(a: Approach, cover: Cover) {
  if cover.most == -HUGE || isOutOfReach(a, cover) {
    return;
  }
  let slot = atomicAdd(&control.fenceCount, 1u);
  if slot >= arrayLength(&fences) {
    return; // `commit` sees the count, and rejects the move.
  }
  let offset = cover.offset + colliders[a.collider].radius;
  let start = smallest(cover.normal * a.start) - offset;
  let margin = colliderRoundoff(a.collider);
  let least = select(HUGE, min(max(world.gapFloor, 2.0 * margin), start), start > margin);
  let end = endPose(a.collider);
  var atAnchors: vec3f;
  for (var k = 0u; k < 3u; k++) {
    atAnchors[k] = dot(cover.normal, toLocal(end, moves[a.corners[k]].anchor)) - offset;
  }
  fences[slot] = Fence(
    a.corners, a.collider, cover.normal, offset, rotate(end.rotation, cover.normal), least,
    atAnchors, clamp(start, LEAST_THICKNESS * a.standoff, MOST_THICKNESS * a.standoff), vec3f(), start,
  );
}

fn fenceOff(a: Approach) {
  // The element under the middle of the triangle tends to have the plane that covers the most.
  let middle = a.start * vec3f(1.0 / 3.0);
  var nearest = HUGE;
  var element: mat3x3f;
  var walk = walkNear(a.collider, a.start, a.reach);
  while advanceWalk(&walk) {
    let distance = lengthSquared(awayFromTriangle(middle, walk.element));
    if distance < nearest || nearest == HUGE {
      nearest = distance;
      element = walk.element;
      walk.reach = min(walk.reach, sqrt(distance));
    }
  }
  if nearest == HUGE {
    return;
  }

  var main = coverOf(a, element);
  var latest = Cover(vec3f(), 0.0, -HUGE);
  walk = walkNear(a.collider, a.start, a.reach);
  while advanceWalk(&walk) {
    if takesIn(&main, walk.element) || takesIn(&latest, walk.element) {
      continue;
    }
    let cover = coverOf(a, walk.element);
    if !isOutOfReach(a, cover) {
      addFence(a, latest);
      latest = cover;
    }
  }
  addFence(a, latest);
  addFence(a, main);
}

@compute @workgroup_size(WORKGROUP)
fn fence(@builtin(global_invocation_id) id: vec3u) {
  if !isTriangle(id.x) || !isDue(0u) {
    return;
  }
  let corners = triangles[id.x].corners;
  let near = control.islands[moves[corners.x].island].colliders;
  for (var c = 0u; c < world.colliderCount; c++) {
    let buried = isBuried(corners.x, c) && isBuried(corners.y, c) && isBuried(corners.z, c);
    if extractBits(near, c, 1u) != 0u && !buried {
      fenceOff(approachOf(corners, c));
    }
  }
}
