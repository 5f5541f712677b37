// One iteration of preconditioned conjugate gradients in one dispatch: a sweep.
//
// The textbook form needs three, because H p waits for p, which waits for r·Pr. Here each thread
// rebuilds its neighbours' new P r from their old vectors, and the new r·Pr is predicted from sums
// of the last sweep, then recomputed for the next. So a sweep takes the step that the last one found.

import package::geometry::numeric::TINY;
import package::gpu::dispatch::argument;
import package::state::cloth::{NONE, motions, stencils, world};
import package::state::contacts::{NO_CONTACT, contacts, cornerAmong, countCorners};
import package::dynamics::contact::contactHessian;
import package::dynamics::matrix::{Row, endBlock, inverseOf, rows, tieOf, wingFactors};
import package::dynamics::patches::{Exchange, RUN, SYSTEMS, applyCoarse, broadcast, exchange, isAdder, patches};
import package::dynamics::patches::{patchSize, results, sumPatch, systemCount};
import package::dynamics::state::{searchOf, vectors, vectorsOf};

/**
 * α, the step along the old direction; β, that direction's share in the new one; and 1 if the
 * system has yet to converge. One that has converged leaves sums of zero, and so stays as it is.
 */
fn coefficients(sums: vec4f, enough: f32) -> vec3f {
  if abs(sums.x) <= TINY || sums.y <= TINY {
    return vec3f(0, 0, f32(argument == 0u));
  }
  let alpha = sums.x / sums.y;
  let predicted = sums.x - 2.0 * alpha * sums.z + alpha * alpha * sums.w;
  return vec3f(alpha, max(predicted, 0.0) / sums.x, f32(predicted > enough));
}

/** Every workgroup adds up the sums of all in the same order, so all come to the same coefficients. */
fn coefficientsFor(thread: u32, system: u32, number: u32, patchCount: u32) -> vec3f {
  var partial = vec4f();
  if argument > 0u && isAdder(thread) {
    for (var other = thread % RUN; other < patchCount; other += RUN) {
      partial += patches.list[other].parts[thread / RUN].sums[argument % 2u];
    }
  }
  let sums = sumPatch(thread, mat2x4f(partial, vec4f()));
  var found = vec3f();
  if isAdder(thread) {
    found = coefficients(sums[0], patches.list[number].parts[thread / RUN].enough);
  }
  return broadcast(thread, system, vec4f(found, 0)).xyz;
}

/** The new P r at vertex `k`. */
fn preconditionedAt(k: u32, alpha: f32) -> vec3f {
  let slot = (argument % 2u) * world.vertexCount + k;
  return exchange[slot].residual - alpha * exchange[slot].product;
}

/** H P r at vertex `i`, where P r is `own`. Loops test at their end, which spares software drivers a round. */
fn multiply(i: u32, row: Row, own: vec3f, alpha: f32) -> vec3f {
  var product = tieOf(row) * own;
  var n = row.ends;
  loop {
    let across = stencils[n];
    product += endBlock(across) * (preconditionedAt(across.vertex, alpha) - own);
    n++;
    continuing {
      break if n >= row.wings;
    }
  }
  if n < row.stop {
    loop {
      let across = stencils[n];
      let factors = wingFactors(across);
      product += factors[0] * dot(factors[1], preconditionedAt(across.vertex, alpha) - own);
      n++;
      continuing {
        break if n >= row.stop;
      }
    }
  }
  var c = row.firstContact;
  if c != NO_CONTACT {
    loop {
      let corners = contacts[c].corners;
      let weights = contacts[c].weights;
      let corner = cornerAmong(corners, i);
      // A contact has two corners or four, so this visits all but its own.
      var others = weights[corner ^ 1u] * preconditionedAt(corners[corner ^ 1u], alpha);
      if countCorners(corners) > 2u {
        others += weights[corner ^ 2u] * preconditionedAt(corners[corner ^ 2u], alpha);
        others += weights[corner ^ 3u] * preconditionedAt(corners[corner ^ 3u], alpha);
      }
      product += contactHessian(contacts[c].normal, contacts[c].stiffness) * (weights[corner] * others);
      c = contacts[c].next[corner];
      continuing {
        break if c == NO_CONTACT;
      }
    }
  }
  return product;
}

fn countSweep() {
  var isBusy = false;
  for (var system = 0u; system < systemCount(); system++) {
    isBusy = isBusy || results[RUN * system].z > 0.0;
  }
  patches.sweeps += u32(isBusy);
}

/** `argument` is 0 for the first sweep, and then alternates between 1 and 2. */
@compute @workgroup_size(patchSize)
fn sweep(
  @builtin(local_invocation_index) thread: u32,
  @builtin(workgroup_id) group: vec3u,
  @builtin(num_workgroups) groups: vec3u,
) {
  let member = patches.list[group.x].members[thread];
  let i = member / SYSTEMS;
  let system = select(0u, member % SYSTEMS, member != NONE);
  let factors = coefficientsFor(thread, system, group.x, groups.x);
  let alpha = factors.x;
  let goesOn = member != NONE && factors.z > 0.0;
  if thread == 0u && group.x == 0u {
    countSweep();
  }

  var next = Exchange();
  var product = vec3f();
  var summed = vec4f();
  if goesOn {
    let old = vectors[i];
    let row = rows[i];
    let residual = old.residual - alpha * old.product;
    next.residual = preconditionedAt(i, alpha);
    let search = next.residual + factors.y * searchOf(old);
    product = multiply(i, row, next.residual, alpha) + factors.y * old.product;
    next.product = inverseOf(row) * product;
    vectors[i] = vectorsOf(old.solution + alpha * searchOf(old), residual, search, product);
    summed = vec4f(dot(residual, next.residual), product * mat3x3f(search, next.residual, next.product));
  } else if member != NONE && alpha != 0.0 {
    vectors[i].solution += alpha * searchOf(vectors[i]);
    vectors[i].residual -= alpha * vectors[i].product;
  }

  let coarse = applyCoarse(thread, group.x, system, product, summed);
  let half = 1u - argument % 2u;
  if goesOn {
    next.product += coarse.correction;
    exchange[half * world.vertexCount + i] = next;
  }
  if isAdder(thread) && thread % RUN == 0u {
    patches.list[group.x].parts[thread / RUN].sums[half] = coarse.sums;
  }
}

/** The step that the last sweep found. `argument` is that of the sweep that would come next. */
fn lastStep(thread: u32, member: u32, number: u32, patchCount: u32) -> f32 {
  return coefficientsFor(thread, select(0u, member % SYSTEMS, member != NONE), number, patchCount).x;
}

/**
 * Takes the last step, and aims one more sweep along the whole displacement. That leaves a residual
 * that does no work in the time step, so a solve that has not converged adds no energy.
 */
@compute @workgroup_size(patchSize)
fn aim(
  @builtin(local_invocation_index) thread: u32,
  @builtin(workgroup_id) group: vec3u,
  @builtin(num_workgroups) groups: vec3u,
) {
  let member = patches.list[group.x].members[thread];
  let i = member / SYSTEMS;
  let alpha = lastStep(thread, member, group.x, groups.x);
  if member != NONE {
    let old = vectors[i];
    let solution = old.solution + alpha * searchOf(old);
    vectors[i] = vectorsOf(solution, old.residual - alpha * old.product, vec3f(), vec3f());
    exchange[i] = Exchange(motions[i].displacement + solution, 0u, vec3f(), 0.0);
  }
}

/** Takes the step along the displacement. */
@compute @workgroup_size(patchSize)
fn conclude(
  @builtin(local_invocation_index) thread: u32,
  @builtin(workgroup_id) group: vec3u,
  @builtin(num_workgroups) groups: vec3u,
) {
  let member = patches.list[group.x].members[thread];
  let alpha = lastStep(thread, member, group.x, groups.x);
  if member != NONE {
    vectors[member / SYSTEMS].solution += alpha * searchOf(vectors[member / SYSTEMS]);
  }
}
