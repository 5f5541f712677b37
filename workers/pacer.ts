/** A frame should take the GPU about this long at most, so that pictures and commands keep coming. */
const FRAME_MS = 35;
const MOST_STEPS = 32;
/** Work is queued this far ahead of the GPU, which is a little more than the time between two frames. */
const AHEAD_MS = 20;
/** A frame's cost counts for about this long. */
const MEMORY_MS = 250;

/**
 * Keeps the GPU busy, and its queue short. It works out how far the GPU has got from what steps have lately
 * cost, so any number of frames may be waiting for their replies.
 */
export class Pacer {
  readonly #unanswered: { submittedAt: number; steps: number }[] = [];
  /** When the GPU finished the latest frame that has been answered. */
  #finishedAt = -Infinity;
  #spent = { ms: FRAME_MS, steps: 1, at: Infinity };

  /** A reply comes `replyDelayMs` after the GPU has finished. */
  constructor(private readonly replyDelayMs: number) {}

  /** What a step costs, with its share of the picture. */
  get stepMs(): number {
    return this.#spent.ms / this.#spent.steps;
  }

  /** How many steps a frame may have now. It is 0 while the GPU has enough to do, or is later than it should be. */
  roomAt(now: number): number {
    let doneAt = this.#finishedAt;
    for (const { submittedAt, steps } of this.#unanswered) {
      doneAt = Math.max(doneAt, submittedAt) + Math.max(steps, 1) * this.stepMs;
      if (doneAt + this.replyDelayMs + AHEAD_MS < now) return 0;
    }
    return doneAt < now + AHEAD_MS ? Math.min(Math.ceil(FRAME_MS / this.stepMs), MOST_STEPS) : 0;
  }

  submitted(now: number, steps: number): void {
    this.#unanswered.push({ submittedAt: now, steps });
  }

  /** The oldest frame has had its reply. */
  answered(now: number): void {
    const { submittedAt, steps } = this.#unanswered.shift()!;
    const began = Math.max(submittedAt, this.#finishedAt);
    this.#finishedAt = Math.max(now - this.replyDelayMs, began);
    if (steps === 0) return;
    const spent = this.#spent;
    const kept = Math.exp(Math.min(spent.at - now, 0) / MEMORY_MS);
    const ms = kept * spent.ms + this.#finishedAt - began;
    this.#spent = { ms, steps: kept * spent.steps + steps, at: now };
  }
}
