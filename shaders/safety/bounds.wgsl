// Distance bounds: when two primitives touch, a vertex of one is within the local bound of a vertex of the other.

import package::geometry::numeric::{TINY, largest, lengthSquared};
import package::state::cloth::positionOf;
import package::safety::margins::{LENGTH_MARGIN, roundoff};
import package::safety::storage::paths;

/** ρ² for a triangle whose squared edge lengths are at most `squares`. It never shrinks as an edge grows. */
fn enclosingRadiusSquared(squares: vec3f) -> f32 {
  let s = squares / max(largest(squares), TINY);
  let excess = s.x + s.y + s.z - 2.0;
  if excess <= 0.0 {
    return 0.25 * largest(squares);
  }
  // Acute. With the longest side scaled to 1, R² = 1 / (4 sin²C) and cos C = excess / 2ab.
  return 0.25 * largest(squares) / (1.0 - excess * excess / (4.0 * s.x * s.y * s.z));
}

/** The squared length of each edge of a triangle, in the place of the corner that it does not touch. */
fn edgeSquares(a: vec3f, b: vec3f, c: vec3f) -> vec3f {
  return vec3f(lengthSquared(b - c), lengthSquared(c - a), lengthSquared(a - b));
}

/** The (e, t) that a triangle gives its first corner. */
fn boundsIn(squares: vec3f) -> vec2f {
  return vec2f(0.25 * max(squares.y, squares.z), enclosingRadiusSquared(squares));
}

/** B, from the (e, t) of two vertices. */
fn localBound(a: vec2f, b: vec2f) -> f32 {
  return sqrt(max(a.x + b.x, max(a.y, b.y)));
}

/** The largest (e, t) of a vertex whose triangles have no edge longer than `longest`. */
fn boundsWithin(longest: f32) -> vec2f {
  return longest * longest * vec2f(0.25, 1.0 / 3.0);
}

/** The least length of `start` plus up to all of `change`. */
fn nearestOnWay(start: vec3f, change: vec3f) -> f32 {
  return length(start + saturate(-dot(start, change) / max(lengthSquared(change), TINY)) * change);
}

/** A pair's least distance along its paths, over its bound. Above 1, it is clear. */
fn clearance(a: u32, b: u32) -> f32 {
  let start = positionOf(a) - positionOf(b);
  let change = paths[a].end - paths[b].end - start;
  let margin = roundoff(abs(positionOf(a)) + abs(positionOf(b)) + abs(paths[a].end) + abs(paths[b].end));
  return nearestOnWay(start, change) / (LENGTH_MARGIN * localBound(paths[a].bounds, paths[b].bounds) + margin + TINY);
}
