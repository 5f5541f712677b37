/** What is measured in the same way for every engine. */
import { boxAround } from '../../build/engine.js';

const STEPS_BETWEEN_LOOKS = 10;
/** At this stretch, the exact test would try nearly every edge against every triangle. */
const BLOWN_UP = 10;

export const sum = (values) => values.reduce((a, b) => a + b, 0);

/** Of sorted values, interpolated. */
function quantile(sorted, share) {
  const at = share * (sorted.length - 1);
  const below = sorted[Math.floor(at)];
  return below + (at % 1) * (sorted[Math.ceil(at)] - below);
}

export function spreadOf(values) {
  const sorted = Float64Array.from(values).sort();
  const [p10, median, p90] = [0.1, 0.5, 0.9].map((share) => quantile(sorted, share));
  return { median, p10, p90, least: sorted[0], most: sorted.at(-1) };
}

/** How much longer than at rest the triangles' sides are: the 99th percentile, and the most. */
export function stretchOf({ positions, restPositions, indices }) {
  const lengthIn = (p, a, b) => Math.hypot(p[a] - p[b], p[a + 1] - p[b + 1], p[a + 2] - p[b + 2]);
  const stretches = Float64Array.from(indices, (i, corner) => {
    const [a, b] = [3 * i, 3 * indices[corner % 3 === 2 ? corner - 2 : corner + 1]];
    return lengthIn(positions, a, b) / lengthIn(restPositions, a, b) - 1;
  }).sort();
  return { p99: quantile(stretches, 0.99), most: stretches.at(-1) };
}

function heightOf(positions) {
  const { low, high } = boxAround(positions);
  return high[1] - low[1];
}

/** Keeps the worst that it sees of a run. Its own time is no part of the run's. */
export class Inspector {
  findings = {
    stretch: { p99: 0, most: 0 },
    /** The most in one state, and the last step at which they were counted. */
    intersections: 0,
    countedAt: 0,
    /** At the last look, over that at rest. A frozen cloth would have no intersections either. */
    height: 1,
  };
  #allowanceMs;

  /** A million crossings take long to count, so cloth that has some gets only `seconds` of that. */
  constructor(seconds = Infinity) {
    this.#allowanceMs = 1000 * seconds;
  }

  static isDue = (step) => step % STEPS_BETWEEN_LOOKS === 0;

  async look(step, surface, countIntersections) {
    const { findings } = this;
    for (const [name, value] of Object.entries(stretchOf(surface))) {
      findings.stretch[name] = Math.max(findings.stretch[name], value);
    }
    findings.height = heightOf(surface.positions) / heightOf(surface.restPositions);
    if (this.#allowanceMs < Infinity && findings.stretch.p99 > BLOWN_UP) this.#allowanceMs = 0;
    if (this.#allowanceMs <= 0) return;
    const began = performance.now();
    findings.intersections = Math.max(findings.intersections, await countIntersections());
    findings.countedAt = step;
    if (findings.intersections > 0) this.#allowanceMs -= performance.now() - began;
  }
}

/** `runs` has the milliseconds of each step, for each run. Runs are cut to the shortest. */
export function timingOf(runs, timestep) {
  const steps = Math.min(...runs.map((run) => run.length));
  const cut = runs.map((run) => run.slice(0, steps));
  const eachStepMs = cut[0].map((_, n) => spreadOf(cut.map((run) => run[n])).median);
  return {
    steps,
    simulated: steps * timestep,
    runs: runs.length,
    /** Seconds per simulated second, over the runs. */
    cost: spreadOf(cut.map((run) => sum(run) / 1000 / (steps * timestep))),
    stepMs: spreadOf(cut.flat()),
    eachStepMs,
  };
}

/** The time of one run over that of another, for the steps that both took. */
export function ratioOf(own, peer) {
  const steps = Math.min(own.steps, peer.steps);
  const [ours, theirs] = [own, peer].map(({ eachStepMs }) => sum(eachStepMs.slice(0, steps)));
  return ours / theirs;
}

/** One engine's figures over another's. That of the dynamics stage is `null` with no timestamps. */
export function ratiosOf(own, other) {
  const [ours, theirs] = [own, other].map(({ profile }) => profile?.stageMs.dynamics);
  return {
    step: ratioOf(own, other),
    dynamics: ours > 0 && theirs > 0 ? ours / theirs : null,
    memory: own.bytesPerVertex / other.bytesPerVertex,
  };
}
