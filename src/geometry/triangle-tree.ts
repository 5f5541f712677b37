import { orderInSpace } from './order.ts';
import { triangleCentres, type Surface } from './surface.ts';
import type { Vector } from './vector.ts';
import { atOnce, isPause, within, type Work } from './work.ts';

interface Nodes {
  order: Uint32Array;
  firstLeaf: number;
  /** Low xyz and high xyz of each node. Node n has the children 2n and 2n + 1. */
  boxes: Float64Array;
}

/** Around its children, or its triangle. A leaf with none is empty. */
function fitNode(
  { order, firstLeaf, boxes }: Nodes,
  { positions, indices }: Surface,
  node: number,
) {
  const isLeaf = node >= firstLeaf;
  const count = isLeaf && node - firstLeaf < order.length ? 3 : 0;
  for (let k = 0; k < 3; k++) {
    let low = isLeaf ? Infinity : Math.min(boxes[12 * node + k], boxes[12 * node + 6 + k]);
    let high = isLeaf ? -Infinity : Math.max(boxes[12 * node + 3 + k], boxes[12 * node + 9 + k]);
    for (let corner = 0; corner < count; corner++) {
      const x = positions[3 * indices[3 * order[node - firstLeaf] + corner] + k];
      low = Math.min(low, x);
      high = Math.max(high, x);
    }
    boxes[6 * node + k] = low;
    boxes[6 * node + 3 + k] = high;
  }
}

/** The most of `sign` times one coordinate. */
function extremeOf(points: readonly Vector[], axis: number, sign: number): number {
  let most = -Infinity;
  for (let n = 0; n < points.length; n++) most = Math.max(most, sign * points[n][axis]);
  return most;
}

function* fitNodes(surface: Surface): Work<Nodes> {
  const order = yield* within(0, 0.5, orderInSpace(triangleCentres(surface)));
  const firstLeaf = 2 ** Math.ceil(Math.log2(Math.max(order.length, 1)));
  const nodes = { order, firstLeaf, boxes: new Float64Array(12 * firstLeaf) };
  for (let node = 2 * firstLeaf - 1; node >= 1; node--) {
    if (isPause(node)) yield 1 - node / (4 * firstLeaf);
    fitNode(nodes, surface, node);
  }
  return nodes;
}

/** A box tree over triangles, for the tests that run on the CPU. */
export class TriangleTree {
  static *build(surface: Surface): Work<TriangleTree> {
    return new TriangleTree(surface, yield* fitNodes(surface));
  }

  readonly #nodes: Nodes;

  constructor(surface: Surface, nodes = atOnce(fitNodes(surface))) {
    this.#nodes = nodes;
  }

  /** Visits every triangle whose box comes within `margin` of the box around `points`. */
  near(points: readonly Vector[], margin: number, visit: (triangle: number) => void): void {
    const lowX = -extremeOf(points, 0, -1) - margin;
    const lowY = -extremeOf(points, 1, -1) - margin;
    const lowZ = -extremeOf(points, 2, -1) - margin;
    const highX = extremeOf(points, 0, 1) + margin;
    const highY = extremeOf(points, 1, 1) + margin;
    const highZ = extremeOf(points, 2, 1) + margin;
    const { order, firstLeaf, boxes } = this.#nodes;
    // The walk needs no stack: after a node comes the next sibling of it or of an ancestor.
    for (let node = 1; node > 0;) {
      const at = 6 * node;
      const isNear =
        boxes[at] <= highX &&
        boxes[at + 1] <= highY &&
        boxes[at + 2] <= highZ &&
        boxes[at + 3] >= lowX &&
        boxes[at + 4] >= lowY &&
        boxes[at + 5] >= lowZ;
      if (isNear && node < firstLeaf) {
        node = 2 * node + 1;
        continue;
      }
      if (isNear) visit(order[node - firstLeaf]);
      node >>= 31 - Math.clz32(node & -node);
      node--;
    }
  }
}
