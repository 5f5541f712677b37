/** A longer wait is a stall or a hidden tab, and is not caught up. */
const LONGEST_GAP_MS = 100;
/** The display's period is the median of so many gaps between frames, and is no shorter than this. */
const GAPS = 15;
const SHORTEST_PERIOD_MS = 2;
/** An even step may be this many times the time step. So a frame at 90 Hz takes one, and not two. */
const STRETCH = 1.15;
/** The share of its lead or lag that a frame makes up. More passes the jitter of a coarse timer on to the cloth. */
const CATCH_UP = 0.15;

/** So many steps, of so many seconds each. */
export interface Advance {
  steps: number;
  timestep: number;
}

/** Turns the display's frames into time steps. What cannot be run is forgotten. */
export class Clock {
  #last?: number;
  #owedMs = 0;
  #gaps: number[] = [];

  stop(): void {
    this.#last = undefined;
    this.#owedMs = 0;
  }

  /** Takes note of a frame of the display, whether or not it can have steps. */
  tick(nowMs: number, timestep: number): void {
    const gap = Math.min(nowMs - (this.#last ?? nowMs), LONGEST_GAP_MS);
    this.#last = nowMs;
    if (gap <= 0) return;
    this.#gaps = [...this.#gaps.slice(1 - GAPS), gap];
    this.#owedMs = Math.min(this.#owedMs + gap, LONGEST_GAP_MS + 1000 * timestep);
  }

  /** The whole steps that are owed. */
  takeFixed(timestep: number): Advance {
    const steps = Math.floor(this.#owedMs / (1000 * timestep));
    this.#owedMs -= 1000 * timestep * steps;
    return { steps, timestep };
  }

  /**
   * Steps of about `timestep` at most, which divide the display's period evenly. Where each would take
   * the device longer than it lasts, at `stepMs`, it is the fixed ones that keep time best.
   */
  takeEven(timestep: number, stepMs: number): Advance {
    const median = this.#gaps.toSorted((a, b) => a - b)[this.#gaps.length >> 1] ?? 0;
    const period = Math.max(median, SHORTEST_PERIOD_MS);
    const perFrame = Math.ceil(period / (1000 * STRETCH * timestep));
    if (perFrame * stepMs > period) return this.takeFixed(timestep);
    const frames = Math.round(this.#owedMs / period);
    if (frames <= 0) return { steps: 0, timestep };
    const ms = frames * period + CATCH_UP * (this.#owedMs - frames * period);
    this.#owedMs -= ms;
    return { steps: frames * perFrame, timestep: ms / (1000 * frames * perFrame) };
  }
}
