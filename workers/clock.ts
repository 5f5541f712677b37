/** A batch should take about this long at most, so that frames and commands keep coming. */
const BATCH_MS = 35;
const MOST_STEPS = 32;
/** A longer wait is a stall or a hidden tab, and is not caught up. */
const LONGEST_GAP_MS = 100;

/** Turns passing time into a whole number of fixed steps. What cannot be run is forgotten. */
export class Clock {
  #last?: number;
  #owedMs = 0;
  #stepMs = BATCH_MS;

  /** Whether one step takes so long that queuing a second would only add delay. */
  get slow(): boolean {
    return this.#stepMs >= BATCH_MS;
  }

  stop(): void {
    this.#last = undefined;
    this.#owedMs = 0;
  }

  /** How many steps to run now. Those that `areFree` cost no time, so all that are owed run. */
  due(nowMs: number, timestep: number, areFree = false): number {
    this.#owedMs += Math.min(nowMs - (this.#last ?? nowMs), LONGEST_GAP_MS);
    this.#last = nowMs;
    const owed = Math.floor(this.#owedMs / (1000 * timestep));
    this.#owedMs -= owed * 1000 * timestep;
    return areFree ? owed : Math.min(owed, Math.ceil(BATCH_MS / this.#stepMs), MOST_STEPS);
  }

  measured(steps: number, elapsedMs: number): void {
    this.#stepMs = (this.#stepMs + elapsedMs / steps) / 2;
  }
}
