import { MOST_AUTO_STEPS } from '../generated/shaders.ts';
import { BUDGET } from './tuning.ts';
import type { Counters } from './workspace.ts';

const stepsFor = (travel: number) => Math.ceil(BUDGET.growth * travel + BUDGET.spare);

export interface Allowance {
  /** Collision steps. */
  steps: number;
  /** Whether they are long ones, which have no hard phase and no shortening. */
  areLong: boolean;
  /** Whether a guard has come near failing of late, so that they need more than the soft phase. */
  isStrained: boolean;
  /** Whether one has failed of late, and whether their number is still raised for that. */
  hasFailedLately: boolean;
  isRaised: boolean;
}

/** Chooses how much to record for a time step, from counters that arrive a few steps late. */
export class Budget {
  /** How many collision steps the cloth needs if they are short, and if they are long. */
  #short = BUDGET.first;
  #long = Infinity;
  /** The long steps that recent failures ask for. */
  #backOff = 0;
  /** Time steps for which it still counts as strained. */
  #strained = 1;
  /** How far pins and colliders have lately been driven in a time step. */
  #driven = 0;

  /**
   * `driven` is how many max displacements a pin or a collider has been told to go, which is known in
   * time. Cloth that `isBeingFreed` from a tangle is pushed too roughly for long steps.
   */
  allow(
    setting: number | 'auto',
    driven: number,
    isBeingFreed: boolean,
    isThin: boolean,
  ): Allowance {
    const isSudden = isBeingFreed || driven > this.#driven + BUDGET.jerk;
    this.#driven = Math.max(driven, BUDGET.backOffMemory * this.#driven);
    const isStrained = this.#strained > 0;
    const short = Math.min(Math.max(this.#short, stepsFor(driven)), MOST_AUTO_STEPS);
    const worth = isThin ? BUDGET.thinShortCost * short : short - 1;
    const affordable = setting === 'auto' ? worth : setting;
    const areLong = !isSudden && (this.#long <= affordable || !isStrained);
    const auto = areLong
      ? Math.min(Math.max(short, affordable), this.#long, MOST_AUTO_STEPS)
      : short;
    const hasFailedLately = this.#backOff > BUDGET.forgotten;
    const isRaised = BUDGET.backOffMemory * this.#backOff >= 2;
    return {
      steps: setting === 'auto' ? auto : setting,
      areLong,
      isStrained,
      hasFailedLately,
      isRaised,
    };
  }

  /** `counters` cover so many time `steps`. They may be late, so they come with the `allowance` that those had. */
  learn(counters: Counters, steps: number, allowance: Allowance): void {
    const { travel, deflection, impact, deepestCut, hardPhases, strained, collisionSteps } =
      counters;
    // A move that was lost to a full list says nothing new, so short steps stay short and long ones long.
    const hasFailed = counters.rejected ? !allowance.areLong : deepestCut > 0 || hardPhases > 0;
    // What is held back is left to one more collision step.
    this.#short = stepsFor(travel) + Number(hasFailed);
    this.#backOff *= BUDGET.backOffMemory ** steps;
    // A failure of long steps asks for more of them. One in spite of those is a jam, which only short steps can ease.
    const isJam = hasFailed && (!allowance.areLong || allowance.isRaised);
    const raised = isJam ? MOST_AUTO_STEPS : (2 * collisionSteps) / steps + 1;
    if (hasFailed) this.#backOff = Math.max(this.#backOff, raised);
    const isImpact = impact > BUDGET.impact;
    const wanted = Math.max(stepsFor(BUDGET.deflection * deflection), Math.round(this.#backOff));
    this.#long = isImpact ? Infinity : wanted;
    this.#strained = strained > 0 || hasFailed || isImpact ? BUDGET.wary : this.#strained - steps;
  }
}
