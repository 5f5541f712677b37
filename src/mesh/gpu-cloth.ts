import {
  ContactLayout,
  CONTACTS_PER_VERTEX,
  MotionLayout,
  TouchesLayout,
  WorldLayout,
} from '../generated/shaders.ts';
import { readBuffer, type Memory } from '../gpu/memory.ts';
import { packStruct, padVectors, StructArray, unpadVectors } from '../gpu/struct.ts';
import type { StructValues } from '../gpu/struct.ts';
import type { Cloth } from './cloth.ts';
import { packHinges, packTriangles, packVertices, type PackedVertices } from './rest-shape.ts';
import { pointAt } from './vector.ts';

type BufferName =
  | 'world'
  | 'vertices'
  | 'links'
  | 'triangles'
  | 'hinges'
  | 'motions'
  | 'positions'
  | 'contacts'
  | 'touches';

/** A cloth in GPU memory: the buffers of `shaders/mesh/cloth.wgsl`, which all stages share. */
export class GpuCloth {
  readonly buffers: Readonly<Record<BufferName, GPUBuffer>>;
  readonly vertexCount: number;
  readonly neighbourLinks: number;
  readonly #vertices: PackedVertices['vertices'];

  constructor(
    readonly memory: Memory,
    readonly cloth: Cloth,
  ) {
    const { vertices, links, neighbourLinks } = packVertices(cloth);
    this.#vertices = vertices;
    this.vertexCount = cloth.positions.length / 3;
    this.neighbourLinks = neighbourLinks;
    this.buffers = {
      world: memory.uniform('world', WorldLayout.size),
      vertices: memory.storage('vertices', vertices.bytes),
      links: memory.storage('links', links),
      triangles: memory.storage('triangles', packTriangles(cloth)),
      hinges: memory.storage('hinges', packHinges(cloth, new Uint8Array(this.vertexCount))),
      motions: memory.storage('motions', this.vertexCount * MotionLayout.size),
      positions: memory.storage('positions', this.vertexCount * 16, GPUBufferUsage.VERTEX),
      contacts: memory.storage(
        'contacts',
        (this.vertexCount * CONTACTS_PER_VERTEX * ContactLayout.size) / 2,
      ),
      touches: memory.storage('touches', this.vertexCount * TouchesLayout.size),
    };
  }

  /** Puts both states at rest in the rest shape. That is a new start, and not a move. */
  restart(): void {
    const motions = new StructArray(MotionLayout, this.vertexCount);
    for (let i = 0; i < this.vertexCount; i++) {
      motions.set(i, { position: pointAt(this.cloth.positions, i) });
    }
    this.#write('motions', motions.bytes);
    this.#write('touches', new ArrayBuffer(this.buffers.touches.size));
    this.#write('positions', padVectors(this.cloth.positions));
  }

  setWorld(values: Required<StructValues<typeof WorldLayout>>): void {
    this.#write('world', packStruct(WorldLayout, values));
  }

  setPinned(pinned: Uint8Array): void {
    this.#setFlags('pinned', pinned);
    this.#write('hinges', packHinges(this.cloth, pinned));
  }

  setTangled(tangled: Uint8Array): void {
    this.#setFlags('tangled', tangled);
  }

  /** The safe state after all work submitted so far. */
  async readPositions(): Promise<Float32Array> {
    const { device } = this.memory;
    return unpadVectors(await readBuffer(device, this.buffers.positions, this.vertexCount * 16));
  }

  #setFlags(name: 'pinned' | 'tangled', flags: Uint8Array): void {
    flags.forEach((flag, i) => this.#vertices.set(i, { [name]: flag }));
    this.#write('vertices', this.#vertices.bytes);
  }

  #write(name: BufferName, data: ArrayBuffer | Float32Array<ArrayBuffer>): void {
    this.memory.device.queue.writeBuffer(this.buffers[name], 0, data);
  }
}
