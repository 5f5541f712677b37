import type { Topology } from '../mesh/topology.ts';

const around = ({ rings }: Topology, spots: readonly number[]): number[] => [
  ...new Set([...spots, ...spots.flatMap((i) => rings[i])]),
];

function flagsOf({ rings }: Topology, vertices: readonly number[]): Uint8Array {
  const flags = new Uint8Array(rings.length);
  for (const i of vertices) flags[i] = 1;
  return flags;
}

/** The vertices at some spots, and their neighbours. They follow the spots, and never grow in all. */
export class Rings {
  /** 1 for each vertex in a ring. */
  flags: Uint8Array;
  /** The same, and for each that has left one while the cloth moved on. It may have crossed again before it was guarded. */
  suspects: Uint8Array;
  /** The most vertices that the rings may have. It is 0 once there are no suspects. */
  size: number;
  #vertices: number[];

  constructor(topology: Topology, spots: readonly number[]) {
    this.#vertices = around(topology, spots);
    this.flags = this.suspects = flagsOf(topology, this.#vertices);
    this.size = this.#vertices.length;
  }

  /** A spot that has been left out is free, and its ring ends. The spots `areStale` if the cloth has moved since they were read. */
  follow(topology: Topology, spots: readonly number[], areStale: boolean): void {
    const isSuspect = (i: number) => this.suspects[i] === 1;
    const ring = around(topology, spots.filter(isSuspect));
    // First what is still needed of the old rings, then as much new ground as that leaves room for.
    const ranked = [...ring.filter(isSuspect), ...ring.filter((i) => !isSuspect(i))];
    const before = areStale ? this.#vertices : [];
    this.#vertices = ranked.slice(0, this.size);
    this.flags = flagsOf(topology, this.#vertices);
    this.suspects = flagsOf(topology, [...this.#vertices, ...before]);
    this.size = Math.max(this.#vertices.length, before.length);
  }
}
