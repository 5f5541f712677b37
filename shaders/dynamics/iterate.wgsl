// One iteration of preconditioned conjugate gradients in one dispatch.
//
// The textbook form needs three, because H p waits for p, which waits for r·Pr. Here each thread
// rebuilds its neighbours' new p from their old vectors, and the new r·Pr is predicted from sums
// of the last dispatch, then recomputed for the next.

import package::gpu::dispatch::{WORKGROUP, threadCount, turn};
import package::gpu::numeric::TINY;
import package::gpu::reduce::workgroupSum;
import package::mesh::cloth::{isVertex, links, vertices, world};
import package::mesh::contacts::{contacts, touches, weightIn};
import package::dynamics::contact::contactHessian;
import package::dynamics::state::{Krylov, SOLVER_GROUPS, SYSTEMS, krylov, loadBlock, rows};

/** Each workgroup's (r·Pr, p·Hp, Pr·Hp, Hp·PHp) for each system, in two halves like `krylov`. */
@group(0) @binding(13) var<storage, read_write> partialSums: array<array<vec4f, SYSTEMS>>;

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

fn advanceRow(i: u32, alpha: f32, beta: f32) -> vec4f {
  let before = (turn % 2u) * world.vertexCount;
  let after = world.vertexCount - before;
  let old = krylov[before + i];
  let residual = rows[i].residual - alpha * rows[i].product;
  let preconditioned = old.residual - alpha * old.product;
  let search = nextSearch(old, alpha, beta);

  var product = rows[i].diagonal * search;
  let end = vertices[i].neighbours + vertices[i].neighbourCount;
  for (var slot = vertices[i].neighbours; slot < end; slot++) {
    product += loadBlock(slot) * nextSearch(krylov[before + links[slot]], alpha, beta);
  }
  for (var n = 0u; n < touches[i].count; n++) {
    let c = touches[i].contacts[n];
    var others = vec3f();
    for (var k = 0u; k < contacts[c].cornerCount; k++) {
      if contacts[c].corners[k] != i {
        others += contacts[c].weights[k] * nextSearch(krylov[before + contacts[c].corners[k]], alpha, beta);
      }
    }
    product += contactHessian(contacts[c].normal, contacts[c].stiffness) * (weightIn(c, i) * others);
  }
  let preconditionedProduct = rows[i].preconditioner * product;

  rows[i].solution += alpha * old.search;
  rows[i].residual = residual;
  rows[i].product = product;
  krylov[after + i] = Krylov(preconditioned, search, preconditionedProduct);
  return vec4f(
    dot(residual, preconditioned),
    dot(search, product),
    dot(preconditioned, product),
    dot(preconditionedProduct, product),
  );
}

/** `turn` is 0 for the first iteration, and then alternates between 1 and 2. */
@compute @workgroup_size(WORKGROUP)
fn iterate(
  @builtin(local_invocation_index) thread: u32,
  @builtin(workgroup_id) group: vec3u,
  @builtin(num_workgroups) groups: vec3u,
) {
  let before = (turn % 2u) * SOLVER_GROUPS;
  for (var system = 0u; system < min(world.partCount, SYSTEMS); system++) {
    var partial = vec4f();
    for (var n = thread; n < groups.x && turn > 0u; n += WORKGROUP) {
      partial += partialSums[before + n][system];
    }
    let factors = coefficients(workgroupSum(thread, partial));

    var sums = vec4f();
    for (var i = group.x * WORKGROUP + thread; i < world.vertexCount; i += threadCount(groups)) {
      if touches[i].island % SYSTEMS == system && isVertex(i) {
        sums += advanceRow(i, factors.x, factors.y);
      }
    }
    sums = workgroupSum(thread, sums);
    if thread == 0u {
      partialSums[SOLVER_GROUPS - before + group.x][system] = sums;
    }
  }
}
