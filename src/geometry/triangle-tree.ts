import { orderInSpace } from './order.ts';
import { cornersOf, triangleCentres, type Surface } from './surface.ts';
import type { Vector } from './vector.ts';
import { atOnce, isPause, within, type Work } from './work.ts';

/** Low xyz and high xyz. */
function boxOf(points: readonly Vector[]): number[] {
  const box = [Infinity, Infinity, Infinity, -Infinity, -Infinity, -Infinity];
  for (const point of points) {
    for (let k = 0; k < 3; k++) {
      box[k] = Math.min(box[k], point[k]);
      box[k + 3] = Math.max(box[k + 3], point[k]);
    }
  }
  return box;
}

interface Nodes {
  order: Uint32Array;
  firstLeaf: number;
  /** Low xyz and high xyz of each node. Node n has the children 2n and 2n + 1. */
  boxes: Float64Array;
}

function* fitNodes(surface: Surface): Work<Nodes> {
  const order = yield* within(0, 0.5, orderInSpace(triangleCentres(surface)));
  const firstLeaf = 2 ** Math.ceil(Math.log2(Math.max(order.length, 1)));
  const boxes = new Float64Array(12 * firstLeaf);
  for (let node = 2 * firstLeaf - 1; node >= 1; node--) {
    if (isPause(node)) yield 1 - node / (4 * firstLeaf);
    if (node >= firstLeaf) {
      const t = order.at(node - firstLeaf);
      boxes.set(boxOf(t === undefined ? [] : cornersOf(surface, t)), 6 * node);
      continue;
    }
    for (let k = 0; k < 6; k++) {
      const extreme = k < 3 ? Math.min : Math.max;
      boxes[6 * node + k] = extreme(boxes[12 * node + k], boxes[12 * node + 6 + k]);
    }
  }
  return { order, firstLeaf, boxes };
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
    const [lowX, lowY, lowZ, highX, highY, highZ] = boxOf(points);
    const { order, firstLeaf, boxes } = this.#nodes;
    // The walk needs no stack: after a node comes the next sibling of it or of an ancestor.
    for (let node = 1; node > 0;) {
      const at = 6 * node;
      const isNear =
        boxes[at] <= highX + margin &&
        boxes[at + 1] <= highY + margin &&
        boxes[at + 2] <= highZ + margin &&
        boxes[at + 3] >= lowX - margin &&
        boxes[at + 4] >= lowY - margin &&
        boxes[at + 5] >= lowZ - margin;
      if (isNear && node < firstLeaf) {
        node = 2 * node + 1;
        continue;
      }
      if (isNear) visit(order[node - firstLeaf]);
      while (node % 2 === 0) node >>= 1;
      node--;
    }
  }
}
