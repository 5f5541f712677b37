// The nearest points of two primitives, as weights on the four corners of a guard.

import package::geometry::numeric::{HUGE, TINY, direction, lengthSquared};

struct Nearest {
  /** They add up to 1 on side A and −1 on side B, so the weighted corners lead from B to A. */
  weights: vec4f,
  /** How much this contact counts, from 0 to 1. */
  share: f32,
  /** From B to A. */
  normal: vec3f,
  distance: f32,
}

fn nearestAt(p: mat4x3f, weights: vec4f, share: f32) -> Nearest {
  return Nearest(weights, share, direction(p * weights), length(p * weights));
}

/** The point of the triangle p₁p₂p₃ that is nearest to p₀. */
fn footOf(p: mat4x3f) -> Nearest {
  var arms = mat3x3f(p[1] - p[0], p[2] - p[0], p[3] - p[0]);
  let normal = cross(arms[1] - arms[0], arms[2] - arms[0]);
  let areas = normal * mat3x3f(cross(arms[1], arms[2]), cross(arms[2], arms[0]), cross(arms[0], arms[1]));
  if all(areas > vec3f()) {
    return nearestAt(p, vec4f(1, -areas / (areas.x + areas.y + areas.z)), 1.0);
  }
  var least = HUGE;
  var best = vec3f(1, 0, 0);
  for (var k = 0u; k < 3u; k++) {
    let next = (k + 1u) % 3u;
    let edge = arms[next] - arms[k];
    var weights = vec3f();
    weights[next] = saturate(-dot(arms[k], edge) / max(lengthSquared(edge), TINY));
    weights[k] = 1.0 - weights[next];
    if lengthSquared(arms * weights) < least {
      least = lengthSquared(arms * weights);
      best = weights;
    }
  }
  return nearestAt(p, vec4f(1, -best), 1.0);
}

/**
 * Where the edges p₀p₁ and p₂p₃ pass each other. Near an end, or nearly parallel, a vertex on a
 * triangle mostly does the job, and this contact's share fades out so that it cannot flicker.
 */
fn crossingOf(p: mat4x3f) -> Nearest {
  let first = p[1] - p[0];
  let second = p[3] - p[2];
  let normal = cross(first, second);
  let squared = max(lengthSquared(normal), TINY);
  var along = vec2f(saturate(dot(normal, cross(p[2] - p[0], second)) / squared), 0);
  along.y = saturate(dot(p[0] + along.x * first - p[2], second) / max(lengthSquared(second), TINY));
  along.x = saturate(dot(p[2] + along.y * second - p[0], first) / max(lengthSquared(first), TINY));
  let inside = min(along, 1.0 - along);
  let sineSquared = squared / max(lengthSquared(first) * lengthSquared(second), TINY);
  let share = smoothstep(0.05, 0.25, min(inside.x, inside.y)) * smoothstep(0.02, 0.15, sineSquared);
  return nearestAt(p, vec4f(1.0 - along.x, along.x, along.y - 1.0, -along.y), share);
}

fn nearestOf(p: mat4x3f, onFace: bool) -> Nearest {
  if onFace {
    return footOf(p);
  }
  return crossingOf(p);
}

/** Where the way from `start` by `change` first comes within `reach` of the origin, or else is nearest to it. */
fn meetingOnWay(start: vec3f, change: vec3f, reach: f32) -> vec3f {
  let speed = max(lengthSquared(change), TINY);
  let along = -dot(start, change);
  let inside = along * along - speed * (lengthSquared(start) - reach * reach);
  return start + saturate((along - sqrt(max(inside, 0.0))) / speed) * change;
}

/** The sign of the volume between the four corners, which changes when they pass through one plane. */
fn volumeOf(p: mat4x3f) -> f32 {
  return sign(dot(p[1] - p[0], cross(p[2] - p[0], p[3] - p[0])));
}

/**
 * Where two primitives will meet, if they coast from `start` to `end`. It is taken at the end, since
 * what slides over an edge ahead would now seem to run into it. If they pass through each other on
 * the way, it is taken at the start.
 */
fn meetingOf(start: mat4x3f, end: mat4x3f, onFace: bool) -> Nearest {
  let later = nearestOf(end, onFace);
  let sameSide = volumeOf(start) * volumeOf(end) > 0.0;
  if sameSide || dot(later.normal, start * later.weights) > 0.0 {
    return later;
  }
  return nearestOf(start, onFace);
}
