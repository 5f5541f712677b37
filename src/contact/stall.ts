import type { Warn } from '../scene/errors.ts';
import { STALL } from './tuning.ts';
import type { Counters } from './workspace.ts';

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
    if (this.#free >= STALL.stepsToRecover) this.#warned = false;
    if (!cause || this.#warned || this.#stalled < STALL.stepsToWarn) return;
    this.#warned = true;
    const message = `${MESSAGES[cause]} It waits as near as is safe, and goes on when the way is free.`;
    this.warn({ code: 'over-constrained', message });
  }
}
