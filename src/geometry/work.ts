/** Long work is a generator, so that its caller decides whether it pauses. It yields the share of it that is done. */
export type Work<Result> = Generator<number, Result>;

/** A loop over small items yields once in so many. */
export const isPause = (n: number): boolean => n % 128 === 0;

export function atOnce<Result>(work: Work<Result>): Result {
  for (;;) {
    const step = work.next();
    if (step.done) return step.value;
  }
}

/** Passes on the progress of `work`, as the span from `from` to `to` of a whole. */
export function* within<Result>(from: number, to: number, work: Work<Result>): Work<Result> {
  for (let step = work.next(); ; step = work.next()) {
    if (step.done) return step.value;
    yield from + (to - from) * step.value;
  }
}
