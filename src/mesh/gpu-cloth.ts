import * as gpu from '../generated/shaders.ts';
import { readBuffer, type Memory } from '../gpu/memory.ts';
import { packStruct, padVectors, StructArray, unpadVectors } from '../gpu/struct.ts';
import type { StructValues } from '../gpu/struct.ts';
import type { Cloth } from './cloth.ts';
import { packHinges } from './hinges.ts';
import { packTriangles, packVertices, type PackedVertices } from './rest-shape.ts';
import { pointAt } from './vector.ts';

type BufferName =
  | 'world'
  | 'fabrics'
  | 'pins'
  | 'vertices'
  | 'links'
  | 'triangles'
  | 'hinges'
  | 'motions'
  | 'positions'
  | 'contacts'
  | 'touches'
  | 'supports';

/** A cloth in GPU memory: the buffers of `shaders/mesh`, which all stages share. */
export class GpuCloth {
  readonly buffers: Readonly<Record<BufferName, GPUBuffer>>;
  readonly vertexCount: number;
  readonly triangleCount: number;
  readonly hingeCount: number;
  /** Zero in a scene with no collider. */
  readonly supportCount: number;
  readonly neighbourLinks: number;
  readonly #vertices: PackedVertices['vertices'];

  constructor(
    readonly memory: Memory,
    readonly cloth: Cloth,
    hasColliders: boolean,
  ) {
    const { vertices, links, neighbourLinks } = packVertices(cloth);
    const count = (this.vertexCount = cloth.positions.length / 3);
    this.#vertices = vertices;
    this.triangleCount = cloth.indices.length / 3;
    this.hingeCount = cloth.topology.hinges.length / 4;
    this.supportCount = hasColliders
      ? gpu.SUPPORTS_PER_VERTEX * count + gpu.SUPPORTS_PER_TRIANGLE * this.triangleCount
      : 0;
    this.neighbourLinks = neighbourLinks;
    const contactCount = (count * gpu.CONTACTS_PER_VERTEX) / 2;
    this.buffers = {
      world: memory.uniform('world', gpu.WorldLayout.size),
      fabrics: memory.uniform('fabrics', gpu.PIECES * gpu.FabricLayout.size),
      pins: memory.uniform('pins', gpu.PINS * gpu.PinLayout.size),
      vertices: memory.storage('vertices', vertices.bytes),
      links: memory.storage('links', links),
      triangles: memory.storage('triangles', packTriangles(cloth)),
      hinges: memory.storage('hinges', packHinges(cloth, [])),
      motions: memory.storage('motions', count * gpu.MotionLayout.size),
      positions: memory.storage('positions', count * 16),
      contacts: memory.storage('contacts', contactCount * gpu.ContactLayout.size),
      touches: memory.storage('touches', count * gpu.TouchesLayout.size),
      supports: memory.storage('supports', this.supportCount * gpu.SupportLayout.size),
    };
  }

  /** Puts both states at `positions`. That is a new start, and not a move. */
  restart(positions: Float32Array, velocities: Float32Array): void {
    const motions = new StructArray(gpu.MotionLayout, this.vertexCount);
    for (let i = 0; i < this.vertexCount; i++) {
      motions.set(i, { position: pointAt(positions, i), velocity: pointAt(velocities, i) });
    }
    this.#write('motions', motions.bytes);
    this.#write('touches', new ArrayBuffer(this.buffers.touches.size));
    this.#write('supports', new ArrayBuffer(this.buffers.supports.size));
    this.#write('positions', padVectors(positions));
  }

  setWorld(values: Required<StructValues<typeof gpu.WorldLayout>>): void {
    this.#write('world', packStruct(gpu.WorldLayout, values));
  }

  setFabrics(fabrics: Required<StructValues<typeof gpu.FabricLayout>>[]): void {
    const table = new StructArray(gpu.FabricLayout, fabrics.length);
    fabrics.forEach((fabric, p) => table.set(p, fabric));
    this.#write('fabrics', table.bytes);
  }

  setPins(table: ArrayBuffer): void {
    this.#write('pins', table);
  }

  /** Says which pin holds each vertex. */
  setHolders(holders: Uint16Array): void {
    holders.forEach((pin, i) => this.#vertices.set(i, { pin }));
    this.#write('vertices', this.#vertices.bytes);
    this.#write('hinges', packHinges(this.cloth, holders));
  }

  setExemptions(tangled: Uint8Array, buried: Uint32Array): void {
    tangled.forEach((flag, i) => this.#vertices.set(i, { tangled: flag, buried: buried[i] }));
    this.#write('vertices', this.#vertices.bytes);
  }

  /** The safe state after all work submitted so far. */
  async readPositions(): Promise<Float32Array> {
    const { device } = this.memory;
    return unpadVectors(await readBuffer(device, this.buffers.positions, this.vertexCount * 16));
  }

  async readVelocities(): Promise<Float32Array> {
    const bytes = await readBuffer(this.memory.device, this.buffers.motions);
    const motions = new StructArray(gpu.MotionLayout, bytes);
    return Float32Array.from({ length: 3 * this.vertexCount }, (_, n) =>
      motions.get(Math.floor(n / 3), 'velocity', n % 3),
    );
  }

  #write(name: BufferName, data: ArrayBuffer | Float32Array<ArrayBuffer>): void {
    this.memory.device.queue.writeBuffer(this.buffers[name], 0, data);
  }
}
