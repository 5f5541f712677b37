// Finds the collider contacts of edges and faces, where a ridge or a point passes between the vertices.

import package::geometry::closest::{faceNormal, nearestAlong, planeAcross, shadowWeights};
import package::geometry::numeric::{direction, largest, smallest};
import package::geometry::pose::toLocal;
import package::geometry::separation::awayFromSegment;
import package::gpu::dispatch::WORKGROUP;
import package::state::cloth::{isTriangle, maxDisplacementOf, positionOf, triangles, vertices, world};
import package::state::collider_contacts::{ColliderContact, FACE_SLOT, SLOTS_PER_TRIANGLE, SLOTS_PER_VERTEX};
import package::state::collider_contacts::{colliderContacts, firstSlotOfTriangle};
import package::state::collider_tree::{advanceWalk, walkNear};
import package::state::colliders::{colliders, poses};
import package::contact::hit::{Hit, Touch, contactOn, hitAlong, noHit, touchOf};
import package::contact::tuning::{BETWEEN_VERTICES, FARTHEST_RIDGE};

var<private> hits: array<Hit, SLOTS_PER_TRIANGLE>;
var<private> hitWeights: array<vec3f, SLOTS_PER_TRIANGLE>;
/** A slot takes only what is nearer than this, and so nearer than the vertices around it. */
var<private> limits: vec4f;

fn offer(slot: u32, hit: Hit, weights: vec3f) {
  if abs(hit.distance) < limits[slot] {
    limits[slot] = abs(hit.distance);
    hits[slot] = hit;
    hitWeights[slot] = weights;
  }
}

/**
 * `away` leads from the element to the point at `weights`. Buried cloth may be on the wrong side,
 * so it takes the direction `across` both features that the element's `face` calls outwards.
 */
fn offerPoint(slot: u32, c: u32, point: vec3f, weights: vec3f, away: vec3f, across: vec3f, face: vec3f) {
  if all(face == vec3f()) {
    offer(slot, hitAlong(c, point, direction(away), length(away)), weights);
    return;
  }
  let normal = direction(across) * sign(dot(across, face));
  let height = dot(normal, away);
  if dot(normal, face) > 0.1 && length(away) < abs(height) + world.gapFloor {
    offer(slot, hitAlong(c, point, normal, height), weights);
  }
}

fn offerElement(c: u32, cloth: mat3x3f, element: mat3x3f, buried: bool) {
  let normal = faceNormal(cloth);
  let face = select(vec3f(), faceNormal(element), buried);
  for (var m = 0u; m < 3u; m++) {
    let start = element[m];
    let end = element[(m + 1u) % 3u];
    for (var k = 0u; k < 3u; k++) {
      let next = (k + 1u) % 3u;
      var weights = vec3f();
      weights[next] = nearestAlong(cloth[k], cloth[next], start, end);
      weights[k] = 1.0 - weights[next];
      let point = cloth * weights;
      let across = cross(cloth[next] - cloth[k], end - start);
      offerPoint(k, c, point, weights, awayFromSegment(point, start, end), across, face);
    }
    let weights = shadowWeights(start, cloth, normal);
    if smallest(weights) > 0.0 {
      offerPoint(FACE_SLOT, c, cloth * weights, weights, normal * dot(normal, cloth[0] - start), normal, face);
    }
  }
}

/** Fills `hits` for a triangle, from the rigid colliders. */
fn findRigidHits(corners: vec3u) {
  let first = SLOTS_PER_VERTEX * corners;
  let clear = vec3f(colliderContacts[first.x].clearance, colliderContacts[first.y].clearance, colliderContacts[first.z].clearance);
  let buried = vertices[corners.x].buried & vertices[corners.y].buried & vertices[corners.z].buried;
  limits = vec4f(FARTHEST_RIDGE * maxDisplacementOf(corners.x));
  if buried == 0u {
    limits = min(limits, 0.98 * vec4f(min(clear, clear.yzx), smallest(clear)));
  }
  hits = array(noHit(), noHit(), noHit(), noHit());

  for (var c = 0u; c < world.colliderCount; c++) {
    let pose = poses[c];
    let cloth = mat3x3f(
      toLocal(pose, positionOf(corners.x)), toLocal(pose, positionOf(corners.y)), toLocal(pose, positionOf(corners.z)),
    );
    var walk = walkNear(c, cloth, max(largest(limits.xyz), limits.w) + colliders[c].radius);
    while advanceWalk(&walk) {
      if planeAcross(faceNormal(walk.element), cloth, walk.element).separation < walk.reach {
        offerElement(c, cloth, walk.element, extractBits(buried, c, 1u) != 0u);
      }
    }
  }
  // A point under the face counts only where it is what the triangle would touch first.
  if buried == 0u && limits[FACE_SLOT] > smallest(limits.xyz) {
    hits[FACE_SLOT] = noHit();
  }
}

fn hitTouch(slot: u32, corners: vec3u) -> Touch {
  return touchOf(hits[slot], corners, hitWeights[slot]);
}

/** Makes the contacts of triangle `t`, at the `hitWeights`. */
fn storeHits(t: u32, found: array<Touch, SLOTS_PER_TRIANGLE>) {
  for (var n = 0u; n < SLOTS_PER_TRIANGLE; n++) {
    let slot = firstSlotOfTriangle(t) + n;
    colliderContacts[slot] = contactOn(found[n], triangles[t].corners, hitWeights[n], BETWEEN_VERTICES, colliderContacts[slot]);
  }
}

fn clearTriangle(t: u32) {
  for (var n = 0u; n < SLOTS_PER_TRIANGLE && t < world.triangleCount; n++) {
    colliderContacts[firstSlotOfTriangle(t) + n] = ColliderContact();
  }
}

@compute @workgroup_size(WORKGROUP)
fn findUnderTriangles(@builtin(global_invocation_id) id: vec3u) {
  if isTriangle(id.x) {
    let c = triangles[id.x].corners;
    findRigidHits(c);
    storeHits(id.x, array(hitTouch(0u, c), hitTouch(1u, c), hitTouch(2u, c), hitTouch(FACE_SLOT, c)));
  } else {
    clearTriangle(id.x);
  }
}
