import type { Topology } from '../mesh/topology.ts';

const around = ({ rings }: Topology, spots: readonly number[]): number[] => [
  ...new Set([...spots, ...spots.flatMap((i) => rings[i])]),
];

/** The vertices at some spots, and their neighbours. They follow the spots, and never grow in all. */
export class Rings {
  /** 1 for each vertex in a ring. */
  flags = new Uint8Array();
  size = Infinity;

  constructor(topology: Topology, spots: readonly number[]) {
    this.#keep(topology, around(topology, spots));
  }

  /** A spot that has been left out is free, and its ring ends. */
  follow(topology: Topology, spots: readonly number[]): void {
    const ring = around(
      topology,
      spots.filter((i) => this.flags[i]),
    );
    // First what is still needed of the old rings, then as much new ground as that leaves room for.
    const ranked = [...ring.filter((i) => this.flags[i]), ...ring.filter((i) => !this.flags[i])];
    this.#keep(topology, ranked.slice(0, this.size));
  }

  #keep({ rings }: Topology, vertices: number[]): void {
    this.flags = new Uint8Array(rings.length);
    for (const i of vertices) this.flags[i] = 1;
    this.size = vertices.length;
  }
}
