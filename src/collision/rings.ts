import type { Topology } from '../mesh/topology.ts';

/** The vertices at some spots, and their neighbours. They follow the spots, and never grow in all. */
export class Rings {
  /** 1 for each vertex in a ring. */
  flags = new Uint8Array();
  size = Infinity;

  constructor(
    private readonly topology: Topology,
    spots: readonly number[],
  ) {
    this.#keep(this.#around(spots));
  }

  /** A spot that has been left out is free, and its ring ends. */
  follow(spots: readonly number[]): void {
    const ring = this.#around(spots.filter((i) => this.flags[i]));
    // First what is still needed of the old rings, then as much new ground as that leaves room for.
    this.#keep(ring.sort((a, b) => this.flags[b] - this.flags[a]).slice(0, this.size));
  }

  #around(spots: readonly number[]): number[] {
    return [...new Set([...spots, ...spots.flatMap((i) => this.topology.rings[i])])];
  }

  #keep(vertices: number[]): void {
    this.flags = new Uint8Array(this.topology.rings.length);
    for (const i of vertices) this.flags[i] = 1;
    this.size = vertices.length;
  }
}
