import type { Vector } from '../scene/scene.ts';
import { spatialOrder } from './order.ts';
import { cornersOf, triangleCentres, type Surface } from './surface.ts';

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

/** A box tree over triangles, for the tests that run on the CPU. */
export class TriangleTree {
  readonly #order: Uint32Array;
  readonly #firstLeaf: number;
  /** Low xyz and high xyz of each node. Node n has the children 2n and 2n + 1. */
  readonly #boxes: Float64Array;

  constructor(surface: Surface) {
    this.#order = spatialOrder(triangleCentres(surface));
    this.#firstLeaf = 2 ** Math.ceil(Math.log2(Math.max(this.#order.length, 1)));
    const boxes = (this.#boxes = new Float64Array(12 * this.#firstLeaf));
    for (let node = 2 * this.#firstLeaf - 1; node >= 1; node--) {
      if (node >= this.#firstLeaf) {
        const t = this.#order.at(node - this.#firstLeaf);
        boxes.set(boxOf(t === undefined ? [] : cornersOf(surface, t)), 6 * node);
        continue;
      }
      for (let k = 0; k < 6; k++) {
        const extreme = k < 3 ? Math.min : Math.max;
        boxes[6 * node + k] = extreme(boxes[12 * node + k], boxes[12 * node + 6 + k]);
      }
    }
  }

  /** Visits every triangle whose box comes within `margin` of the box around `points`. */
  near(points: readonly Vector[], margin: number, visit: (triangle: number) => void): void {
    const box = boxOf(points).map((side, k) => side + (k < 3 ? -margin : margin));
    const boxes = this.#boxes;
    const stack = [1];
    for (let node = stack.pop(); node; node = stack.pop()) {
      let apart = false;
      for (let k = 0; k < 3; k++) {
        apart ||= boxes[6 * node + k] > box[k + 3] || boxes[6 * node + k + 3] < box[k];
      }
      if (apart) continue;
      if (node < this.#firstLeaf) stack.push(2 * node, 2 * node + 1);
      else visit(this.#order[node - this.#firstLeaf]);
    }
  }
}
