// Puts a plane between each triangle of the cloth and every element of a collider that some move of
// this collision step could bring it to. One plane guards against all the elements behind it.

import package::geometry::closest::slidingNormal;
import package::geometry::numeric::{HUGE, highOf, largest, lowOf, smallest};
import package::geometry::pose::{Pose, chordBetween, rotatedExtent, toLocal, toWorld};
import package::gpu::dispatch::WORKGROUP;
import package::state::cloth::{isTriangle, positionOf, triangles, world};
import package::state::collider_tree::{advanceWalk, nearestElement, walkNear};
import package::state::colliders::{colliders, isBuried, poses, restingGap};
import package::state::proposal::{ISLANDS, candidates, plan};
import package::state::tuning::{COLLIDER_GUARD_GIVE, MOST_COLLIDER_THICKNESS};
import package::safety::margins::{LENGTH_MARGIN, SEARCH_MARGIN, isFinite, pointOr, roundoff, within};
import package::safety::storage::{ColliderGuard, ColliderPath, colliderGuards, demand, paths, proof};

/** The absolute margin for anything near collider `c`, in its own frame or the world's. */
fn colliderRoundoff(c: u32, end: vec3f) -> f32 {
  return roundoff(max(abs(poses[c].position), abs(end)) + colliders[c].size);
}

/** How far from collider `c` the cloth rests at vertex `i`. */
fn standoff(i: u32, c: u32) -> f32 {
  return max(restingGap(i), 12.0 * colliderRoundoff(c, vec3f()));
}

/**
 * Seen from a collider that turns, a straight move is curved. At fraction f it is within f (1 − f) times this of the line
 * between its ends, if it starts `arm` from the axis and goes `shift` across it.
 */
fn bulgeOf(spin: f32, arm: f32, shift: f32) -> f32 {
  return spin * (0.5 * spin * (arm + shift) + shift);
}

fn poseOr(pose: Pose, instead: Pose) -> Pose {
  let q = pose.rotation;
  let isUnit = isFinite(q.xyz + q.w) && abs(dot(q, q) - 1.0) < 2e-6;
  return Pose(select(instead.rotation, q, isUnit), pointOr(pose.position, instead.position));
}

fn openCollider(c: u32) {
  let pose = poses[c];
  let anchor = poseOr(plan.colliders[c].anchor, pose);
  let goal = poseOr(plan.colliders[c].goal, anchor);
  let chord = chordBetween(pose.rotation, anchor.rotation) + chordBetween(anchor.rotation, goal.rotation);
  let swing = colliders[c].size * chord + 4.0 * colliderRoundoff(c, max(abs(anchor.position), abs(goal.position)));
  let half = rotatedExtent(pose.rotation, 0.5 * (colliders[c].high - colliders[c].low)) + swing;
  let centre = toWorld(pose, 0.5 * (colliders[c].low + colliders[c].high));
  let low = centre - half + min(vec3f(), min(anchor.position, goal.position) - pose.position);
  let high = centre + half + max(vec3f(), max(anchor.position, goal.position) - pose.position);
  let isStill = chord == 0.0 && all((anchor.position == pose.position) & (goal.position == pose.position));
  proof.colliders[c] = ColliderPath(anchor, goal, pose, low, plan.members[world.partCount + c].island % ISLANDS, high, u32(isStill));
}

/** A triangle in a collider's frame: where it is, where the anchors take it, and where it would like to end. */
struct Approach {
  corners: vec3u,
  collider: u32,
  start: mat3x3f,
  anchored: mat3x3f,
  hoped: mat3x3f,
  /** How far any move of this collision step can stray from the way to the anchors. */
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
  return cover.most != -HUGE && smallest(min(cover.normal * a.start, cover.normal * a.anchored)) - cover.offset <= a.reach;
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
  walk.low = min(walk.low, lowOf(a.anchored));
  walk.high = max(walk.high, highOf(a.anchored));
  var main = Cover(vec3f(), 0.0, -HUGE);
  var latest = main;
  var nearest = walk;
  if !nearestElement(&nearest, (a.start + a.anchored) * vec3f(1.0 / 6.0)) {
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
  let p = mat3x3f(positionOf(corners.x), positionOf(corners.y), positionOf(corners.z));
  let anchors = mat3x3f(paths[corners.x].anchor, paths[corners.y].anchor, paths[corners.z].anchor);
  let radius = max(paths[corners.x].radius, max(paths[corners.y].radius, paths[corners.z].radius));
  let padding = SEARCH_MARGIN * radius + standoff(corners.x, c);
  let isApart = any(min(lowOf(p), lowOf(anchors)) - padding > path.high) || any(max(highOf(p), highOf(anchors)) + padding < path.low);
  // One that moves has to be on the triangle's island, so that both take the same fraction of their moves.
  if isApart || !demand(path.island == paths[corners.x].island || path.isStill != 0u) {
    return;
  }
  let chord = chordBetween(path.anchor.rotation, path.goal.rotation);
  let spin = 2.0 * (chordBetween(poses[c].rotation, path.anchor.rotation) + chord); // At least that of any end.
  let stray = radius + distance(path.goal.position, path.anchor.position);
  var a = Approach(corners, c, mat3x3f(), mat3x3f(), mat3x3f(), 0.0);
  for (var k = 0u; k < 3u; k++) {
    a.start[k] = toLocal(poses[c], p[k]);
    a.anchored[k] = toLocal(path.anchor, anchors[k]);
    a.hoped[k] = toLocal(path.goal, candidates[corners[k]].point);
    let shift = distance(anchors[k] - path.anchor.position, p[k] - poses[c].position) + stray;
    a.reach = max(a.reach, stray + chord * (length(a.anchored[k]) + stray) + 0.25 * bulgeOf(spin, length(a.start[k]), shift));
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
