/** Chains of the source's edges. */
import type { Surface } from '../../geometry/surface.ts';
import {
  addScaled,
  distance,
  dot,
  normalize,
  pointAt,
  subtract,
  type Vector,
} from '../../geometry/vector.ts';
import { next } from '../../mesh/half-edges.ts';

export class Curve {
  /** The offset of each vertex, which is its arc length from the start. */
  readonly offsets: number[] = [0];
  readonly length: number;
  readonly isLoop: boolean;

  /** `edges` has one half-edge between each two `vertices`. A loop ends with its first vertex. */
  constructor(
    private readonly positions: ArrayLike<number>,
    readonly vertices: readonly number[],
    readonly edges: readonly number[],
  ) {
    edges.forEach((_, n) => {
      this.offsets.push(this.offsets[n] + distance(this.point(n), this.point(n + 1)));
    });
    this.length = this.offsets[edges.length];
    this.isLoop = vertices[0] === vertices[edges.length];
  }

  point(n: number): Vector {
    return pointAt(this.positions, this.vertices[n]);
  }

  /** The number of the edge that contains an offset. */
  edgeAt(offset: number): number {
    let [low, high] = [0, this.edges.length - 1];
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if (this.offsets[middle] <= offset) low = middle;
      else high = middle - 1;
    }
    return low;
  }

  /** An offset beyond an end wraps round a loop, and otherwise stands for that end. */
  at(offset: number): Vector {
    const { length, offsets } = this;
    const within = this.isLoop
      ? offset - length * Math.floor(offset / length)
      : Math.min(Math.max(offset, 0), length);
    const n = this.edgeAt(within);
    const share = (within - offsets[n]) / (offsets[n + 1] - offsets[n]) || 0;
    return addScaled(this.point(n), subtract(this.point(n + 1), this.point(n)), share);
  }

  /** The angle by which it turns at vertex `n`, seen from `reach` away on either side. */
  turnAt(n: number, reach: number): number {
    const [offset, here] = [this.offsets[n], this.point(n)];
    const before = normalize(subtract(here, this.at(offset - reach)));
    const after = normalize(subtract(this.at(offset + reach), here));
    return Math.acos(Math.max(dot(before, after), -1)) || 0;
  }
}

/** Joins edges into curves, which end where they branch and at every vertex that `stops`. */
export function traceCurves(
  { positions, indices }: Surface,
  edges: readonly number[],
  stops: (vertex: number) => boolean,
): Curve[] {
  const edgesAt = new Map<number, number[]>();
  for (const c of edges) {
    for (const i of [indices[c], indices[next(c)]]) {
      if (!edgesAt.get(i)?.push(c)) edgesAt.set(i, [c]);
    }
  }
  const isEnd = (i: number) => edgesAt.get(i)?.length !== 2 || stops(i);
  const left = new Set(edges);
  const curves: Curve[] = [];
  const trace = (start: number, first: number) => {
    const vertices = [start];
    const chain: number[] = [];
    for (let c: number | undefined = first; c !== undefined && left.delete(c);) {
      const end: number = indices[c] + indices[next(c)] - vertices[chain.length];
      chain.push(c);
      vertices.push(end);
      c = isEnd(end) ? undefined : edgesAt.get(end)?.find((other) => left.has(other));
    }
    if (chain.length > 0) curves.push(new Curve(positions, vertices, chain));
  };
  for (const [i, around] of edgesAt) if (isEnd(i)) for (const c of around) trace(i, c);
  for (const c of left) trace(indices[c], c);
  return curves;
}
