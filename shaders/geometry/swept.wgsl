// A plane that stays between two shapes while they move.

import package::geometry::numeric::{HUGE, direction, lengthSquared};
import package::geometry::separation::{Plane, awayFromSegment};

/** The corners of two triangles. A vertex or an edge repeats one. */
struct Shapes {
  front: mat3x3f,
  back: mat3x3f,
}

/** Of a guard's corners: a vertex and a triangle (`split` = 1) or two edges (2). */
fn shapesOf(p: mat4x3f, split: u32) -> Shapes {
  let isFace = split == 1u;
  return Shapes(mat3x3f(p[0], p[0], select(p[1], p[0], isFace)), mat3x3f(select(p[2], p[1], isFace), p[2], p[3]));
}

fn lowestAlong(normal: vec3f, p: mat3x3f) -> vec3f {
  let h = normal * p;
  return select(select(p[0], p[1], h.y < h.x), p[2], h.z < min(h.x, h.y));
}

/** The least far along `normal` of the vectors from a corner of the back to one of the front. */
fn supportOf(normal: vec3f, shapes: Shapes) -> vec3f {
  return lowestAlong(normal, shapes.front) - lowestAlong(-normal, shapes.back);
}

/** The point of the triangle abc that is nearest to the origin, unless that is on bc. */
fn nearestFrom(a: vec3f, b: vec3f, c: vec3f) -> vec3f {
  let normal = direction(cross(direction(b - a), direction(c - a)));
  let isInside = all(normal * mat3x3f(cross(a, b), cross(b, c), cross(c, a)) > vec3f());
  return select(-awayFromSegment(vec3f(), a, b), normal * dot(normal, a), isInside);
}

/**
 * The plane whose separation, the lesser of those at `start` and at `end`, is greatest, or else is `enough`. This is the
 * algorithm of Gilbert, Johnson and Keerthi on the hull of the vectors between the shapes at both times, from the normal `first`.
 * The back is rounded by `radius`.
 */
fn sweptPlane(start: Shapes, end: Shapes, radius: f32, first: vec3f, enough: f32) -> Plane {
  var best = Plane(first, -HUGE);
  var nearest = first;
  var simplex: mat3x3f;
  for (var n = 0u; n < 10u; n++) {
    let normal = direction(nearest);
    let both = mat2x3f(supportOf(normal, start), supportOf(normal, end));
    let h = normal * both - radius;
    let w = select(both[0], both[1], h.y < h.x);
    if min(h.x, h.y) > best.separation {
      best = Plane(normal, min(h.x, h.y));
    }
    if best.separation >= select(min(enough, 0.98 * (length(nearest) - radius)), enough, n == 0u) {
      break;
    }
    if n == 0u {
      simplex = mat3x3f(w, w, w);
    }
    let s = simplex;
    let found = mat3x3f(nearestFrom(w, s[0], s[1]), nearestFrom(w, s[1], s[2]), nearestFrom(w, s[2], s[0]));
    let d = vec3f(lengthSquared(found[0]), lengthSquared(found[1]), lengthSquared(found[2]));
    let isSecond = d.y < d.x;
    let isThird = d.z < min(d.x, d.y);
    nearest = select(select(found[0], found[1], isSecond), found[2], isThird);
    simplex = mat3x3f(w, select(select(s[0], s[1], isSecond), s[2], isThird), select(select(s[1], s[2], isSecond), s[0], isThird));
  }
  return best;
}
