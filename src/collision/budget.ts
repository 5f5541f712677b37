import type { Counters } from './workspace.ts';

/** `auto` never records more collision steps than this: 16 m/s of contact at 10 mm edges. */
const MOST_AUTO_STEPS = 32;
/** Room for the cloth to speed up before the counters show it. */
const GROWTH = 1.25;
const SPARE_STRIDES = 0.5;

/** Chooses how many collision steps to record, from counters that arrive a few steps late. */
export class Budget {
  /** Before any counters, there is room for a start that is not calm. */
  #expected = 4;

  steps(setting: number | 'auto'): number {
    return setting === 'auto' ? Math.min(this.#expected, MOST_AUTO_STEPS) : setting;
  }

  learn({ strides, deepestCut }: Counters): void {
    // A last resort leaves part of its move to one more collision step.
    this.#expected = Math.ceil(GROWTH * strides + SPARE_STRIDES) + (deepestCut > 0 ? 1 : 0);
  }
}
