import type { Counters } from '../contact/workspace.ts';
import type { Statistics } from '../scene/reports.ts';

type Measured = Omit<Statistics, 'vertices' | 'triangles' | 'sleeping' | 'gpuBytes'>;

interface Span {
  steps: number;
  seconds: number;
  /** The simulated time at its end. */
  time: number;
}

export interface Batch extends Span {
  dispatches: number;
  solverSweeps: number;
  /** From `performance.now()`. */
  submitted: number;
  finished: number;
  counters: Counters;
}

const NO_TOTALS = {
  steps: 0,
  collisionSteps: 0,
  hardPhases: 0,
  splits: 0,
  merges: 0,
  dispatches: 0,
  solverSweeps: 0,
};

/** Adds up batches of steps between two reports. Steps that are still under way belong to a later one. */
export class StatisticsCollector {
  #latest = { pinched: 0, contacts: 0, guards: 0, maxStretch: 1, lag: 0 };
  #totals = { ...NO_TOTALS, minStepFraction: 1 };
  #seconds = 0;
  #busyMs = 0;
  #began = 0;
  #finished = 0;

  /** It starts at that step and simulated time. */
  constructor(
    private step = 0,
    private time = 0,
  ) {}

  add(batch: Batch): void {
    const { dispatches, solverSweeps, submitted, finished, counters } = batch;
    const { pinched, contacts, guards, maxStretch, lag } = counters;
    const totals = this.#totals;
    // A batch may have waited behind the one before it, which is not its own time.
    const began = Math.max(submitted, this.#finished);
    if (totals.steps === 0) this.#began = began;
    this.#latest = { pinched, contacts, guards, maxStretch, lag };
    this.#count(batch);
    this.#busyMs += finished - began;
    this.#finished = finished;
    totals.dispatches += dispatches;
    totals.solverSweeps += solverSweeps;
    for (const name of ['collisionSteps', 'hardPhases', 'splits', 'merges'] as const) {
      totals[name] += counters[name];
    }
    totals.minStepFraction = Math.min(totals.minStepFraction, 1 - counters.deepestCut);
  }

  /** Steps that were slept through. They took no time, and the latest figures stand. */
  addSleep(span: Span): void {
    this.#finished = performance.now();
    if (this.#totals.steps === 0) this.#began = this.#finished;
    this.#count(span);
  }

  #count({ steps, seconds, time }: Span): void {
    this.step += steps;
    this.time = Math.max(this.time, time);
    this.#seconds += seconds;
    this.#totals.steps += steps;
  }

  /** `since` is when the span of real time began, if not with its first step. */
  take(since = this.#began): Measured {
    const { steps } = this.#totals;
    const measured = {
      step: this.step,
      time: this.time,
      ...this.#latest,
      ...this.#totals,
      stepMs: steps && this.#busyMs / steps,
      realTimeRatio: steps && (1000 * this.#seconds) / Math.max(this.#finished - since, 1e-3),
    };
    this.#totals = { ...NO_TOTALS, minStepFraction: 1 };
    this.#seconds = this.#busyMs = 0;
    return measured;
  }
}
