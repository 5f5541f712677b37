import { spatialOrder } from './order.ts';
import type { Surface } from './surface.ts';

/** A box tree over triangles, for the tests that run on the CPU. */
export class TriangleTree {
  readonly #order: Uint32Array;
  readonly #firstLeaf: number;
  /** Low xyz and high xyz of each node. Node n has the children 2n and 2n + 1. */
  readonly #boxes: Float64Array;

  constructor(private readonly surface: Surface) {
    const { positions, indices } = surface;
    const centres = new Float64Array(indices.length);
    for (let n = 0; n < 3 * indices.length; n++) {
      centres[3 * Math.floor(n / 9) + (n % 3)] +=
        positions[3 * indices[Math.floor(n / 3)] + (n % 3)];
    }
    this.#order = spatialOrder(centres);
    this.#firstLeaf = 2 ** Math.ceil(Math.log2(Math.max(this.#order.length, 1)));
    const boxes = (this.#boxes = new Float64Array(12 * this.#firstLeaf));
    for (let node = 2 * this.#firstLeaf - 1; node >= 1; node--) {
      if (node >= this.#firstLeaf) {
        const t = this.#order.at(node - this.#firstLeaf);
        boxes.set(this.#boxOf(t === undefined ? [] : indices.subarray(3 * t, 3 * t + 3)), 6 * node);
        continue;
      }
      for (let k = 0; k < 6; k++) {
        const extreme = k < 3 ? Math.min : Math.max;
        boxes[6 * node + k] = extreme(boxes[12 * node + k], boxes[12 * node + 6 + k]);
      }
    }
  }

  /** Visits every triangle whose box comes within `margin` of the box around `vertices`. */
  near(vertices: Iterable<number>, margin: number, visit: (triangle: number) => void): void {
    const box = this.#boxOf(vertices).map((side, k) => side + (k < 3 ? -margin : margin));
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

  #boxOf(vertices: Iterable<number>): number[] {
    const box = [Infinity, Infinity, Infinity, -Infinity, -Infinity, -Infinity];
    for (const i of vertices) {
      for (let k = 0; k < 3; k++) {
        box[k] = Math.min(box[k], this.surface.positions[3 * i + k]);
        box[k + 3] = Math.max(box[k + 3], this.surface.positions[3 * i + k]);
      }
    }
    return box;
  }
}
