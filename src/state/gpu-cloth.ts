import * as gpu from '../generated/shaders.ts';
import type { Surface } from '../geometry/surface.ts';
import { pointAt } from '../geometry/vector.ts';
import { derived } from '../gpu/joined.ts';
import { compileAll, kernelsOf, type Kernel } from '../gpu/kernel.ts';
import { readBuffer, type Memory, type ReadOnlyBuffer } from '../gpu/memory.ts';
import { Recorder } from '../gpu/recorder.ts';
import {
  packStruct,
  StructArray,
  unpadVectors,
  type Layout,
  type StructValues,
} from '../gpu/struct.ts';
import type { Cloth } from '../mesh/cloth.ts';
import { same } from '../scene/scene.ts';
import type { Places } from './pins.ts';
import { indicesOf, type Records } from './rest-shape.ts';
import {
  checkRoom,
  countsOf,
  PLACES,
  mostThreadsOn,
  sidesSize,
  sizesOf,
  slotsFor,
  threadsOf,
  type Needs,
  type Slots,
} from './slots.ts';

type Named<Name extends string> = Readonly<Record<Name, GPUBuffer>>;
type WorldValues = StructValues<typeof gpu.WorldLayout>;

/** The names under which `shaders/state/edit.wgsl` writes the mesh. */
const writable = (buffers: Named<'vertices' | 'triangles' | 'links' | 'hinges' | 'stencils'>) => ({
  newVertices: buffers.vertices,
  newTriangles: buffers.triangles,
  newLinks: buffers.links,
  newHinges: buffers.hinges,
  newStencils: buffers.stencils,
});

type AllBuffers = Named<
  | keyof ReturnType<typeof sizesOf>
  | 'world'
  | 'fabrics'
  | 'poses'
  | 'ledger'
  | 'handedOut'
  | 'edits'
  | 'edited'
> &
  ReturnType<typeof writable>;

/** The safe state, and the marks that say where it is exempt from the promise. */
type Protected = 'positions' | 'poses' | 'marks';

export type ClothBuffers = Omit<AllBuffers, Protected> &
  Readonly<Record<Protected, ReadOnlyBuffer>>;

/** The right to change the safe state. */
export interface SafeStateWriter {
  /** They are replaced whenever the slots change. */
  buffers(): Named<'newPositions' | 'newPoses'>;
  setExemptions(tangled: Uint8Array, buried: Uint32Array): void;
}

/** A stage's buffers together with the cloth's. `buffers` is replaced whenever the slots change. */
export interface Attachment<Name extends string> {
  buffers: ClothBuffers & Named<Name>;
}

const mapValues = <Name extends string, A, B>(
  record: Record<Name, A>,
  map: (value: A, name: Name) => B,
) =>
  Object.fromEntries(
    Object.entries<A>(record).map(([name, value]) => [name, map(value, name as Name)]),
  ) as Record<Name, B>;

/** A cloth in GPU memory: the buffers of `shaders/state`, which all stages share. */
export class GpuCloth {
  slots: Slots;
  #buffers: AllBuffers;
  #hasWriter = false;
  readonly #adjacency;
  readonly #sizers: ((slots: Slots) => Record<string, number>)[] = [sizesOf];
  readonly #followers: (() => void)[] = [];
  #needs: Needs;
  #world: WorldValues = {};
  /** What the vertices were last weighed for. */
  #weighed = '';
  #marks: Record<keyof typeof gpu.MarkLayout.fields, ArrayLike<number>> = {
    pin: [],
    grabs: [],
    tangled: [],
    buried: [],
  };

  /** The kernels that it takes to load a cloth. */
  static compile(device: GPUDevice): Promise<unknown> {
    return compileAll(Object.values(kernelsOf(device, gpu.stateAdjacencyShader)));
  }

  constructor(
    readonly memory: Memory,
    readonly cloth: Cloth,
    hasColliders: boolean,
  ) {
    this.#adjacency = kernelsOf(memory.device, gpu.stateAdjacencyShader);
    this.#needs = { spare: 0, contacts: 0, hasColliders };
    this.slots = slotsFor(countsOf(cloth), this.#needs);
    checkRoom(memory.device, this.slots);
    const sized = mapValues(sizesOf(this.slots), (size, name) => memory.storage(name, size));
    const ledger = memory.storage('ledger', gpu.LedgerLayout.size, GPUBufferUsage.UNIFORM);
    const edits = memory.storage('edits', gpu.EditsLayout.size, GPUBufferUsage.UNIFORM);
    this.#buffers = {
      ...{ ledger, handedOut: ledger, edits, edited: edits },
      ...sized,
      ...writable(sized),
      world: memory.uniform('world', gpu.WorldLayout.size),
      fabrics: memory.uniform('fabrics', gpu.PIECES * gpu.FabricLayout.size),
      poses: memory.storage('poses', gpu.COLLIDERS * gpu.PoseLayout.size, GPUBufferUsage.UNIFORM),
    };
  }

  get buffers(): ClothBuffers {
    return this.#buffers;
  }

  /** There is only one, and `Safety` takes it. */
  takeWriter(): SafeStateWriter {
    if (this.#hasWriter) throw new Error('The safe state has a writer already.');
    this.#hasWriter = true;
    return {
      buffers: derived(
        () => this.#buffers,
        ({ positions, poses }) => ({ newPositions: positions, newPoses: poses }),
      ),
      setExemptions: (tangled, buried) => {
        this.#marks = { ...this.#marks, tangled, buried };
        this.#writeMarks();
        this.#runOnVertices(this.#adjacency.exempt);
      },
    };
  }

  /** Gives a stage the buffers that `sizes` asks for, and keeps them that large. */
  attach<Name extends string>(sizes: (slots: Slots) => Record<Name, number>): Attachment<Name> {
    let own = mapValues(sizes(this.slots), (size, name) => this.memory.storage(name, size));
    const attachment = { buffers: { ...this.#buffers, ...own } };
    this.#sizers.push(sizes);
    this.#followers.push(() => {
      own = this.#resized(own, sizes);
      attachment.buffers = { ...this.#buffers, ...own };
    });
    return attachment;
  }

  /** Calls `listener` whenever there are more or fewer spare slots. */
  onResize(listener: () => void): void {
    let { spare } = this.slots;
    this.#followers.push(() => {
      if (spare !== this.slots.spare) listener();
      ({ spare } = this.slots);
    });
  }

  /** Whether every buffer and dispatch would be within the device's limits, with that many spare vertices. */
  hasRoomFor(spare: number): boolean {
    const slots = slotsFor(countsOf(this.cloth), { ...this.#needs, spare });
    const sizes = this.#sizers.flatMap((sizes) => Object.values(sizes(slots)));
    const { device } = this.memory;
    return (
      Math.max(...sizes) <= device.limits.maxStorageBufferBindingSize &&
      threadsOf(slots) <= mostThreadsOn(device)
    );
  }

  /** Makes room between two time steps, for more splits or contacts. */
  reserve(needs: Partial<Needs>): void {
    const before = this.slots;
    this.#resize(needs);
    if (this.slots.spare === before.spare) return;
    // The triangles' collider contacts now start further on. They find their forces again in one step.
    this.#clear(
      'colliderContacts',
      gpu.SLOTS_PER_VERTEX * before.vertices * gpu.ColliderContactLayout.size,
    );
    this.#rebuildNow();
  }

  /** Starts the mesh and the dynamics state anew. */
  restart(records: Records, positions: Float32Array, velocities: Float32Array): void {
    this.#resize({ spare: records.vertices.length - this.cloth.positions.length / 3 });
    const motions = new StructArray(gpu.MotionLayout, this.slots.vertices);
    for (let i = 0; i < motions.length; i++) {
      motions.set(i, { position: pointAt(positions, i), velocity: pointAt(velocities, i) });
    }
    for (const name of ['vertices', 'triangles'] as const) {
      this.#write(name, records[name].bytes);
    }
    this.#write('motions', motions.bytes);
    this.#clear('touches');
    this.#clear('colliderContacts');
    this.#rebuildNow();
  }

  setWorld(values: WorldValues): void {
    this.#world = {
      ...this.#world,
      ...values,
      vertexCount: this.slots.vertices,
      triangleCount: this.slots.triangles,
      hingeCount: this.slots.hinges,
      loadedVertices: this.cloth.positions.length / 3,
      loadedTriangles: this.cloth.indices.length / 3,
    };
    this.#write('world', packStruct(gpu.WorldLayout, this.#world));
  }

  setFabrics(fabrics: Required<StructValues<typeof gpu.FabricLayout>>[]): void {
    const table = new StructArray(gpu.FabricLayout, fabrics.length);
    fabrics.forEach((fabric, p) => table.set(p, fabric));
    this.#write('fabrics', table.bytes);
    const weighed = JSON.stringify(fabrics.map(({ density, restScale }) => [density, restScale]));
    if (weighed === this.#weighed) return;
    this.#weighed = weighed;
    this.#runOnVertices(this.#adjacency.weighVertices);
  }

  /** `placed` is for pins whose places have changed. */
  setPins(table: ArrayBuffer | undefined, placed?: Places): void {
    if (table) this.#write('pins', table);
    if (placed) this.memory.device.queue.writeBuffer(this.#buffers.pins, PLACES, placed.places);
  }

  /** Says which pin holds each loaded vertex, and where those hold theirs that have places of their own. */
  setPinOwners(pin: Uint16Array, placed?: Places): void {
    this.#marks = { ...this.#marks, pin, grabs: placed?.flags ?? [] };
    if (placed) this.#resize({ hasPlaces: true });
    this.setPins(undefined, placed);
    this.#rebuildNow();
  }

  /** Derives the adjacency from the triangles. Unless `forced`, it runs only if they have changed. */
  rebuild(recorder: Recorder, forced = false, buffers = this.buffers): void {
    const [adjacency, slots] = [this.#adjacency, this.slots];
    recorder.run(adjacency.chainCorners, buffers, slots.triangles, Number(forced));
    recorder.run(adjacency.gatherFans, buffers, slots.vertices, Number(forced));
    recorder.run(adjacency.findHinges, buffers, slots.triangles, Number(forced));
    recorder.run(adjacency.weighHinges, buffers, slots.hinges, Number(forced));
    recorder.run(adjacency.gatherNeighbours, buffers, slots.vertices, Number(forced));
  }

  /** The safe state after all work submitted so far, with a position for every slot. */
  async readSurface(): Promise<Surface<Float32Array>> {
    const { slots, cloth } = this;
    const [positions, triangles] = await Promise.all([
      this.readPositions(),
      slots.spare > 0 && this.#read('triangles', gpu.TriangleLayout),
    ]);
    return {
      positions,
      indices: triangles ? indicesOf({ triangles }) : cloth.indices,
    };
  }

  async readPositions(): Promise<Float32Array> {
    const { memory, buffers, slots } = this;
    return unpadVectors(await readBuffer(memory.device, buffers.positions, slots.vertices * 16));
  }

  readVertices(): Promise<Records['vertices']> {
    return this.#read('vertices', gpu.VertexLayout);
  }

  async readRecords(): Promise<Records> {
    const [vertices, triangles] = await Promise.all([
      this.readVertices(),
      this.#read('triangles', gpu.TriangleLayout),
    ]);
    return { vertices, triangles };
  }

  readMotions() {
    return this.#read('motions', gpu.MotionLayout);
  }

  async #read<L extends Layout>(name: keyof ReturnType<typeof sizesOf>, layout: L) {
    const size = sizesOf(this.slots)[name];
    return new StructArray(layout, await readBuffer(this.memory.device, this.#buffers[name], size));
  }

  #resize(needs: Partial<Needs>): void {
    const before = this.slots;
    this.#needs = { ...this.#needs, ...needs };
    this.slots = slotsFor(countsOf(this.cloth), this.#needs);
    this.setWorld({});
    if (same(this.slots, before)) return;
    const resized = this.#resized(this.#buffers, sizesOf);
    this.#buffers = { ...this.#buffers, ...resized, ...writable(resized) };
    for (const follow of this.#followers) follow();
  }

  #resized<Name extends string>(
    buffers: Named<NoInfer<Name>>,
    sizes: (slots: Slots) => Record<Name, number>,
  ) {
    return mapValues(sizes(this.slots), (size, name) => this.memory.resized(buffers[name], size));
  }

  #rebuildNow(): void {
    this.#writeMarks();
    const sides = this.memory.storage('sides', sidesSize(this.slots));
    const recorder = new Recorder(this.memory.device);
    this.rebuild(recorder, true, { ...this.#buffers, sides });
    recorder.submit();
    this.memory.free(sides);
  }

  #runOnVertices(kernel: Kernel<AllBuffers>): void {
    const recorder = new Recorder(this.memory.device);
    recorder.run(kernel, this.#buffers, this.slots.vertices);
    recorder.submit();
  }

  #writeMarks(): void {
    const marks = new StructArray(gpu.MarkLayout, this.slots.vertices);
    const { pin, grabs, tangled, buried } = this.#marks;
    marks.setColumn('pin', pin).setColumn('grabs', grabs);
    marks.setColumn('tangled', tangled).setColumn('buried', buried);
    this.#write('marks', marks.bytes);
  }

  #clear(name: keyof AllBuffers, from = 0): void {
    const encoder = this.memory.device.createCommandEncoder({ label: `clearing ${name}` });
    encoder.clearBuffer(this.#buffers[name], Math.min(from, this.#buffers[name].size));
    this.memory.device.queue.submit([encoder.finish()]);
  }

  #write(name: keyof AllBuffers, data: ArrayBuffer | Float32Array<ArrayBuffer>): void {
    this.memory.device.queue.writeBuffer(this.#buffers[name], 0, data);
  }
}
