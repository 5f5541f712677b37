import * as gpu from '../generated/shaders.ts';
import { joined } from '../gpu/joined.ts';
import { readBuffer } from '../gpu/memory.ts';
import type { Safety } from '../safety/safety.ts';
import type { List } from '../safety/storage.ts';
import type { Colliders } from '../state/colliders.ts';
import type { GpuCloth } from '../state/gpu-cloth.ts';

/** The fields of WGSL's `Counters`. */
export type Counters = Record<keyof typeof gpu.CountersLayout.fields, number>;

const FLOAT_COUNTERS = ['deepestCut', 'travel', 'deflection', 'impact', 'maxStretch', 'lag'];

/** The buffers of `contact/state.wgsl`. */
export class Workspace {
  /** All that a kernel of contact may bind. */
  readonly buffers;
  #constraints: Record<'repulsions' | 'colliderPlanes', GPUBuffer>;

  constructor(
    private readonly cloth: GpuCloth,
    colliders: Colliders,
    private readonly safety: Safety,
  ) {
    const { memory } = cloth;
    const sized = cloth.attach(({ vertices }) => ({ moves: vertices * gpu.MoveLayout.size }));
    const drives = memory.storage(
      'drives',
      gpu.COLLIDERS * gpu.DriveLayout.size,
      GPUBufferUsage.UNIFORM,
    );
    const fixed = {
      ...colliders.buffers,
      control: memory.storage('contact control', gpu.ControlLayout.size),
      extents: memory.storage('extents', gpu.PARTS * gpu.ExtentLayout.size),
      found: memory.storage('island extents', gpu.ISLANDS * gpu.ExtentLayout.size),
      ...{ drives, driven: drives },
    };
    this.#constraints = {
      repulsions: memory.storage('repulsions', 0),
      colliderPlanes: memory.storage('collider planes', 0),
    };
    this.buffers = joined(() => [sized.buffers, fixed, this.#constraints, safety.shared]);
  }

  /** Resizes one of safety's lists, and the constraints that are numbered like it. */
  resize(list: List, capacity: number): void {
    const { lists } = this.safety;
    lists.resize(list, capacity);
    if (list === 'guards') return;
    const [name, { size }] =
      list === 'pairs'
        ? (['repulsions', gpu.RepulsionLayout] as const)
        : (['colliderPlanes', gpu.ColliderPlaneLayout] as const);
    const buffer = this.cloth.memory.replaced(
      this.#constraints[name],
      lists.capacityOf(list) * size,
    );
    this.#constraints = { ...this.#constraints, [name]: buffer };
  }

  /** The kind of the collision steps that are being recorded. */
  chooseSteps(kind: 'short' | 'long' | 'jump'): void {
    const [offset] = gpu.ControlLayout.fields.areLong;
    const flag = Uint32Array.of({ short: 0, long: gpu.LONG_STEPS, jump: gpu.JUMP_STEP }[kind]);
    this.cloth.memory.device.queue.writeBuffer(this.buffers().control, offset, flag);
  }

  /** The counters of all work submitted so far. Their totals then start again from zero. */
  async takeCounters(): Promise<Counters> {
    const { device } = this.cloth.memory;
    const { control } = this.buffers();
    const reading = readBuffer(device, control, gpu.CountersLayout.size);
    device.queue.writeBuffer(control, 0, new Uint8Array(gpu.CountersLayout.size));
    const bytes = await reading;
    const [floats, words] = [new Float32Array(bytes), new Uint32Array(bytes)];
    return Object.fromEntries(
      Object.entries(gpu.CountersLayout.fields).map(([name, [offset]]) => [
        name,
        (FLOAT_COUNTERS.includes(name) ? floats : words)[offset / 4],
      ]),
    ) as Counters;
  }
}
