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

/** For work whose stages are not known ahead. Each that is passed to the result takes that `share` of the progress that is left. */
export function stages() {
  let done = 0;
  return <Result>(share: number, work: Work<Result>) =>
    within(done, (done += share * (1 - done)), work);
}

/** `forEach`, with pauses. */
export function* inTurn<Item>(
  items: ArrayLike<Item>,
  visit: (item: Item, n: number) => void,
): Work<void> {
  for (let n = 0; n < items.length; n++) {
    if (isPause(n)) yield n / items.length;
    visit(items[n], n);
  }
}
