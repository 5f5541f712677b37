/** Finds where each vertex of a file rides on the simulated mesh, for `detail="file"`. */
import { boxAround, surfaceArea, type Surface } from '../../geometry/surface.ts';
import { TriangleTree } from '../../geometry/triangle-tree.ts';
import { addScaled, distance, pointAt, subtract, type Vector } from '../../geometry/vector.ts';
import { isPause, within, type Work } from '../../geometry/work.ts';
import { clean } from '../../mesh/clean.ts';
import { emptyBinding, type Binding } from '../../mesh/drawn.ts';
import { triangleOf } from '../../mesh/half-edges.ts';
import type { Mesh } from '../../mesh/mesh.ts';
import { findTopology } from '../../mesh/topology.ts';
import { Projector } from '../resample/projector.ts';

const BIND = {
  /** Edges by which a neighbour's layer may be farther than the nearest. With less, close layers swap vertices; with more, a lost walk stays lost. */
  loyalty: 0.3,
  /** The vertices of a part among which its first is chosen. With fewer, a lining may start on its shell. */
  samples: 64,
  /** Shares of the diagonal. A part is rigid if it is smaller than the first, and stands off the cloth by more than the second. */
  rigidSize: 0.06,
  rigidRelief: 5e-4,
};

interface Foot {
  triangle: number;
  distance: number;
}

/** Finds the foot of a point on the simulated mesh. */
class Feet {
  readonly #projector: Projector;
  readonly #tree: TriangleTree;
  readonly #edge: number;

  constructor(
    private readonly cloth: Surface,
    private readonly fans: readonly number[][],
  ) {
    this.#projector = new Projector(cloth);
    this.#tree = new TriangleTree(cloth);
    this.#edge = Math.sqrt((2 * surfaceArea(cloth)) / (cloth.indices.length / 3));
  }

  nearest(point: Vector): Foot {
    const foot = { triangle: 0, distance: Infinity };
    for (let reach = this.#edge / 4; foot.distance > reach / 2; reach *= 2) {
      this.#tree.near([point], reach, (t) => this.#consider(foot, t, point));
    }
    return foot;
  }

  /** It goes from ring to ring of triangles, and so stays on its layer, unless another is much nearer. */
  walk(start: number, point: Vector): Foot {
    const foot = { triangle: start, distance: Infinity };
    for (let last = -1; last !== foot.triangle;) {
      last = foot.triangle;
      for (const i of pointAt(this.cloth.indices, last)) {
        for (const t of this.fans[i]) this.#consider(foot, t, point);
      }
    }
    const slack = BIND.loyalty * this.#edge;
    const nearest = foot.distance > slack ? this.nearest(point) : foot;
    return nearest.distance + slack < foot.distance ? nearest : foot;
  }

  weightsIn(triangle: number, point: Vector): Float64Array {
    this.#projector.walk(triangle, ...point);
    return this.#projector.weights;
  }

  #consider(foot: Foot, t: number, [x, y, z]: Vector): void {
    this.#projector.walk(t, x, y, z);
    if (!(this.#projector.distance < foot.distance)) return;
    foot.triangle = t;
    foot.distance = this.#projector.distance;
  }
}

/** The vertices that edges lead to from `first`, each after the one that it was reached from. */
function spreadFrom(first: number, rings: readonly number[][]): Map<number, number> {
  const reached = new Map([[first, first]]);
  for (const i of reached.keys()) for (const k of rings[i]) if (!reached.has(k)) reached.set(k, i);
  return reached;
}

export type BoundFile = Surface & Pick<Mesh, 'materials'>;

/** A loose part keeps its shape if it looks like a button, or if all its materials are among the `rigid`. */
export function* bind(
  file: BoundFile,
  cloth: Surface,
  rigid: readonly number[] = [],
): Work<Binding> {
  const welded = yield* within(
    0,
    0.1,
    clean({ ...file, positions: Float32Array.from(file.positions) }),
  );
  const count = welded.positions.length / 3;
  const { rings } = yield* within(0.1, 0.3, findTopology(welded.indices, count));
  const feet = new Feet(
    cloth,
    (yield* within(0.3, 0.35, findTopology(cloth.indices, cloth.positions.length / 3))).fans,
  );
  const at = (i: number) => pointAt(welded.positions, i);
  const whole = boxAround(welded.positions);
  const size = distance(whole.low, whole.high);
  const isSoft = new Uint8Array(count);
  welded.indices.forEach(
    (i, c) =>
      (isSoft[i] |= Number(!rigid.includes(file.materials?.[welded.kept[triangleOf(c)]] ?? 0))),
  );
  const found: Foot[] = [];
  const pivots: Vector[] = [];

  for (let seed = 0, done = 0; seed < count; seed++) {
    if (found[seed]) continue;
    const part = [...spreadFrom(seed, rings).keys()];
    const samples = part.filter((_, n) => n % Math.ceil(part.length / BIND.samples) === 0);
    for (const i of samples) found[i] = feet.nearest(at(i));
    const first = samples.reduce((a, b) => (found[b].distance < found[a].distance ? b : a));
    for (const [i, from] of spreadFrom(first, rings)) {
      if (isPause(done++)) yield 0.35 + (0.65 * done) / count;
      found[i] = feet.walk(found[from].triangle, at(i));
    }
    const { low, high } = boxAround(part.flatMap(at));
    const standsOff = part.some((i) => found[i].distance > BIND.rigidRelief * size);
    const isButton = standsOff && distance(low, high) <= BIND.rigidSize * size;
    if (!isButton && part.some((i) => isSoft[i])) continue;
    const pivot = addScaled(low, subtract(high, low), 0.5);
    const foot = feet.walk(found[first].triangle, pivot);
    for (const i of part) [found[i], pivots[i]] = [foot, pivot];
  }

  const binding = emptyBinding(welded.renumbered.length);
  // A vertex that only empty triangles have is not in the welded mesh.
  for (const n of new Set(file.indices)) {
    const i = welded.renumbered[n];
    const point = pivots[i] ?? pointAt(file.positions, n);
    const { triangle } = found[i] ?? feet.nearest(point);
    binding.triangles[n] = triangle;
    binding.weights.set(feet.weightsIn(triangle, point), 3 * n);
    binding.rigid[n] = Number(i in pivots);
  }
  return binding;
}
