import { MOST_AUTO_STEPS } from '../generated/shaders.ts';
import type { Counters } from './workspace.ts';

/** Room for the cloth to speed up before the counters show it. */
const GROWTH = 1.25;
const SPARE_STRIDES = 0.5;

const stepsFor = (strides: number) => Math.ceil(GROWTH * strides + SPARE_STRIDES);

/** So many time steps get every phase, after one in which the soft phase was strained. */
const WARY_STEPS = 12;

export interface Allowance {
  /** Collision steps. */
  steps: number;
  /** Whether they can do without most of what follows a failed certificate. */
  isLight: boolean;
}

/** Chooses how much to record for a time step, from counters that arrive a few steps late. */
export class Budget {
  /** Before any counters, there is room for a start that is not calm. */
  #expected = 4;
  #wary = 1;

  /** `driven` is how many strides a pin or a collider has been told to go, which is known in time. */
  allow(setting: number | 'auto', driven: number): Allowance {
    const auto = Math.min(Math.max(this.#expected, stepsFor(driven)), MOST_AUTO_STEPS);
    const isSudden = stepsFor(driven) > this.#expected;
    return { steps: setting === 'auto' ? auto : setting, isLight: this.#wary <= 0 && !isSudden };
  }

  /** `counters` cover so many time `steps`. */
  learn({ strides, deepestCut, hardPhases, strained }: Counters, steps: number): void {
    // What is held back is left to one more collision step.
    this.#expected = stepsFor(strides) + (deepestCut > 0 || hardPhases > 0 ? 1 : 0);
    this.#wary = strained > 0 ? WARY_STEPS : this.#wary - steps;
  }
}
