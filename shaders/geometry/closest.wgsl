// Closest points and separating planes. A triangle may have collapsed to a segment or a point.

import package::geometry::numeric::{HUGE, TINY, direction, largest, lengthSquared, smallest};
import package::geometry::separation::{Plane, awayFromSegment};
import package::geometry::swept::{Shapes, sweptPlane};

/** Zero for a collapsed triangle. */
fn faceNormal(t: mat3x3f) -> vec3f {
  return direction(cross(direction(t[1] - t[0]), direction(t[2] - t[0])));
}

/** The weights of the corners at the shadow of `point`. One is not positive if that is outside. */
fn shadowWeights(point: vec3f, t: mat3x3f, normal: vec3f) -> vec3f {
  let areas = vec3f(
    dot(cross(t[2] - t[1], point - t[1]), normal),
    dot(cross(t[0] - t[2], point - t[2]), normal),
    dot(cross(t[1] - t[0], point - t[0]), normal),
  );
  return areas / max(areas.x + areas.y + areas.z, TINY);
}

/** From the nearest point of the triangle to `point`. */
fn awayFromTriangle(point: vec3f, t: mat3x3f) -> vec3f {
  let normal = faceNormal(t);
  if smallest(shadowWeights(point, t, normal)) > 0.0 {
    return normal * dot(normal, point - t[0]);
  }
  var best = vec3f(1e15);
  for (var k = 0u; k < 3u; k++) {
    let away = awayFromSegment(point, t[k], t[(k + 1u) % 3u]);
    best = select(best, away, lengthSquared(away) < lengthSquared(best));
  }
  return best;
}

/** The weights of the corners at the nearest point of the triangle to `point`. */
fn nearestWeights(point: vec3f, t: mat3x3f) -> vec3f {
  let shadow = shadowWeights(point, t, faceNormal(t));
  let sides = mat3x3f(t[1] - t[0], t[2] - t[1], t[0] - t[2]);
  let along = vec3f(dot(point - t[0], sides[0]), dot(point - t[1], sides[1]), dot(point - t[2], sides[2]));
  let s = saturate(along / max(vec3f(lengthSquared(sides[0]), lengthSquared(sides[1]), lengthSquared(sides[2])), vec3f(TINY)));
  let on = mat3x3f(vec3f(1.0 - s.x, s.x, 0), vec3f(0, 1.0 - s.y, s.y), vec3f(s.z, 0, 1.0 - s.z));
  let d = vec3f(lengthSquared(point - t * on[0]), lengthSquared(point - t * on[1]), lengthSquared(point - t * on[2]));
  return select(select(select(on[0], on[1], d.y < d.x), on[2], d.z < min(d.x, d.y)), shadow, smallest(shadow) > 0.0);
}

/** How far along the segment ab its nearest point to the segment cd is, from 0 to 1. */
fn nearestAlong(a: vec3f, b: vec3f, c: vec3f, d: vec3f) -> f32 {
  let first = b - a;
  let second = d - c;
  let across = cross(first, second);
  let s = saturate(dot(cross(c - a, second), across) / max(lengthSquared(across), TINY));
  let t = saturate(dot(a + s * first - c, second) / max(lengthSquared(second), TINY));
  return saturate(dot(c + t * second - a, first) / max(lengthSquared(first), TINY));
}

/** The plane across `axis`, facing whichever way puts `front` farther in front of `back`. */
fn planeAcross(axis: vec3f, front: mat3x3f, back: mat3x3f) -> Plane {
  let normal = direction(axis);
  let a = normal * front;
  let b = normal * back;
  let ahead = smallest(a) - largest(b);
  let behind = smallest(b) - largest(a);
  return Plane(select(normal, -normal, behind > ahead), max(ahead, behind));
}

/**
 * The normal of a plane between a triangle and an element with a `radius`. The element's own plane lets the triangle slide
 * along it. Where that leaves less than `room` at `start` or at `hoped`, another may do better.
 */
fn slidingNormal(start: mat3x3f, hoped: mat3x3f, element: mat3x3f, radius: f32, room: f32) -> vec3f {
  let own = planeAcross(faceNormal(element), start, element);
  let ownRoom = vec2f(own.separation, smallest(own.normal * hoped) - largest(own.normal * element)) - radius;
  if all(ownRoom >= vec2f(room)) {
    return own.normal;
  }
  let before = Shapes(start, element);
  let swept = sweptPlane(before, Shapes(hoped, element), radius, start[0] - element[0], HUGE);
  if swept.separation >= room {
    return swept.normal;
  }
  // The hoped move runs into the element or grazes it. The plane has to leave room at the start, and contact will do the rest.
  let closest = sweptPlane(before, before, radius, start[0] - element[0], HUGE);
  if swept.separation >= 0.5 * min(room, closest.separation) && swept.separation > min(ownRoom.x, ownRoom.y) {
    return swept.normal;
  }
  let closestHoped = smallest(closest.normal * hoped) - largest(closest.normal * element) - radius;
  let isPoor = (ownRoom.x < room || ownRoom.y < closestHoped) && ownRoom.x < 0.95 * closest.separation;
  return select(own.normal, closest.normal, isPoor || radius > 0.0);
}
