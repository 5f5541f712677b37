import { MOST_AUTO_STEPS } from '../generated/shaders.ts';
import { BUDGET } from './tuning.ts';
import type { Counters } from './workspace.ts';

const stepsFor = (travel: number) => Math.ceil(BUDGET.growth * travel + BUDGET.spare);

export interface Allowance {
  /** Collision steps. */
  steps: number;
  /** Whether they can do without most of what follows a failed certificate. */
  isLight: boolean;
}

/** Chooses how much to record for a time step, from counters that arrive a few steps late. */
export class Budget {
  #expected = BUDGET.first;
  #wary = 1;

  /** `driven` is how many max displacements a pin or a collider has been told to go, which is known in time. */
  allow(setting: number | 'auto', driven: number): Allowance {
    const auto = Math.min(Math.max(this.#expected, stepsFor(driven)), MOST_AUTO_STEPS);
    const isSudden = stepsFor(driven) > this.#expected;
    return { steps: setting === 'auto' ? auto : setting, isLight: this.#wary <= 0 && !isSudden };
  }

  /** `counters` cover so many time `steps`. */
  learn({ travel, deepestCut, hardPhases, strained }: Counters, steps: number): void {
    // What is held back is left to one more collision step.
    this.#expected = stepsFor(travel) + (deepestCut > 0 || hardPhases > 0 ? 1 : 0);
    this.#wary = strained > 0 ? BUDGET.wary : this.#wary - steps;
  }
}
