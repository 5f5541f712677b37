import type { Counters } from '../contact/workspace.ts';
import type { Statistics } from '../scene/reports.ts';

type Measured = Omit<
  Statistics,
  'step' | 'time' | 'vertices' | 'triangles' | 'sleeping' | 'gpuBytes'
>;

export interface Batch {
  steps: number;
  seconds: number;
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

/** Adds up batches of steps between two reports. */
export class StatisticsCollector {
  #latest = { contacts: 0, guards: 0, maxStretch: 1, lag: 0 };
  #totals = { ...NO_TOTALS, minStepFraction: 1 };
  #seconds = 0;
  #busyMs = 0;
  #began = 0;
  #finished = 0;

  add({ steps, seconds, dispatches, solverSweeps, submitted, finished, counters }: Batch): void {
    const { contacts, guards, maxStretch, lag } = counters;
    const totals = this.#totals;
    // A batch may have waited behind the one before it, which is not its own time.
    const began = Math.max(submitted, this.#finished);
    if (totals.steps === 0) this.#began = began;
    this.#latest = { contacts, guards, maxStretch, lag };
    this.#seconds += seconds;
    this.#busyMs += finished - began;
    this.#finished = finished;
    totals.steps += steps;
    totals.dispatches += dispatches;
    totals.solverSweeps += solverSweeps;
    for (const name of ['collisionSteps', 'hardPhases', 'splits', 'merges'] as const) {
      totals[name] += counters[name];
    }
    totals.minStepFraction = Math.min(totals.minStepFraction, 1 - counters.deepestCut);
  }

  /** Steps that were slept through. They took no time, and the latest figures stand. */
  addSleep(steps: number, seconds: number): void {
    this.#finished = performance.now();
    if (this.#totals.steps === 0) this.#began = this.#finished;
    this.#seconds += seconds;
    this.#totals.steps += steps;
  }

  /** `since` is when the span of real time began, if not with its first step. */
  take(since = this.#began): Measured {
    const { steps } = this.#totals;
    const measured = {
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
