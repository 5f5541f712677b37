/** The page's frames are waited for this long. After that it is busy, and the worker carries on by its own. */
const PATIENCE_MS = 50;
/** The worker's own frames are waited for this long. Chromium can stop giving them when its GPU process crashes. */
const STALL_MS = 1000;
/** A timer then stands in for them at this period, until they come again. */
const TIMER_MS = 16;

type OnFrame = (time: number) => void;

/** The frames of one element's display. In Safari a worker's own come from a timer, so there the page passes its frames on. */
export class Display {
  #waiting: OnFrame[] = [];
  #tickedAt = -Infinity;
  #isPolling = false;
  #isStalled = false;

  /** Like `requestAnimationFrame`. */
  request(onFrame: OnFrame): void {
    this.#waiting.push(onFrame);
    this.#poll();
  }

  /** A frame of the page, at so many milliseconds since 1970. */
  tick(time: number): void {
    this.#tickedAt = performance.now();
    this.#fire(time - performance.timeOrigin);
  }

  #poll(): void {
    if (this.#isPolling || this.#waiting.length === 0) return;
    this.#isPolling = true;
    const end = (time: number, isStalled: boolean) => {
      cancelAnimationFrame(frame);
      clearTimeout(timer);
      this.#isPolling = false;
      this.#isStalled = isStalled;
      if (performance.now() - this.#tickedAt > PATIENCE_MS) this.#fire(time);
      this.#poll();
    };
    const frame = requestAnimationFrame((time) => end(time, false));
    const waitMs = this.#isStalled ? TIMER_MS : STALL_MS;
    const timer = setTimeout(() => end(performance.now(), true), waitMs);
  }

  #fire(time: number): void {
    for (const onFrame of this.#waiting.splice(0)) onFrame(time);
  }
}
