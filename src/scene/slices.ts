/** Long work pauses this often, to let messages in. */
const SLICE_MS = 40;

/** Runs `work`, which yields the share of it that is done, without holding up its thread. */
export async function inSlices<Result>(
  work: Generator<number, Result>,
  signal?: AbortSignal,
  progress?: (share: number) => void,
): Promise<Result> {
  for (let pausedAt = -Infinity, done = 0; ;) {
    signal?.throwIfAborted();
    const step = work.next();
    if (step.done) return step.value;
    if (performance.now() - pausedAt < SLICE_MS) continue;
    progress?.((done = Math.max(done, step.value)));
    await new Promise((resolve) => setTimeout(resolve));
    pausedAt = performance.now();
  }
}
