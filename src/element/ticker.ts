/** WebKit's `requestAnimationFrame` in a worker is a timer of 15 ms, and no test of a feature shows that. */
const isWebKit = (): boolean => navigator.vendor === 'Apple Computer, Inc.';

/** Passes the page's frames on to a worker that cannot follow the display by itself. */
export class Ticker {
  #isWanted = false;
  #isWaiting = false;

  /** `tick` takes milliseconds since 1970, as a worker's clock has another origin. */
  constructor(private readonly tick: (time: number) => void) {}

  run(isWanted: boolean): void {
    this.#isWanted = isWanted && isWebKit();
    if (!this.#isWanted || this.#isWaiting) return;
    this.#isWaiting = true;
    requestAnimationFrame((time) => {
      this.#isWaiting = false;
      if (this.#isWanted) this.tick(performance.timeOrigin + time);
      this.run(this.#isWanted);
    });
  }
}
