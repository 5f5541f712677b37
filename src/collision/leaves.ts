import type { GpuCloth } from '../mesh/gpu-cloth.ts';
import { spatialOrder } from '../mesh/order.ts';
import type { Records } from '../mesh/rest-shape.ts';
import type { Workspace } from './workspace.ts';

/** The leaves are sorted again once this share of them are new since the last time. */
const STALE = 0.05;

/** The order of the vertex slots in the search tree. Any order finds every pair; a good one, sooner. */
export class Leaves {
  #order: Uint32Array<ArrayBuffer> = new Uint32Array();
  #unsorted = 0;

  constructor(
    private readonly cloth: GpuCloth,
    private readonly workspace: Workspace,
  ) {}

  /** By the rest shape. Slots that have never been filled come last. */
  sort(vertices: Records['vertices']): void {
    const points = new Float32Array(3 * vertices.length);
    const parts = Uint32Array.from({ length: vertices.length }, (_, i) => {
      points.set(vertices.vector(i, 'rest'), 3 * i);
      return vertices.get(i, 'stride') > 0 ? vertices.get(i, 'part') : 2 ** 31;
    });
    this.#order = Uint32Array.from(spatialOrder(points, parts));
    this.#unsorted = 0;
    this.cover();
  }

  /** Gives every slot a leaf. It has to follow any change of the slots. */
  cover(): void {
    const { memory, slots } = this.cloth;
    const order = Uint32Array.from({ length: slots.vertices }, (_, n) => this.#order.at(n) ?? n);
    memory.device.queue.writeBuffer(this.workspace.buffers.order, 0, order);
  }

  async follow(splits: number): Promise<void> {
    this.#unsorted += splits;
    if (this.#unsorted <= STALE * this.cloth.slots.vertices) return;
    this.#unsorted = 0;
    this.sort(await this.cloth.readVertices());
  }
}
