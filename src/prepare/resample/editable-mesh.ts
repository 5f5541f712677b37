import { next, previous, triangleOf } from '../../mesh/half-edges.ts';
import type { Curve } from './curve.ts';
import { halfEdgesAround, type Features } from './features.ts';
import { Projector } from './projector.ts';
import type { Source } from './source.ts';

/** The constraints on a vertex, other than the number of a curve that it slides on. */
export const FREE = -1;
export const FIXED = -2;

type Column = Int32Array | Float64Array;

const like = <T extends Column>(array: T, length: number): T =>
  new (array.constructor as new (length: number) => T)(length);

function grown<T extends Column>(array: T): T {
  const larger = like(array, 2 * array.length);
  larger.set(array);
  return larger;
}

function gathered<T extends Column>(array: T, order: readonly number[], width = 1): T {
  const picked = like(array, width * order.length);
  for (let n = 0; n < order.length; n++) {
    for (let k = 0; k < width; k++) picked[width * n + k] = array[width * order[n] + k];
  }
  return picked;
}

/**
 * The mesh that is being edited. Each vertex lists its corners, which unlike a half-edge structure
 * allows any number of faces on an edge. It starts as the source, with the same numbers.
 */
export class EditableMesh {
  /** How many slots are in use. Those of deleted vertices and triangles stay empty. */
  vertexSlots: number;
  cornerSlots: number;
  wedgeSlots: number;

  positions: Float64Array;
  /** The edge length that is wanted at each vertex. */
  sizes: Float64Array;
  /** `FREE`, `FIXED`, or the curve on which the vertex slides. */
  constraints: Int32Array;
  /** How far along that curve it is. */
  offsets: Float64Array;
  /** The number that a fixed vertex has in the source. */
  origins: Int32Array;
  /** The vertex's first corner, or -1, and how many it has. */
  firstCorners: Int32Array;
  degrees: Int32Array;

  /** The vertex of each corner, or -1 in a deleted triangle. */
  indices: Int32Array;
  /** The next corner of the same vertex, or -1. */
  laterCorners: Int32Array;
  /** The curve that each half-edge follows, or -1. */
  curveOf: Int32Array;
  wedges: Int32Array;
  /** For each wedge, the source's triangle in which its vertex lies. */
  sourceFaces: Int32Array;

  readonly curves: readonly Curve[];
  readonly projector: Projector;

  constructor(
    readonly source: Source,
    { curves, fixed, twins, wedges }: Features,
    readonly edge: number,
  ) {
    this.vertexSlots = fixed.length;
    this.cornerSlots = this.wedgeSlots = twins.length;
    this.positions = source.positions.slice();
    this.sizes = new Float64Array(fixed.length).fill(edge);
    this.constraints = new Int32Array(fixed).map((is) => (is ? FIXED : FREE));
    this.offsets = new Float64Array(fixed.length);
    this.origins = this.constraints.map((_, i) => i);
    this.firstCorners = new Int32Array(fixed.length).fill(-1);
    this.degrees = new Int32Array(fixed.length);
    this.indices = new Int32Array(twins.length).fill(-1);
    this.laterCorners = new Int32Array(twins.length);
    this.curveOf = new Int32Array(twins.length).fill(-1);
    this.wedges = wedges.slice();
    this.sourceFaces = wedges.map((_, c) => triangleOf(c));
    this.curves = curves;
    this.projector = new Projector(source, twins);
    source.indices.forEach((i, c) => this.setCorner(c, i, wedges[c]));
    curves.forEach(({ vertices, edges, offsets }, curve) => {
      edges.forEach((first, n) => {
        for (const c of halfEdgesAround(source.mates, first)) this.curveOf[c] = curve;
        if (n === 0) return;
        this.constraints[vertices[n]] = curve;
        this.offsets[vertices[n]] = offsets[n];
      });
    });
  }

  /** Adding may replace the arrays with larger ones. */
  addVertex(constraint: number, size: number): number {
    if (this.vertexSlots === this.constraints.length) {
      this.positions = grown(this.positions);
      this.sizes = grown(this.sizes);
      this.constraints = grown(this.constraints);
      this.offsets = grown(this.offsets);
      this.origins = grown(this.origins);
      this.firstCorners = grown(this.firstCorners);
      this.degrees = grown(this.degrees);
    }
    const i = this.vertexSlots++;
    this.constraints[i] = constraint;
    this.sizes[i] = size;
    this.firstCorners[i] = -1;
    return i;
  }

  /** Returns its first corner. */
  addTriangle(): number {
    if (this.cornerSlots === this.indices.length) {
      this.indices = grown(this.indices);
      this.laterCorners = grown(this.laterCorners);
      this.curveOf = grown(this.curveOf);
      this.wedges = grown(this.wedges);
    }
    const first = this.cornerSlots;
    this.cornerSlots += 3;
    for (let c = first; c < first + 3; c++) this.indices[c] = this.curveOf[c] = -1;
    return first;
  }

  addWedge(sourceFace: number): number {
    if (this.wedgeSlots === this.sourceFaces.length) this.sourceFaces = grown(this.sourceFaces);
    this.sourceFaces[this.wedgeSlots] = sourceFace;
    return this.wedgeSlots++;
  }

  /**
   * Closes the empty slots, and numbers the vertices in breadth-first order. Splits scatter
   * neighbours over memory, and passes then spend most of their time waiting for it.
   */
  compact(): void {
    const { indices, firstCorners, laterCorners, wedges, curveOf } = this;
    const numbers = new Int32Array(this.vertexSlots).fill(-1);
    const order: number[] = [];
    const corners: number[] = [];
    for (let seed = 0, n = 0; seed < this.vertexSlots; seed++) {
      if (numbers[seed] < 0 && this.degrees[seed] > 0) numbers[seed] = order.push(seed) - 1;
      for (; n < order.length; n++) {
        for (let c = firstCorners[order[n]]; c >= 0; c = laterCorners[c]) {
          if (c % 3 === 0) corners.push(c, c + 1, c + 2);
          for (let other = next(c); other !== c; other = next(other)) {
            if (numbers[indices[other]] < 0)
              numbers[indices[other]] = order.push(indices[other]) - 1;
          }
        }
      }
    }
    this.positions = gathered(this.positions, order, 3);
    this.sizes = gathered(this.sizes, order);
    this.constraints = gathered(this.constraints, order);
    this.offsets = gathered(this.offsets, order);
    this.origins = gathered(this.origins, order);
    this.firstCorners = new Int32Array(order.length).fill(-1);
    this.degrees = new Int32Array(order.length);
    this.curveOf = gathered(curveOf, corners);
    this.indices = new Int32Array(corners.length).fill(-1);
    this.laterCorners = new Int32Array(corners.length);
    this.wedges = new Int32Array(corners.length);
    const wedgeNumbers = new Int32Array(this.wedgeSlots).fill(-1);
    const wedgeOrder: number[] = [];
    corners.forEach((old, c) => {
      if (wedgeNumbers[wedges[old]] < 0)
        wedgeNumbers[wedges[old]] = wedgeOrder.push(wedges[old]) - 1;
      this.setCorner(c, numbers[indices[old]], wedgeNumbers[wedges[old]]);
    });
    this.sourceFaces = gathered(this.sourceFaces, wedgeOrder);
    this.vertexSlots = order.length;
    this.cornerSlots = corners.length;
    this.wedgeSlots = wedgeOrder.length;
  }

  /** Gives a corner to a vertex, or with -1 to none. */
  setCorner(corner: number, vertex: number, wedge: number): void {
    const { indices, firstCorners, laterCorners, degrees } = this;
    const old = indices[corner];
    if (old >= 0) {
      degrees[old]--;
      let c = firstCorners[old];
      if (c === corner) firstCorners[old] = laterCorners[corner];
      else {
        while (laterCorners[c] !== corner) c = laterCorners[c];
        laterCorners[c] = laterCorners[corner];
      }
    }
    indices[corner] = vertex;
    this.wedges[corner] = wedge;
    if (vertex < 0) return;
    degrees[vertex]++;
    laterCorners[corner] = firstCorners[vertex];
    firstCorners[vertex] = corner;
  }

  place(i: number, point: ArrayLike<number>): void {
    for (let k = 0; k < 3; k++) this.positions[3 * i + k] = point[k];
  }

  /** A half-edge from `a` to `b`, or -1. */
  halfEdge(a: number, b: number): number {
    const { indices, firstCorners, laterCorners, degrees } = this;
    if (degrees[a] <= degrees[b]) {
      for (let c = firstCorners[a]; c >= 0; c = laterCorners[c]) {
        if (indices[next(c)] === b) return c;
      }
    } else {
      for (let c = firstCorners[b]; c >= 0; c = laterCorners[c]) {
        if (indices[previous(c)] === a) return previous(c);
      }
    }
    return -1;
  }

  /** Every half-edge between two vertices, either way. */
  halfEdges(a: number, b: number): number[] {
    if (this.degrees[a] > this.degrees[b]) return this.halfEdges(b, a);
    const { indices, laterCorners } = this;
    const found = [];
    for (let c = this.firstCorners[a]; c >= 0; c = laterCorners[c]) {
      if (indices[next(c)] === b) found.push(c);
      else if (indices[previous(c)] === b) found.push(previous(c));
    }
    return found;
  }

  /** True for one half-edge of each edge, and for all of one that follows a curve. */
  representsEdge(c: number): boolean {
    const { indices } = this;
    return indices[c] >= 0 && (indices[c] < indices[next(c)] || this.curveOf[c] >= 0);
  }

  distance(a: number, b: number): number {
    const p = this.positions;
    const x = p[3 * a] - p[3 * b];
    const y = p[3 * a + 1] - p[3 * b + 1];
    const z = p[3 * a + 2] - p[3 * b + 2];
    return Math.sqrt(x * x + y * y + z * z);
  }

  /** The distance over the length that is wanted there. */
  relativeLength(a: number, b: number): number {
    return (2 * this.distance(a, b)) / (this.sizes[a] + this.sizes[b]);
  }

  /** Where a vertex is on a curve that it slides on, or ends. */
  offsetOf(i: number, curve: number): number {
    if (this.constraints[i] === curve) return this.offsets[i];
    return this.curves[curve].vertices[0] === this.origins[i] ? 0 : this.curves[curve].length;
  }

  /** The face under a wedge that slides along a curve. It visits each vertex, to keep its side. */
  follow(sourceFace: number, curve: Curve, from: number, to: number): number {
    const last = curve.edgeAt(to);
    for (let n = curve.edgeAt(from); n !== last; n += Math.sign(last - n)) {
      sourceFace = this.projector.walk(sourceFace, ...curve.point(n < last ? n + 1 : n));
    }
    return this.projector.walk(sourceFace, ...curve.at(to));
  }
}
