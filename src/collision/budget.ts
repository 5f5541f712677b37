import { MOST_AUTO_STEPS } from '../generated/shaders.ts';
import type { Counters } from './workspace.ts';

/** Room for the cloth to speed up before the counters show it. */
const GROWTH = 1.25;
const SPARE_STRIDES = 0.5;

const stepsFor = (strides: number) => Math.ceil(GROWTH * strides + SPARE_STRIDES);

/** Chooses how many collision steps to record, from counters that arrive a few steps late. */
export class Budget {
  /** Before any counters, there is room for a start that is not calm. */
  #expected = 4;

  /** `driven` is how many strides a pin or a collider has been told to go, which is known in time. */
  steps(setting: number | 'auto', driven: number): number {
    if (setting !== 'auto') return setting;
    return Math.min(Math.max(this.#expected, stepsFor(driven)), MOST_AUTO_STEPS);
  }

  learn({ strides, deepestCut, hardPhases }: Counters): void {
    // What is held back is left to one more collision step.
    this.#expected = stepsFor(strides) + (deepestCut > 0 || hardPhases > 0 ? 1 : 0);
  }
}
