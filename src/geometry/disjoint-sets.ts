/** Union-find over the numbers below `count`. Each set is known by its least member. */
export class DisjointSets {
  readonly #parents: Uint32Array;

  constructor(count: number) {
    this.#parents = new Uint32Array(count).map((_, i) => i);
  }

  find(member: number): number {
    const parents = this.#parents;
    let i = member;
    for (; parents[i] !== i; i = parents[i]) parents[i] = parents[parents[i]];
    return i;
  }

  union(a: number, b: number): void {
    const [first, second] = [this.find(a), this.find(b)];
    this.#parents[Math.max(first, second)] = Math.min(first, second);
  }
}
