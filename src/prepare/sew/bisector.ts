import { addScaled, pointAt, scaled, type Vector } from '../../geometry/vector.ts';
import { CORNER_WEIGHTS, transferAttributes } from '../../mesh/attributes.ts';
import { next, previous, triangleOf } from '../../mesh/half-edges.ts';
import type { Mesh } from '../../mesh/mesh.ts';

const middleOf = (a: Vector, b: Vector) => addScaled(scaled(a, 0.5), b, 0.5);

/** Splits edges of a mesh at their middles. Its vertices keep their numbers. */
export class Bisector {
  readonly positions: number[];
  readonly #indices: number[];
  /** For each corner, the point of the given mesh that it is. */
  readonly #origins: { triangle: number; weights: Vector }[];
  /** For each vertex, its corners. */
  readonly #corners: Set<number>[] = [];

  constructor(private readonly given: Mesh) {
    this.positions = [...given.positions];
    this.#indices = [...given.indices];
    this.#origins = this.#indices.map((i, c) => {
      (this.#corners[i] ??= new Set()).add(c);
      return { triangle: triangleOf(c), weights: CORNER_WEIGHTS[c % 3] };
    });
  }

  get mesh(): Mesh {
    const { given } = this;
    const indices = Uint32Array.from(this.#indices);
    const { uvs, ...others } = transferAttributes(
      given,
      indices.length / 3,
      (c) => this.#origins[c],
    );
    return {
      ...given,
      ...others,
      ...(given.uvs && { uvs }),
      positions: Float64Array.from(this.positions),
      indices,
    };
  }

  /** Returns the new vertex. */
  split(a: number, b: number): number {
    const middle =
      this.positions.push(...middleOf(pointAt(this.positions, a), pointAt(this.positions, b))) / 3 -
      1;
    this.#corners[middle] = new Set();
    for (const [atA, atB] of this.#sidesOn(a, b)) {
      const [from, to] = [atA, atB].map((c) => this.#origins[c]);
      const origin = { ...from, weights: middleOf(from.weights, to.weights) };
      const [first, added] = [atA - (atA % 3), this.#indices.length];
      for (let k = 0; k < 3; k++)
        this.#put(added + k, this.#indices[first + k], this.#origins[first + k]);
      this.#put(atB, middle, origin);
      this.#put(added + (atA % 3), middle, origin);
    }
    return middle;
  }

  /** An inner edge between two `stitched` vertices could meet its like in the other panel, or shrink to nothing. */
  splitChords(stitched: ReadonlySet<number>): void {
    for (const a of stitched) {
      const ends = [...this.#corners[a]].map((c) => this.#indices[next(c)]);
      for (const b of ends) if (stitched.has(b) && this.#sidesOn(a, b).length > 1) this.split(a, b);
    }
  }

  /** The corners at `a` and at `b` of each triangle on that edge. */
  #sidesOn(a: number, b: number): number[][] {
    return [...this.#corners[a]].flatMap((c) =>
      [next(c), previous(c)]
        .filter((other) => this.#indices[other] === b)
        .map((other) => [c, other]),
    );
  }

  #put(corner: number, vertex: number, origin: { triangle: number; weights: Vector }): void {
    this.#corners[this.#indices[corner]]?.delete(corner);
    this.#corners[vertex].add(corner);
    [this.#indices[corner], this.#origins[corner]] = [vertex, origin];
  }
}
