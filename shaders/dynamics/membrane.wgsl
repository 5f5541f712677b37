// Stretch and shear of a triangle. With u and v its deformed warp and weft directions,
//
//   energy / area = k_warp (|u| − 1)² / 2  +  k_weft (|v| − 1)² / 2  +  k_shear (u·v)² / 2,
//
// where the first two terms count for less when the thread is compressed.

import package::geometry::numeric::{IDENTITY, TINY, direction, lengthSquared, outer};
import package::state::cloth::Fabric;
import package::dynamics::contact::springAt;
import package::dynamics::state::Load;
import package::dynamics::tuning::{COMPRESSION, LEAST_ACROSS, LIMIT_RAMP};

/** A side of a triangle: the derivatives of (u, v) with respect to the vertices at its two ends. */
struct Ends {
  start: vec2f,
  end: vec2f,
}

/** What a triangle does along one side. Its three sides together give all its forces. */
struct Membrane {
  /** The side's pull on its start, over the side as a vector. */
  tension: f32,
  /** The block of H in the start's row and the end's column. */
  across: mat3x3f,
}

/** The stress of both threads over their stiffness and their length. */
fn strainsOf(threads: mat2x3f) -> vec2f {
  let squared = max(vec2f(lengthSquared(threads[0]), lengthSquared(threads[1])), vec2f(TINY));
  return select(vec2f(COMPRESSION), vec2f(1.0), squared > vec2f(1.0)) * (1.0 - inverseSqrt(squared));
}

/**
 * The forces are exact, for the `threads` u and v. The Hessian is a positive stand-in, which leaves the
 * solution as it is, and takes its stress from the `taut` threads.
 *
 * The true Hessian of a compressed thread is negative across it. Dropping that part lets a buckle
 * overshoot without bound in one iteration, so it is kept with its sign turned. Along the thread
 * it is always that of tension, so that a step cannot overshoot into it.
 */
fn evaluateMembrane(threads: mat2x3f, taut: mat2x3f, stiffness: vec3f, side: Ends) -> Membrane {
  let straight = side.start * side.end;
  let crossed = dot(side.start, side.end.yx);
  let tension = -dot(stiffness, vec3f(straight * strainsOf(threads), crossed * dot(threads[0], threads[1])));

  let turning = abs(max(strainsOf(taut), vec2f(-COMPRESSION))) + LEAST_ACROSS;
  let along = straight * stiffness.xy * (1.0 - turning);
  let twist = stiffness.z * (abs(dot(taut[0], taut[1])) + LEAST_ACROSS);
  let u = direction(threads[0]);
  let v = direction(threads[1]);
  let across = outer(along.x * u, u) + outer(along.y * v, v) +
    outer(stiffness.z * (threads * side.start.yx), threads * side.end.yx) +
    dot(straight, stiffness.xy * turning + twist) * IDENTITY;
  return Membrane(tension, across);
}

/** The width of cloth that an edge of an even mesh stands for, over its length. */
const EDGE_WIDTH = 0.58;

/** The stretch limit's pull on the start of an edge, linearised at the `expected` length. */
fn evaluateLimit(edge: vec3f, expected: f32, rest: f32, fabric: Fabric) -> Load {
  let ramp = LIMIT_RAMP * (fabric.stretchLimit - 1.0);
  let now = length(edge) / rest;
  let stretch = expected / rest;
  let spring = EDGE_WIDTH * fabric.limitStiffness * springAt(stretch - fabric.stretchLimit + ramp, ramp);
  let along = outer(direction(edge), direction(edge));
  return Load(
    (spring.x + spring.y * (now - stretch)) * rest * direction(edge),
    spring.y * along + spring.x / max(stretch, 1.0) * (IDENTITY - along),
  );
}
