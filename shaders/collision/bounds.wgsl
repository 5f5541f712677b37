// Distance bounds: when two primitives touch, a vertex of one is within the local bound of a
// vertex of the other.

import package::gpu::numeric::{TINY, largest, lengthSquared, roundoff};
import package::mesh::cloth::positions;
import package::collision::state::{LENGTH_MARGIN, moves};

/**
 * ρ² for a triangle whose squared edge lengths are at most `squares`: the squared radius of the
 * smallest circle around it. That never shrinks as an edge grows, so it holds along a whole move.
 */
fn enclosingRadiusSquared(squares: vec3f) -> f32 {
  let longest = max(squares.x, max(squares.y, squares.z));
  let s = squares / max(longest, TINY);
  let excess = s.x + s.y + s.z - 2.0;
  if excess <= 0.0 {
    return 0.25 * longest;
  }
  // Acute. With the longest side scaled to 1, R² = 1 / (4 sin²C) and cos C = excess / 2ab.
  return 0.25 * longest / (1.0 - excess * excess / (4.0 * s.x * s.y * s.z));
}

/** The squared length of each edge of a triangle, in the place of the corner that it does not touch. */
fn edgeSquares(p: mat3x3f) -> vec3f {
  return vec3f(lengthSquared(p[1] - p[2]), lengthSquared(p[2] - p[0]), lengthSquared(p[0] - p[1]));
}

/** The (e, t) that a triangle gives the one of its corners that is `own`. */
fn boundsIn(squares: vec3f, own: vec3<bool>) -> vec2f {
  return vec2f(0.25 * largest(select(squares, vec3f(), own)), enclosingRadiusSquared(squares));
}

/** B², from the (e, t) of two vertices. */
fn boundSquared(a: vec2f, b: vec2f) -> f32 {
  return max(a.x + b.x, max(a.y, b.y));
}

/** The largest (e, t) of a vertex whose triangles have no edge longer than `longest`. */
fn boundsWithin(longest: f32) -> vec2f {
  return longest * longest * vec2f(0.25, 1.0 / 3.0);
}

/** The least squared length of a vector that goes straight from `start` to `end`. */
fn closestApproachSquared(start: vec3f, end: vec3f) -> f32 {
  let change = end - start;
  let time = clamp(-dot(start, change) / max(lengthSquared(change), TINY), 0.0, 1.0);
  return lengthSquared(start + time * change);
}

/** A pair's least distance along the examined move, over its bound. Above 1, it is clear. */
fn clearance(a: u32, b: u32) -> f32 {
  let nearest = closestApproachSquared(
    positions[a] - positions[b],
    moves[a].examined - moves[b].examined,
  );
  let bound = sqrt(boundSquared(moves[a].bounds, moves[b].bounds));
  let ends = abs(moves[a].examined) + abs(moves[b].examined);
  let margin = roundoff(abs(positions[a]) + abs(positions[b]) + ends);
  return sqrt(nearest) / (LENGTH_MARGIN * bound + margin + TINY);
}
