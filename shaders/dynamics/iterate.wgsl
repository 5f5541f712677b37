// One iteration of preconditioned conjugate gradients in one dispatch.
//
// The textbook form needs three, because H p waits for p, which waits for r·Pr. Here each thread
// rebuilds its neighbours' new p from their old vectors, and the new r·Pr is predicted from sums
// of the last dispatch, then recomputed for the next.

import package::gpu::dispatch::{WORKGROUP, turn};
import package::gpu::numeric::{TINY, toMatrix};
import package::gpu::reduce::{interleavedSum, workgroupSum};
import package::mesh::cloth::{isVertex, links, vertices, world};
import package::mesh::contacts::{NO_CONTACT, contacts, cornerAmong, touches};
import package::dynamics::contact::contactHessian;
import package::dynamics::state::{Krylov, LOOSE, SYSTEMS, coarse, krylov, loadBlock, rows};

/** α, the step along the old direction, and β, that direction's share in the new one. */
fn coefficients(sums: vec4f) -> vec2f {
  if sums.x <= TINY || sums.y <= TINY {
    return vec2f();
  }
  let alpha = sums.x / sums.y;
  let predicted = sums.x - 2.0 * alpha * sums.z + alpha * alpha * sums.w;
  return vec2f(alpha, max(predicted, 0.0) / sums.x);
}

fn nextSearch(old: Krylov, alpha: f32, beta: f32) -> vec3f {
  return old.residual - alpha * old.product + beta * old.search;
}

/** The terms of the four sums, and H p. Both leave out the patch's part of the preconditioner. */
fn advanceRow(i: u32, alpha: f32, beta: f32) -> mat2x4f {
  let before = (turn % 2u) * world.vertexCount;
  let after = world.vertexCount - before;
  let old = krylov[before + i];
  let residual = rows[i].residual - alpha * rows[i].product;
  let preconditioned = old.residual - alpha * old.product;
  let search = nextSearch(old, alpha, beta);

  var product = toMatrix(rows[i].diagonal) * search;
  let end = vertices[i].neighbours + vertices[i].neighbourCount;
  for (var slot = vertices[i].neighbours; slot < end; slot++) {
    product += loadBlock(slot) * nextSearch(krylov[before + links[slot]], alpha, beta);
  }
  for (var c = touches[i].first; c != NO_CONTACT;) {
    let corners = contacts[c].corners;
    let weights = contacts[c].weights;
    let own = cornerAmong(corners, i);
    var others = vec3f();
    // A contact has two corners or four, so this visits all but its own.
    for (var n = 1u; n < contacts[c].cornerCount; n++) {
      let k = own ^ n;
      others += weights[k] * nextSearch(krylov[before + corners[k]], alpha, beta);
    }
    product += contactHessian(contacts[c].normal, contacts[c].stiffness) * (weights[own] * others);
    c = contacts[c].next[own];
  }
  let preconditionedProduct = toMatrix(rows[i].preconditioner) * product;

  rows[i].solution += alpha * old.search;
  rows[i].residual = residual;
  rows[i].product = product;
  krylov[after + i] = Krylov(preconditioned, search, preconditionedProduct);
  let terms = vec4f(
    dot(residual, preconditioned),
    dot(search, product),
    dot(preconditioned, product),
    dot(preconditionedProduct, product),
  );
  return mat2x4f(terms, vec4f(product, 0));
}

/** Returns the patch's part of the four sums. */
fn advancePatch(number: u32, thread: u32, system: u32, factors: vec2f) -> vec4f {
  let member = coarse.list[number].members[thread];
  let i = member & ~LOOSE;
  let isDue = isVertex(i) && touches[i].island % SYSTEMS == system;
  var terms = mat2x4f();
  if isDue {
    terms = advanceRow(i, factors.x, factors.y);
  }
  let sums = workgroupSum(thread, mat2x4f(terms[0], select(vec4f(), terms[1], member < LOOSE)));
  let together = toMatrix(coarse.list[number].compliance) * sums[1].xyz;
  if isDue && member < LOOSE {
    krylov[(1u - turn % 2u) * world.vertexCount + i].product += together;
  }
  return sums[0] + vec4f(0, 0, 0, dot(together, sums[1].xyz));
}

/** `turn` is 0 for the first iteration, and then alternates between 1 and 2. */
@compute @workgroup_size(WORKGROUP)
fn iterate(
  @builtin(local_invocation_index) thread: u32,
  @builtin(workgroup_id) group: vec3u,
  @builtin(num_workgroups) groups: vec3u,
) {
  let patchCount = (world.vertexCount + WORKGROUP - 1u) / WORKGROUP;
  for (var system = 0u; system < min(world.partCount, SYSTEMS); system++) {
    var partial = 0.0;
    for (var n = thread / 4u; n < groups.x && turn > 0u; n += WORKGROUP / 4u) {
      partial += coarse.sums[turn % 2u][n][system][thread % 4u];
    }
    let factors = coefficients(interleavedSum(thread, partial));

    var sums = vec4f();
    let each = (patchCount + groups.x - 1u) / groups.x;
    for (var number = group.x * each; number < min((group.x + 1u) * each, patchCount); number++) {
      sums += advancePatch(number, thread, system, factors);
    }
    if thread == 0u {
      coarse.sums[1u - turn % 2u][group.x][system] = sums;
    }
  }
}
