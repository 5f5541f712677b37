import type { Work } from '../geometry/work.ts';

/** Long work pauses this often, so that the frames of other cloth keep coming. */
const SLICE_MS = 5;
const PROGRESS_EVERY_MS = 40;

/** Lets messages and frames in. A timer would do that too, but browsers hold nested ones for 4 ms. */
export const nextTask = (): Promise<void> =>
  new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => resolve(port1.close());
    port2.postMessage(null);
  });

/** Runs `work` without holding up its thread. */
export async function inSlices<Result>(
  work: Work<Result>,
  signal?: AbortSignal,
  progress?: (share: number) => void,
): Promise<Result> {
  for (let pausedAt = -Infinity, reportedAt = -Infinity, done = 0; ;) {
    signal?.throwIfAborted();
    const step = work.next();
    if (step.done) return step.value;
    const now = performance.now();
    if (now - pausedAt < SLICE_MS) continue;
    if (now - reportedAt >= PROGRESS_EVERY_MS) {
      reportedAt = now;
      progress?.((done = Math.max(done, step.value)));
    }
    await nextTask();
    pausedAt = performance.now();
  }
}
