import { RankLayout } from '../generated/shaders.ts';
import { spatialOrder } from '../geometry/order.ts';
import { StructArray } from '../gpu/struct.ts';
import type { GpuCloth } from './gpu-cloth.ts';
import type { Records } from './rest-shape.ts';

/** The leaves are sorted again once this share of them are new since the last time. */
const STALE = 0.05;

/** The order of the vertex slots that `shaders/state/order.wgsl` describes. */
export class VertexOrder {
  #order: Uint32Array<ArrayBuffer> = new Uint32Array();
  #unsorted = 0;

  constructor(private readonly cloth: GpuCloth) {
    cloth.onResize(() => this.#cover());
  }

  /** By the rest shape. Slots that have never been filled come last. */
  sort(vertices: Records['vertices']): void {
    const points = new Float32Array(3 * vertices.length);
    const parts = Uint32Array.from({ length: vertices.length }, (_, i) => {
      points.set(vertices.vector(i, 'rest'), 3 * i);
      return vertices.get(i, 'medianEdge') > 0 ? vertices.get(i, 'part') : 2 ** 31;
    });
    this.#order = Uint32Array.from(spatialOrder(points, parts));
    this.#unsorted = 0;
    this.#cover();
  }

  /** Gives every slot a leaf. */
  #cover(): void {
    const { memory, slots, buffers } = this.cloth;
    const ranks = new StructArray(RankLayout, slots.vertices);
    for (let place = 0; place < ranks.length; place++) {
      const vertex = this.#order.at(place) ?? place;
      ranks.set(place, { vertex }).set(vertex, { place });
    }
    memory.device.queue.writeBuffer(buffers.order, 0, ranks.bytes);
  }

  async follow(splits: number): Promise<void> {
    this.#unsorted += splits;
    if (this.#unsorted <= STALE * this.cloth.slots.vertices) return;
    this.#unsorted = 0;
    this.sort(await this.cloth.readVertices());
  }
}
