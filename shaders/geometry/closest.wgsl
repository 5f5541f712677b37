// Closest points and separating planes. A triangle may have collapsed to a segment or a point.

import package::geometry::numeric::{HUGE, TINY, direction, largest, lengthSquared, smallest};
import package::geometry::separation::{Plane, awayFromSegment};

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

/** The direction between the closest points of two triangles. It tries each kind of feature. */
fn planeBetween(front: mat3x3f, back: mat3x3f) -> Plane {
  var best = Plane(vec3f(), -HUGE);
  for (var n = 0u; n < 29u; n++) {
    let a = front[n % 3u];
    let b = front[(n + 1u) % 3u];
    let c = back[n / 3u % 3u];
    let d = back[(n / 3u + 1u) % 3u];
    var axis: vec3f;
    if n < 9u {
      axis = awayFromSegment(a, c, d);
    } else if n < 18u {
      axis = awayFromSegment(c, a, b);
    } else if n < 27u {
      axis = cross(direction(b - a), direction(d - c));
    } else {
      axis = select(faceNormal(front), faceNormal(back), n == 28u);
    }
    let plane = planeAcross(axis, front, back);
    if plane.separation > best.separation {
      best = plane;
    }
  }
  return best;
}

/**
 * The normal of a plane between a triangle and an element with a `radius`. The element's own plane lets the triangle
 * slide along it. Where that leaves less than `room` at `start` or at `hoped`, the closest points' may be taken.
 */
fn slidingNormal(start: mat3x3f, hoped: mat3x3f, element: mat3x3f, radius: f32, room: f32) -> vec3f {
  let own = planeAcross(faceNormal(element), start, element);
  let ownHoped = smallest(own.normal * hoped) - largest(own.normal * element);
  if min(own.separation, ownHoped) >= radius + room {
    return own.normal;
  }
  let closest = planeBetween(start, element);
  let closestHoped = smallest(closest.normal * hoped) - largest(closest.normal * element);
  let isWorse = own.separation < radius + room || ownHoped < closestHoped;
  let isPoor = isWorse && own.separation < 0.95 * closest.separation;
  return select(own.normal, closest.normal, isPoor || radius > 0.0);
}
