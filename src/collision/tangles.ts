import type { Cloth } from '../mesh/cloth.ts';
import { findCrossings } from '../mesh/intersections.ts';
import { findTouchingVertices } from '../mesh/proximity.ts';
import { pointAt } from '../mesh/vector.ts';

/**
 * The spots where the input already crosses itself, or touches within the gap floor. No guard can
 * separate those, so primitives that lie wholly in the ring around a spot may pass through one
 * another. All else is guarded as usual, so no crossing can get clear of the rings.
 */
export class Tangles {
  /** 1 for each vertex in a ring. */
  flags: Uint8Array;
  /** Crossing edge-triangle pairs, when last looked at. */
  crossings = 0;
  #size: number;

  constructor(
    private readonly cloth: Cloth,
    private readonly gapFloor: number,
  ) {
    const ring = this.#ringAround(this.#findSpots(cloth.positions, cloth.indices));
    this.flags = this.#toFlags(ring);
    this.#size = ring.size;
  }

  get any(): boolean {
    return this.#size > 0;
  }

  /** Moves the rings to where their spots are now, and ends those that are free. They never grow. */
  follow(positions: Float32Array): void {
    const { indices } = this.cloth;
    const nearRing = indices.filter((_, corner) =>
      pointAt(indices, Math.floor(corner / 3)).some((i) => this.flags[i]),
    );
    const spots = this.#findSpots(positions, nearRing);
    const ring = this.#ringAround(spots.filter((i) => this.flags[i]));
    // First what is still needed of the old rings, then as much new ground as that leaves room for.
    const kept = [...ring].sort((a, b) => this.flags[b] - this.flags[a]).slice(0, this.#size);
    this.flags = this.#toFlags(kept);
    this.#size = kept.length;
  }

  #findSpots(positions: Float32Array, indices: Uint32Array): number[] {
    const surface = { positions, indices };
    const crossings = findCrossings(surface);
    this.crossings = crossings.length;
    return [
      ...crossings.flatMap(({ edge, triangle }) => [...edge, ...pointAt(indices, triangle)]),
      ...findTouchingVertices(surface, this.gapFloor),
    ];
  }

  #ringAround(spots: number[]): Set<number> {
    return new Set([...spots, ...spots.flatMap((i) => this.cloth.topology.rings[i])]);
  }

  #toFlags(vertices: Iterable<number>): Uint8Array {
    const flags = new Uint8Array(this.cloth.positions.length / 3);
    for (const i of vertices) flags[i] = 1;
    return flags;
  }
}
