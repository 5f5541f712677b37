// Readies conjugate gradients: their preconditioner, and where they start.
//
// The preconditioner has three levels, which add up: each vertex alone, each run as one translation,
// and each patch as one. So a force crosses a patch in one sweep.
//
// The start is the best combination of two directions: free fall g, and what each vertex gained in
// the last time step, a. The first makes falling exact. With the second, the broadest motions, which
// converge last, go on converging from one time step to the next.

import package::geometry::numeric::{Symmetric, TINY, inverseOfPositive, outer, toMatrix, toSymmetric};
import package::gpu::dispatch::argument;
import package::state::cloth::{NONE, stencils, world};
import package::state::contacts::{NO_CONTACT, contacts, cornerAmong, countCorners};
import package::state::order::order;
import package::dynamics::contact::contactHessian;
import package::dynamics::matrix::{endBlock, inverseOf, rows, tieOf, wingFactors};
import package::dynamics::patches::{Exchange, RUN, SYSTEMS, applyCoarse, broadcast, exchange, isAdder, patches};
import package::dynamics::patches::{patchSize, sumPatch, sumRuns};
import package::dynamics::state::{searchOf, vectors, vectorsOf};
import package::dynamics::tuning::{PATCH_WEIGHT, TOLERANCE};

/** What a row adds up to. */
struct Survey {
  /** What holds the vertex back when it moves alone, with its run, and with its patch. */
  alone: mat3x3f,
  withRun: mat3x3f,
  withPatch: mat3x3f,
  /** H g and H a */
  products: mat2x3f,
}

fn directionsOf(i: u32) -> mat2x3f {
  return mat2x3f(exchange[world.vertexCount + i].residual, exchange[world.vertexCount + i].product);
}

fn addNeighbour(survey: ptr<function, Survey>, place: u32, own: mat2x3f, k: u32, term: mat3x3f) {
  let isFree = exchange[world.vertexCount + k].system != NONE;
  let apart = select(NONE, place ^ order[k].place, isFree);
  (*survey).alone -= term;
  (*survey).withRun -= f32(apart >= RUN) * term;
  (*survey).withPatch -= f32(apart >= patchSize) * term;
  (*survey).products += term * (directionsOf(k) - own);
}

/** Contacts within a run or a patch count as if they left it. */
fn surveyRow(i: u32, place: u32, own: mat2x3f) -> Survey {
  let row = rows[i];
  let tie = tieOf(row);
  var survey = Survey(tie, tie, tie, tie * own);
  for (var n = row.ends; n < row.wings; n++) {
    addNeighbour(&survey, place, own, stencils[n].vertex, endBlock(stencils[n]));
  }
  if row.wings < row.stop {
    for (var n = row.wings; n < row.stop; n++) {
      let factors = wingFactors(stencils[n]);
      addNeighbour(&survey, place, own, stencils[n].vertex, outer(factors[0], factors[1]));
    }
  }
  if row.firstContact == NO_CONTACT {
    return survey;
  }
  for (var c = row.firstContact; c != NO_CONTACT;) {
    let corners = contacts[c].corners;
    let weights = contacts[c].weights;
    let corner = cornerAmong(corners, i);
    var others = mat2x3f();
    for (var n = 1u; n < countCorners(corners); n++) {
      others += weights[corner ^ n] * directionsOf(corners[corner ^ n]);
    }
    survey.products += contactHessian(contacts[c].normal, contacts[c].stiffness) * (weights[corner] * others);
    c = contacts[c].next[corner];
  }
  return survey;
}

fn symmetricPart(m: mat3x3f) -> Symmetric {
  return toSymmetric(0.5 * (m + transpose(m)));
}

/** Zero for an empty run. */
fn complianceOf(sum: mat2x4f, weight: f32) -> Symmetric {
  let stiffness = toMatrix(Symmetric(sum[0].xyz, sum[1].xyz));
  return toSymmetric(inverseOfPositive(stiffness) * select(0.0, weight, sum[0].x > 0.0));
}

@compute @workgroup_size(patchSize)
fn precondition(@builtin(local_invocation_index) thread: u32, @builtin(workgroup_id) group: vec3u) {
  let place = group.x * patchSize + thread;
  let i = order[min(place, world.vertexCount - 1u)].vertex;
  let given = exchange[world.vertexCount + i];
  let isFree = place < world.vertexCount && given.system != NONE;
  let own = mat2x3f(given.residual, given.product);
  var survey = Survey();
  var pulls = vec3f();
  if isFree {
    survey = surveyRow(i, place, own);
    let inverse = toSymmetric(inverseOfPositive(toMatrix(symmetricPart(survey.alone))));
    rows[i].inverseMain = inverse.main;
    rows[i].inverseOff = inverse.off;
    let residual = vectors[i].residual;
    vectors[i] = vectorsOf(vec3f(), residual, survey.products[0], survey.products[1]);
    pulls = vec3f(residual * own, given.mass);
  }
  patches.list[group.x].members[thread] = select(NONE, SYSTEMS * i + given.system, isFree);

  let system = select(SYSTEMS, given.system, isFree);
  let withRun = symmetricPart(survey.withRun);
  let withPatch = symmetricPart(survey.withPatch);
  let curvatures = vec3f(survey.products[0] * own, dot(own[1], survey.products[1]));
  let run = sumRuns(thread, system, vec4f(withRun.main, 0), withRun.off);
  workgroupBarrier();
  let whole = sumPatch(thread, sumRuns(thread, system, vec4f(withPatch.main, 0), withPatch.off));
  let galerkin = sumPatch(thread, sumRuns(thread, system, vec4f(curvatures, 0), pulls));
  if isAdder(thread) {
    patches.list[group.x].parts[thread / RUN].runs[thread % RUN] = complianceOf(run, 1.0);
    if thread % RUN == 0u {
      patches.list[group.x].parts[thread / RUN].whole = complianceOf(whole, PATCH_WEIGHT);
      patches.list[group.x].parts[thread / RUN].galerkin = galerkin;
    }
  }
}

/** The shares of g and of a that minimise the quadratic model. */
fn bestShares(sums: mat2x4f) -> vec2f {
  let perFall = select(0.0, 1.0 / sums[0].x, sums[0].x > TINY);
  let overlap = sums[0].y * perFall;
  // What is left of a may be mere rounding, as it is in free fall.
  let curvature = sums[0].z - overlap * sums[0].y;
  let share = select(0.0, (sums[1].y - overlap * sums[1].x) / curvature, curvature > 1e-4 * sums[0].z + TINY);
  return vec2f(sums[1].x * perFall - overlap * share, share);
}

/** `argument` is how many sweeps are allowed. */
@compute @workgroup_size(patchSize)
fn start(
  @builtin(local_invocation_index) thread: u32,
  @builtin(workgroup_id) group: vec3u,
  @builtin(num_workgroups) groups: vec3u,
) {
  var partial = mat2x4f();
  if isAdder(thread) {
    for (var number = thread % RUN; number < groups.x; number += RUN) {
      partial += patches.list[number].parts[thread / RUN].galerkin;
    }
  }
  let sums = sumPatch(thread, partial);
  if isAdder(thread) && thread % RUN == 0u {
    let speed = TOLERANCE / f32(argument) * world.timestep;
    patches.list[group.x].parts[thread / RUN].enough = sums[1].z * speed * speed;
  }
  let member = patches.list[group.x].members[thread];
  let i = member / SYSTEMS;
  let system = select(0u, member % SYSTEMS, member != NONE);
  let shares = broadcast(thread, system, vec4f(bestShares(sums), 0, 0)).xy;

  var residual = vec3f();
  if member != NONE {
    let given = vectors[i];
    residual = given.residual - mat2x3f(searchOf(given), given.product) * shares;
    vectors[i] = vectorsOf(directionsOf(i) * shares, residual, vec3f(), vec3f());
  }
  let coarse = applyCoarse(thread, group.x, system, residual, vec4f());
  if member != NONE {
    exchange[i] = Exchange(inverseOf(rows[i]) * residual + coarse.correction, 0u, vec3f(), 0.0);
  }
}
