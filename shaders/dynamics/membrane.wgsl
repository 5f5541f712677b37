// Stretch and shear of a triangle. With u and v its deformed warp and weft directions,
//
//   energy / area = k_warp (|u| − 1)² / 2  +  k_weft (|v| − 1)² / 2  +  k_shear (u·v)² / 2,
//
// where the first two terms count for less when the thread is compressed.

import package::gpu::numeric::{IDENTITY, direction, outer};
import package::mesh::cloth::Fabric;
import package::dynamics::contact::springAt;
import package::dynamics::state::Load;

/** Derivatives of the energy per area with respect to u and v. */
struct Membrane {
  du: vec3f,
  dv: vec3f,
  duu: mat3x3f,
  dvv: mat3x3f,
  duv: mat3x3f,
}

/**
 * The share of its stiffness that a thread has in compression. Real cloth buckles there, in folds
 * finer than the mesh. Triangles that cannot give lock against one another and stand like paper.
 */
const COMPRESSION = 0.1;

fn firmness(thread: vec3f) -> f32 {
  return select(COMPRESSION, 1.0, dot(thread, thread) > 1.0);
}

fn threadGradient(thread: vec3f) -> vec3f {
  return firmness(thread) * (thread - direction(thread));
}

/**
 * The true Hessian of a compressed thread is negative across it. Dropping that part lets a buckle
 * overshoot without bound in one iteration, so it is kept with its sign turned. Along the thread
 * it is always that of tension, so that a step cannot overshoot into it.
 */
fn threadHessian(thread: vec3f) -> mat3x3f {
  let along = outer(direction(thread), direction(thread));
  let across = firmness(thread) * abs(1.0 - 1.0 / max(length(thread), 0.5));
  return along + across * (IDENTITY - along);
}

/** The gradient is exact. The Hessian is a positive stand-in, which leaves the solution as it is. */
fn evaluateMembrane(u: vec3f, v: vec3f, stiffness: vec3f) -> Membrane {
  let shear = dot(u, v);
  let twist = abs(shear) * IDENTITY;
  return Membrane(
    stiffness.x * threadGradient(u) + stiffness.z * shear * v,
    stiffness.y * threadGradient(v) + stiffness.z * shear * u,
    stiffness.x * threadHessian(u) + stiffness.z * (outer(v, v) + twist),
    stiffness.y * threadHessian(v) + stiffness.z * (outer(u, u) + twist),
    stiffness.z * outer(v, u),
  );
}

/** An edge stiffens over this last share of the strain that its stretch limit allows. */
const LIMIT_RAMP = 0.25;
/** The width of cloth that an edge of an even mesh stands for, over its length. */
const EDGE_WIDTH = 0.58;

/** The stretch limit's pull on the start of an edge. */
fn evaluateLimit(edge: vec3f, rest: f32, fabric: Fabric) -> Load {
  let ramp = LIMIT_RAMP * (fabric.stretchLimit - 1.0);
  let stretch = length(edge) / rest;
  let spring = EDGE_WIDTH * fabric.limitStiffness * springAt(stretch - fabric.stretchLimit + ramp, ramp);
  let along = outer(direction(edge), direction(edge));
  return Load(
    spring.x * rest * direction(edge),
    spring.y * along + spring.x / max(stretch, 1.0) * (IDENTITY - along),
  );
}
