import {
  BRANCHES,
  ControlLayout,
  CountersLayout,
  ExtentLayout,
  FenceLayout,
  GuardLayout,
  MoveLayout,
  NodeLayout,
  PairLayout,
  PARTS,
  TallyLayout,
} from '../generated/shaders.ts';
import type { Colliders } from '../colliders/colliders.ts';
import { readBuffer, type Memory } from '../gpu/memory.ts';
import { StructArray } from '../gpu/struct.ts';
import type { GpuCloth } from '../mesh/gpu-cloth.ts';
import type { Slots } from '../mesh/slots.ts';

export interface Capacity {
  pairs: number;
  guards: number;
  fences: number;
}

/** The fields of WGSL's `Counters`. */
export type Counters = Record<keyof typeof CountersLayout.fields, number>;

const FIRST_CAPACITY_PER_VERTEX: Capacity = { pairs: 16, guards: 4, fences: 3 };
/** A list grows once it is this full, so that it seldom overflows, and then to this much room. */
const GROW_AT = 0.6;
const HEADROOM = 2.5;
const LISTS = { pairs: PairLayout.size, guards: GuardLayout.size, fences: FenceLayout.size };
const FLOAT_COUNTERS = ['deepestCut', 'strides', 'maxStretch', 'lag'];

function nodeCount(leaves: number): number {
  return leaves <= BRANCHES ? leaves : leaves + nodeCount(Math.ceil(leaves / BRANCHES));
}

const sizesOf = ({ vertices }: Slots) => ({
  moves: vertices * MoveLayout.size,
  tallies: vertices * TallyLayout.size,
  order: vertices * 4,
  nodes: nodeCount(vertices) * NodeLayout.size,
});

function allocate(cloth: GpuCloth, colliders: Colliders, capacity: Capacity) {
  const { memory } = cloth;
  return cloth.attach(sizesOf, {
    ...colliders.buffers,
    control: memory.storage('collision control', ControlLayout.size),
    extents: memory.storage('extents', PARTS * ExtentLayout.size),
    pairs: memory.storage('pairs', capacity.pairs * LISTS.pairs),
    guards: memory.storage('guards', capacity.guards * LISTS.guards),
    fences: memory.storage('fences', capacity.fences * LISTS.fences),
  });
}

/** The collision kernels' buffers. The lists grow when the counters say so. */
export class Workspace {
  readonly #memory: Memory;
  readonly #attachment: ReturnType<typeof allocate>;

  constructor(
    private readonly cloth: GpuCloth,
    colliders: Colliders,
    capacity?: Partial<Capacity>,
  ) {
    this.#memory = cloth.memory;
    const first = (list: keyof Capacity) =>
      Math.min(FIRST_CAPACITY_PER_VERTEX[list] * cloth.slots.vertices, this.#most(list));
    const fences = colliders.shapes.length > 0 ? first('fences') : 0;
    const sizes = { pairs: first('pairs'), guards: first('guards'), fences, ...capacity };
    this.#attachment = allocate(cloth, colliders, sizes);
  }

  get buffers(): ReturnType<typeof allocate>['buffers'] {
    return this.#attachment.buffers;
  }

  set buffers(buffers) {
    this.#attachment.buffers = buffers;
  }

  /** Threads for a kernel that walks a list. */
  get listThreads(): number {
    return 2 * this.cloth.slots.vertices;
  }

  /** The counters of all work submitted so far. Their totals then start again from zero. */
  async takeCounters(): Promise<Counters> {
    const { device } = this.#memory;
    const { control } = this.buffers;
    const reading = readBuffer(device, control);
    device.queue.writeBuffer(control, 0, new Uint8Array(CountersLayout.size));
    const bytes = await reading;

    const floats = new Float32Array(bytes);
    const counters = Object.fromEntries(
      Object.entries(CountersLayout.fields).map(([name, { offset }]) => [
        name,
        (FLOAT_COUNTERS.includes(name) ? floats : new Uint32Array(bytes))[offset / 4],
      ]),
    ) as Counters;
    const latest = new StructArray(ControlLayout, bytes);
    counters.mostPairs = Math.max(counters.mostPairs, latest.get(0, 'pairCount'));
    counters.mostGuards = Math.max(counters.mostGuards, latest.get(0, 'guardCount'));
    counters.mostFences = Math.max(counters.mostFences, latest.get(0, 'fenceCount'));
    return counters;
  }

  /**
   * Makes room for what was asked, and returns whether a list grew. If the device cannot hold
   * that much, this throws `too-large`, because the cloth would otherwise stand still for ever.
   */
  grow({ mostPairs, mostGuards, mostFences }: Counters): boolean {
    return [
      this.#growList('pairs', mostPairs),
      this.#growList('guards', mostGuards),
      this.#growList('fences', mostFences),
    ].includes(true);
  }

  #growList(list: keyof Capacity, asked: number): boolean {
    const old = this.buffers[list];
    const capacity = Math.floor(old.size / LISTS[list]);
    const wanted = Math.max(asked, Math.min(Math.ceil(HEADROOM * asked), this.#most(list)));
    if (asked <= GROW_AT * capacity || wanted <= capacity) return false;
    this.buffers = { ...this.buffers, [list]: this.#memory.storage(list, wanted * LISTS[list]) };
    this.#memory.free(old);
    return true;
  }

  #most(list: keyof Capacity): number {
    return Math.floor(this.#memory.device.limits.maxStorageBufferBindingSize / LISTS[list]);
  }
}
