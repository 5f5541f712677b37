/** Runs asynchronous work in the order in which it is given. A failure does not stop what follows. */
export class Queue {
  #last: Promise<unknown> = Promise.resolve();

  run<T>(work: () => T | Promise<T>): Promise<T> {
    const result = this.#last.then(work);
    // The queue keeps no result alive.
    this.#last = Promise.allSettled([result]).then(() => {});
    return result;
  }
}
