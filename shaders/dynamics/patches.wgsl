// Conjugate gradients give each workgroup a patch of vertices, in runs, which are compact stretches
// of `order`. This has what a patch stores, and the sums over its runs and over all of it.

import package::geometry::numeric::{Symmetric, toMatrix};
import package::state::cloth::world;

/** Vertices in a run, and the most runs in a patch. */
const RUN = 16u;
/** RUN × RUN. */
const LARGEST_PATCH = 256u;
/** The threads of a workgroup. A device in compatibility mode may allow only half as many, and the other runs are then empty. */
override patchSize = 256u;

/**
 * Islands are solved as this many separate systems, by their number modulo this. In one system,
 * step lengths that suit a jammed clump would stir up rounding noise in calm cloth elsewhere.
 */
const SYSTEMS = 4u;

/** What a patch holds for one system. */
struct Part {
  /** Its terms of the normal equations for the start: (g·Hg, g·Ha, a·Ha, 0), (g·r, a·r, Σ m, 0). */
  galerkin: mat2x4f,
  /** Its terms of (r·Pr, p·Hp, Pr·Hp, Hp·PHp), in two halves like `exchange`. */
  sums: array<vec4f, 2>,
  /** How far each run, and the whole patch, moves as one for each newton. */
  runs: array<Symmetric, RUN>,
  whole: Symmetric,
  /** The system's r·Pr at which it has converged. */
  enough: f32,
}

struct Patch {
  /** SYSTEMS times each thread's vertex, plus its system. NONE if it has no free vertex. */
  members: array<u32, LARGEST_PATCH>,
  parts: array<Part, SYSTEMS>,
}

struct Patches {
  /** Sweeps in which some system had work, since the CPU last read this. */
  sweeps: u32,
  list: array<Patch>,
}

/** What a sweep needs from a vertex's neighbours. P is the preconditioner. */
struct Exchange {
  /** P r. Before the start it is the first direction to start along, g. */
  residual: vec3f,
  /** Before the start: its system, or NONE if it is pinned. */
  system: u32,
  /** P H p. Before the start it is the second direction, a. */
  product: vec3f,
  /** Before the start: its mass. */
  mass: f32,
}

/** Two halves. A sweep reads one and writes the other. The directions to start along are in the second. */
@group(0) @binding(12) var<storage, read_write> exchange: array<Exchange>;
@group(0) @binding(13) var<storage, read_write> patches: Patches;

fn systemCount() -> u32 {
  return min(world.partCount, SYSTEMS);
}

/** The first threads of a workgroup each add up one run for one system: `thread / RUN`. */
fn isAdder(thread: u32) -> bool {
  return thread < RUN * systemCount();
}

/** The odd length of a row spreads a column over the memory's banks. */
var<workgroup> terms: array<array<mat2x4f, RUN + 1u>, RUN>;
var<workgroup> runSums: array<mat2x4f, RUN * SYSTEMS>;
var<workgroup> results: array<vec4f, RUN * SYSTEMS>;

/** Gives each adder the sum of its run's terms of its system. A term has seven numbers. */
fn sumRuns(thread: u32, system: u32, first: vec4f, second: vec3f) -> mat2x4f {
  terms[thread % RUN][thread / RUN] = mat2x4f(first, vec4f(second, f32(system)));
  workgroupBarrier();
  var sum = mat2x4f();
  if isAdder(thread) {
    for (var n = 0u; n < RUN; n++) {
      let term = terms[n][thread % RUN];
      let counts = term[1].w == f32(thread / RUN);
      sum += mat2x4f(select(vec4f(), term[0], counts), select(vec4f(), term[1], counts));
    }
  }
  return sum;
}

/** Gives each adder the sum of what the adders of its system have. */
fn sumPatch(thread: u32, runSum: mat2x4f) -> mat2x4f {
  if isAdder(thread) {
    runSums[thread] = runSum;
  }
  workgroupBarrier();
  var sum = mat2x4f();
  if isAdder(thread) {
    for (var n = 0u; n < RUN; n++) {
      sum += runSums[thread - thread % RUN + n];
    }
  }
  return sum;
}

/** Gives each thread the `result` that the adder of its run and system has. */
fn broadcast(thread: u32, system: u32, result: vec4f) -> vec4f {
  if isAdder(thread) {
    results[thread] = result;
  }
  workgroupBarrier();
  return results[RUN * system + thread / RUN];
}

/** The coarse levels of the preconditioner, for the forces f of a patch's vertices. */
struct Coarse {
  /** What they add to P f at this thread's vertex. */
  correction: vec3f,
  /** For adders: the patch's sums of four terms. The last has gained the coarse levels' part of f·Pf. */
  sums: vec4f,
}

fn applyCoarse(thread: u32, number: u32, system: u32, force: vec3f, summed: vec4f) -> Coarse {
  var run = sumRuns(thread, system, summed, force);
  var correction = vec3f();
  if isAdder(thread) {
    correction = toMatrix(patches.list[number].parts[thread / RUN].runs[thread % RUN]) * run[1].xyz;
    run[0].w += dot(correction, run[1].xyz);
  }
  var whole = sumPatch(thread, run);
  if isAdder(thread) {
    let together = toMatrix(patches.list[number].parts[thread / RUN].whole) * whole[1].xyz;
    correction += together;
    whole[0].w += dot(together, whole[1].xyz);
  }
  return Coarse(broadcast(thread, system, vec4f(correction, 0)).xyz, whole[0]);
}
