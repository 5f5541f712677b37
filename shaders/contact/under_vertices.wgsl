// Finds the collider contacts of the vertices: the planes that they rest on, or will meet in this time step.

import package::geometry::closest::{awayFromTriangle, faceNormal};
import package::geometry::numeric::{HUGE, TINY, capped, direction};
import package::geometry::pose::toLocal;
import package::gpu::dispatch::WORKGROUP;
import package::state::cloth::{isVertex, maxDisplacementOf, motions, positionOf, world};
import package::state::collider_contacts::{ColliderContact, SLOTS_PER_VERTEX, colliderContacts};
import package::state::collider_tree::{advanceWalk, walkNear};
import package::state::colliders::{colliders, isBuried, poses};
import package::safety::collider_guards::standoff;
import package::contact::drive::driven;
import package::contact::hit::{Hit, Touch, contactOn, hitAlong, noHit, touchOf};
import package::contact::tuning::{FARTHEST_LOOK, HOPS, SAME_PLANE};

/** The nearest surface within `reach`, leaving out what is behind the plane of `beyond`. */
fn nearestHit(c: u32, point: vec3f, reach: f32, buried: bool, beyond: Hit) -> Hit {
  var best = noHit();
  var walk = walkNear(c, mat3x3f(point, point, point), reach + colliders[c].radius);
  var least = walk.reach;
  while advanceWalk(&walk) {
    let away = awayFromTriangle(point, walk.element);
    let face = faceNormal(walk.element);
    let facing = dot(direction(away), face);
    // Of the faces that share the nearest point, the one seen most squarely tells in from out.
    let score = length(away) * (1.0 - 1e-3 * abs(facing));
    let hidden = beyond.distance < HUGE && dot(beyond.normal, point - away) <= beyond.offset;
    if score >= least || hidden {
      continue;
    }
    least = score;
    walk.reach = 1.01 * score;
    let side = select(1.0, -1.0, buried && facing < 0.0);
    let touching = buried && length(away) < world.gapFloor;
    let outwards = select(face, vec3f(0, 1, 0), all(face == vec3f()));
    best = hitAlong(c, point, select(side * direction(away), outwards, touching), side * length(away));
  }
  return best;
}

/** Follows the path of vertex `i` to the plane that it will meet first on collider `c`. */
fn hitOnPath(i: u32, c: u32, clearance: ptr<function, f32>, second: ptr<function, Hit>) -> Hit {
  let h = world.timestep;
  let start = toLocal(poses[c], positionOf(i));
  let coasted = positionOf(i) + h * (motions[i].velocity + h * world.gravity);
  let path = capped(toLocal(driven[c].intended, coasted) - start, FARTHEST_LOOK * maxDisplacementOf(i));
  let near = 2.0 * standoff(i, c);
  let buried = isBuried(i, c);
  var first = noHit();
  var beyond = noHit();
  var time = 0.0;
  for (var hop = 0u; hop <= HOPS; hop++) {
    let reach = near + (1.0 - time) * length(path) + select(0.0, colliders[c].burial, buried);
    var hit = nearestHit(c, start + time * path, reach, buried, beyond);
    let gap = hit.distance;
    if hop == 0u {
      *clearance = min(*clearance, min(gap, reach));
    }
    if gap == HUGE {
      break;
    }
    hit.distance = dot(hit.normal, start) - hit.offset;
    if beyond.distance < HUGE {
      *second = hit;
      break;
    }
    first = hit;
    if gap <= near {
      if buried || colliders[c].radius > 0.0 {
        break;
      }
      // In a crease, the other side rises above this plane.
      beyond = hit;
      beyond.offset += 0.125 * near;
      continue;
    }
    time += (gap - 0.5 * near) / max(-dot(hit.normal, path), TINY);
    if time > 1.0 {
      break;
    }
  }
  return first;
}

/** The two nearest planes that vertex `i` will meet on rigid colliders. It also lowers the `clearance`. */
fn rigidTouches(i: u32, clearance: ptr<function, f32>) -> array<Touch, 2> {
  var nearest = array(noHit(), noHit());
  for (var c = 0u; c < world.colliderCount; c++) {
    var second = noHit();
    if colliders[c].give > 0.0 {
      continue;
    }
    let first = hitOnPath(i, c, clearance, &second);
    for (var n = 0u; n < 2u; n++) {
      var hit = first;
      if n == 1u {
        hit = second;
      }
      if hit.distance < nearest[0].distance {
        nearest = array(hit, nearest[0]);
      } else if hit.distance < nearest[1].distance {
        nearest[1] = hit;
      }
    }
  }
  return array(touchOf(nearest[0], vec3u(i), vec3f(1, 0, 0)), touchOf(nearest[1], vec3u(i), vec3f(1, 0, 0)));
}

/** Each takes over the forces of the old contact that is most like it. */
fn storeTouches(i: u32, found: array<Touch, 2>, clearance: f32) {
  let slot = SLOTS_PER_VERTEX * i;
  var old = array(colliderContacts[slot], colliderContacts[slot + 1u]);
  for (var n = 0u; n < SLOTS_PER_VERTEX; n++) {
    let normal = found[n].normal;
    let same = u32(dot(old[1].normal, normal) > dot(old[0].normal, normal));
    colliderContacts[slot + n] = contactOn(found[n], vec3u(i), vec3f(1, 0, 0), 1.0, old[same]);
    if dot(old[same].normal, normal) > SAME_PLANE {
      old[same] = ColliderContact();
    }
  }
  colliderContacts[slot].clearance = clearance;
}

fn clearVertex(i: u32) {
  for (var n = 0u; n < SLOTS_PER_VERTEX && i < world.vertexCount; n++) {
    colliderContacts[SLOTS_PER_VERTEX * i + n] = ColliderContact();
  }
}

@compute @workgroup_size(WORKGROUP)
fn findUnderVertices(@builtin(global_invocation_id) id: vec3u) {
  if isVertex(id.x) {
    var clearance = HUGE;
    let found = rigidTouches(id.x, &clearance);
    storeTouches(id.x, found, clearance);
  } else {
    clearVertex(id.x);
  }
}
