// Puts a plane between each triangle of the cloth and every element of a collider that some move of
// this collision step could bring it to. One plane guards against all the elements behind it.

import package::geometry::closest::slidingNormal;
import package::geometry::numeric::{HUGE, largest, smallest};
import package::geometry::pose::{Pose, chordBetween, rotatedExtent, toLocal, toWorld, turnPartly};
import package::gpu::dispatch::WORKGROUP;
import package::state::cloth::{isTriangle, positions, triangles, world};
import package::state::collider_tree::{advanceWalk, nearestElement, walkNear};
import package::state::colliders::{colliders, isBuried, poses, restingGap};
import package::state::proposal::{ColliderMove, ISLANDS, candidates, plan};
import package::state::tuning::{COLLIDER_GUARD_GIVE, MOST_COLLIDER_THICKNESS};
import package::safety::margins::{FARTHEST, LENGTH_MARGIN, SEARCH_MARGIN, isFinite, roundoff, within};
import package::safety::storage::{ColliderGuard, ColliderPath, colliderGuards, demand, paths, proof};

/** The absolute margin for anything near collider `c`, in its own frame or the world's. */
fn colliderRoundoff(c: u32, end: vec3f) -> f32 {
  return roundoff(max(abs(poses[c].position), abs(end)) + colliders[c].size);
}

/** How far from collider `c` the cloth rests at vertex `i`. */
fn standoff(i: u32, c: u32) -> f32 {
  return max(restingGap(i), 12.0 * colliderRoundoff(c, vec3f()));
}

/** Where collider `c` ends, if it makes its island's drift and the share `kept` of its own move. */
fn endPose(c: u32, drift: vec3f, own: ColliderMove, kept: f32) -> Pose {
  return Pose(turnPartly(poses[c].rotation, own.rotation, kept), poses[c].position + drift + kept * own.shift);
}

fn openCollider(c: u32) {
  let island = plan.members[world.partCount + c].island % ISLANDS;
  let drift = within(plan.members[island].drift, FARTHEST);
  let q = plan.colliders[c].rotation;
  let isUnit = isFinite(q.xyz + q.w) && abs(dot(q, q) - 1.0) < 2e-6;
  let own = ColliderMove(select(poses[c].rotation, q, isUnit), within(plan.colliders[c].shift, FARTHEST), 1.0);
  let end = endPose(c, drift, own, 1.0);
  let swing = colliders[c].size * chordBetween(poses[c].rotation, own.rotation) + 4.0 * colliderRoundoff(c, end.position);
  let half = rotatedExtent(poses[c].rotation, 0.5 * (colliders[c].high - colliders[c].low)) + swing;
  let centre = toWorld(poses[c], 0.5 * (colliders[c].low + colliders[c].high));
  let low = centre - half + min(vec3f(), min(drift, drift + own.shift));
  let high = centre + half + max(vec3f(), max(drift, drift + own.shift));
  let isStill = all(drift == vec3f()) && all(own.shift == vec3f()) && all(own.rotation == poses[c].rotation);
  proof.colliders[c] = ColliderPath(own, end, low, island, high, u32(isStill));
}

/** A triangle in a collider's frame: where it is, where it would like to end, and how far it can get. */
struct Approach {
  corners: vec3u,
  collider: u32,
  start: mat3x3f,
  hoped: mat3x3f,
  reach: f32,
}

/** A plane with elements on or behind it. It may move forward to `most`, which is −HUGE for no plane. */
struct Cover {
  normal: vec3f,
  offset: f32,
  most: f32,
}

/** Any normal is safe, since the offset is measured along it. */
fn coverOf(a: Approach, element: mat3x3f) -> Cover {
  let gap = standoff(a.corners.x, a.collider);
  let radius = colliders[a.collider].radius;
  let normal = within(slidingNormal(a.start, a.hoped, element, radius, MOST_COLLIDER_THICKNESS * gap), LENGTH_MARGIN);
  let offset = largest(normal * element);
  return Cover(normal, offset, offset + COLLIDER_GUARD_GIVE * clamp(smallest(normal * a.start) - offset, 0.0, gap));
}

fn takesIn(cover: ptr<function, Cover>, element: mat3x3f) -> bool {
  let level = largest((*cover).normal * element);
  (*cover).offset = select((*cover).offset, max((*cover).offset, level), level <= (*cover).most);
  return level <= (*cover).most;
}

fn isInReach(a: Approach, cover: Cover) -> bool {
  return cover.most != -HUGE && smallest(cover.normal * a.start) - cover.offset <= a.reach;
}

fn addColliderGuard(a: Approach, cover: Cover) {
  if isInReach(a, cover) {
    let slot = atomicAdd(&proof.colliderGuardCount, 1u);
    let offset = cover.offset + colliders[a.collider].radius * max(length(cover.normal), 1.0);
    if demand(slot < arrayLength(&colliderGuards)) {
      colliderGuards[slot] = ColliderGuard(a.corners, a.collider, cover.normal, offset);
    }
  }
}

/** The element under the middle of the triangle tends to have the plane that covers the most. */
fn coverElements(a: Approach) {
  var walk = walkNear(a.collider, a.start, a.reach);
  var main = Cover(vec3f(), 0.0, -HUGE);
  var latest = main;
  var nearest = walk;
  if !nearestElement(&nearest, a.start * vec3f(1.0 / 3.0)) {
    return;
  }
  main = coverOf(a, nearest.element);
  while advanceWalk(&walk) {
    if !takesIn(&main, walk.element) && !takesIn(&latest, walk.element) {
      let cover = coverOf(a, walk.element);
      if isInReach(a, cover) {
        addColliderGuard(a, latest);
        latest = cover;
      }
    }
  }
  addColliderGuard(a, latest);
  addColliderGuard(a, main);
}

fn guardTriangle(corners: vec3u, c: u32) {
  let path = proof.colliders[c];
  let island = paths[corners.x].island;
  let drift = proof.islands[island].drift;
  let chord = chordBetween(poses[c].rotation, path.offered.rotation);
  let p = mat3x3f(positions[corners.x], positions[corners.y], positions[corners.z]);
  let radius = max(paths[corners.x].radius, max(paths[corners.y].radius, paths[corners.z].radius));
  let padding = SEARCH_MARGIN * radius + standoff(corners.x, c);
  let low = min(p[0], min(p[1], p[2])) + min(drift, vec3f()) - padding;
  let high = max(p[0], max(p[1], p[2])) + max(drift, vec3f()) + padding;
  // One that moves has to be on the triangle's island, so that both take the same fraction of their moves.
  if any(low > path.high) || any(high < path.low) || !demand(path.island == island || path.isStill != 0u) {
    return;
  }
  var a = Approach(corners, c, mat3x3f(), mat3x3f(), 0.0);
  for (var k = 0u; k < 3u; k++) {
    a.start[k] = toLocal(poses[c], p[k]);
    a.hoped[k] = toLocal(path.end, candidates[corners[k]].point);
    let shift = paths[corners[k]].radius + length(path.offered.shift) + select(length(drift), 0.0, path.island == island);
    a.reach = max(a.reach, shift + chord * (length(a.start[k]) + shift));
  }
  a.reach = SEARCH_MARGIN * (a.reach + colliders[c].radius) + standoff(corners.x, c);
  coverElements(a);
}

@compute @workgroup_size(WORKGROUP)
fn guardColliders(@builtin(global_invocation_id) id: vec3u) {
  for (var c = 0u; c < world.colliderCount && isTriangle(id.x) && proof.isOpen != 0u; c++) {
    let corners = triangles[id.x].corners;
    if !(isBuried(corners.x, c) && isBuried(corners.y, c) && isBuried(corners.z, c)) {
      guardTriangle(corners, c);
    }
  }
}
