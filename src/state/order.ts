import { RankLayout } from '../generated/shaders.ts';
import { orderInSpace } from '../geometry/order.ts';
import { type Work } from '../geometry/work.ts';
import { StructArray } from '../gpu/struct.ts';
import { inSlices } from '../scene/slices.ts';
import type { GpuCloth } from './gpu-cloth.ts';
import type { Records } from './rest-shape.ts';

/** The leaves are sorted again once this share of them are new since the last time. */
const STALE = 0.05;

/** Orders the slots by their parts and their rest shape. Those that have never been filled come last. */
export function* orderOf(vertices: Records['vertices']): Work<Uint32Array> {
  const points = new Float32Array(3 * vertices.length);
  const parts = new Uint32Array(vertices.length);
  for (let i = 0; i < parts.length; i++) {
    for (let k = 0; k < 3; k++) points[3 * i + k] = vertices.get(i, 'rest', k);
    parts[i] = vertices.get(i, 'medianEdge') > 0 ? vertices.get(i, 'part') : 2 ** 31;
  }
  return yield* orderInSpace(points, parts);
}

/** The order of the vertex slots that `shaders/state/order.wgsl` describes. */
export class VertexOrder {
  #order: Uint32Array = new Uint32Array();
  #unsorted = 0;

  constructor(private readonly cloth: GpuCloth) {
    cloth.onResize(() => this.#cover());
  }

  restart(order: Uint32Array): void {
    this.#order = order;
    this.#unsorted = 0;
    this.#cover();
  }

  /** After so many more `splits`. The cloth may run on meanwhile, since any order will do. */
  async follow(splits: number): Promise<void> {
    this.#unsorted += splits;
    if (this.#unsorted <= STALE * this.cloth.slots.vertices) return;
    this.#unsorted = 0;
    this.#order = await inSlices(orderOf(await this.cloth.readVertices()));
    this.#cover();
  }

  /** Gives every slot a leaf. */
  #cover(): void {
    const { memory, slots, buffers } = this.cloth;
    const leaves = new Uint32Array(slots.vertices).map((_, place) => this.#order[place] ?? place);
    const places = new Uint32Array(slots.vertices);
    leaves.forEach((vertex, place) => (places[vertex] = place));
    const ranks = new StructArray(RankLayout, slots.vertices);
    ranks.setColumn('vertex', leaves).setColumn('place', places);
    memory.device.queue.writeBuffer(buffers.order, 0, ranks.bytes);
  }
}
