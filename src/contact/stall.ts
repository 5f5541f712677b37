import type { Warn } from '../scene/errors.ts';
import type { Counters } from './workspace.ts';

/** A pin or collider that is stopped for this many steps in a row is not just passing a snag. */
const STEPS_TO_WARN = 4;
/** After this many free steps, a new stall is news again. */
const STEPS_TO_RECOVER = 20;

const MESSAGES = {
  stoppedPins: 'A pin cannot reach its place without passing through cloth or a collider.',
  stoppedColliders: 'A collider cannot reach its place without crushing the cloth.',
};

/** Raises `over-constrained`, once for each stall. */
export class StallWatch {
  #stalled = 0;
  #free = Infinity;
  #warned = false;

  constructor(private readonly warn: Warn) {}

  /** `counters` describe the last of `steps` time steps. */
  learn(counters: Counters, steps: number): void {
    const cause = (['stoppedColliders', 'stoppedPins'] as const).find((name) => counters[name] > 0);
    this.#stalled = cause ? this.#stalled + steps : 0;
    this.#free = cause ? 0 : this.#free + steps;
    if (this.#free >= STEPS_TO_RECOVER) this.#warned = false;
    if (!cause || this.#warned || this.#stalled < STEPS_TO_WARN) return;
    this.#warned = true;
    const message = `${MESSAGES[cause]} It waits as near as is safe, and goes on when the way is free.`;
    this.warn({ code: 'over-constrained', message });
  }
}
