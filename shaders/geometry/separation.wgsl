// Planes between two primitives. Four points are a vertex and a triangle (`split` = 1) or two edges (2).

import package::geometry::numeric::{HUGE, TINY, direction, lengthSquared};

/** A direction from side B to side A, and how far apart the sides are along it. */
struct Plane {
  normal: vec3f,
  separation: f32,
}

/** The least n·(a − b) over the corners a of side A and b of side B. */
fn separationAlong(normal: vec3f, p: mat4x3f, split: u32) -> f32 {
  let second = dot(normal, p[1] - p[0]);
  let rest = max(dot(normal, p[2] - p[0]), dot(normal, p[3] - p[0]));
  return select(min(0.0, second) - rest, -max(second, rest), split == 1u);
}

/** A guard has this many vertex pairs across it. */
fn crossPairCount(split: u32) -> u32 {
  return split + 2u;
}

/** Vertex pair `n` of a guard: a corner of side A, then one of side B. */
fn crossPair(corners: vec4u, split: u32, n: u32) -> vec2u {
  if split == 1u {
    return vec2u(corners.x, corners[n + 1u]);
  }
  return vec2u(corners[n / 2u], corners[2u + n % 2u]);
}

/** From the nearest point of the segment to `point`. */
fn awayFromSegment(point: vec3f, start: vec3f, end: vec3f) -> vec3f {
  let edge = end - start;
  let scale = 1.0 / max(lengthSquared(edge), TINY);
  let along = dot(point - start, edge) * scale;
  let away = point - start - clamp(along, 0.0, 1.0) * edge;
  // Near the segment, rounding tilts `away` along it. Projecting again takes that out.
  return select(away, away - dot(away, edge) * scale * edge, along > 0.0 && along < 1.0);
}

fn better(best: Plane, towards: vec3f, p: mat4x3f, split: u32) -> Plane {
  let normal = direction(towards);
  let separation = separationAlong(normal, p, split);
  if separation > best.separation {
    return Plane(normal, separation);
  }
  return best;
}

/**
 * The direction between the closest points. It is one of a few candidates, one for each kind of
 * closest feature, so this tries them all. A degenerate case then only loses the comparison.
 */
fn separatingPlane(p: mat4x3f, split: u32) -> Plane {
  var best = Plane(vec3f(), -HUGE);
  var across: vec3f;
  if split == 1u {
    across = cross(direction(p[2] - p[1]), direction(p[3] - p[1]));
    best = better(best, awayFromSegment(p[0], p[1], p[2]), p, split);
    best = better(best, awayFromSegment(p[0], p[3], p[1]), p, split);
  } else {
    across = cross(direction(p[1] - p[0]), direction(p[3] - p[2]));
    best = better(best, awayFromSegment(p[1], p[2], p[3]), p, split);
    best = better(best, -awayFromSegment(p[2], p[0], p[1]), p, split);
    best = better(best, -awayFromSegment(p[3], p[0], p[1]), p, split);
  }
  best = better(best, awayFromSegment(p[0], p[2], p[3]), p, split);
  return better(best, select(across, -across, dot(across, p[0] - p[2]) < 0.0), p, split);
}

/**
 * A vertex that slides over a sheet comes at each triangle ahead from the side, and the plane between
 * their closest points would stop it. If that plane will not hold until `hoped`, this tries those
 * along the two `sheets`, and takes the one that leaves the most room.
 */
fn slidingPlane(closest: Plane, p: mat4x3f, hoped: mat4x3f, split: u32, thickness: f32, sheets: mat2x3f) -> Plane {
  var best = closest;
  var room = min(closest.separation, separationAlong(closest.normal, hoped, split));
  let enough = min(thickness, 0.9 * closest.separation);
  var ways = mat3x3f(cross(p[1] - select(p[0], p[2], split == 1u), p[3] - p[2]), sheets[0], sheets[1]);
  for (var n = 0u; n < 3u && room < thickness; n++) {
    let normal = direction(ways[n]) * select(1.0, -1.0, dot(ways[n], closest.normal) < 0.0);
    let start = separationAlong(normal, p, split);
    let least = min(start, separationAlong(normal, hoped, split));
    if start > enough && least > room {
      best = Plane(normal, start);
      room = least;
    }
  }
  return best;
}
