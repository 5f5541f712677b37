/** `auto` never records more collision steps than this: 16 m/s of contact at 10 mm edges. */
const MOST_AUTO_STEPS = 32;

/** Chooses how many collision steps to record, from counters that arrive a few steps late. */
export class Budget {
  #wanted = 1;

  steps(setting: number | 'auto'): number {
    // Calm cloth needs one. The spare takes what the counters have not seen yet, or a last resort left.
    const expected = Math.ceil(1.25 * this.#wanted) + 1;
    return setting === 'auto' ? Math.min(expected, MOST_AUTO_STEPS) : setting;
  }

  learn(stepsWanted: number): void {
    this.#wanted = Math.max(stepsWanted, 1);
  }
}
