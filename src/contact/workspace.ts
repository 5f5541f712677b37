import {
  BRANCHES,
  ContactLayout,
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
import { readBuffer, type Memory } from '../gpu/memory.ts';
import { StructArray } from '../gpu/struct.ts';
import type { GpuCloth } from '../state/gpu-cloth.ts';
import type { Slots } from '../state/slots.ts';
import type { Colliders } from './colliders.ts';
import {
  CALM_STEPS,
  capacityFor,
  expectedOf,
  firstCapacity,
  isMoving,
  type Capacity,
} from './lists.ts';

/** The fields of WGSL's `Counters`. */
export type Counters = Record<keyof typeof CountersLayout.fields, number>;

const LISTS = { pairs: PairLayout.size, guards: GuardLayout.size, fences: FenceLayout.size };
const NAMES = ['pairs', 'guards', 'fences'] as const;
const FLOAT_COUNTERS = ['deepestCut', 'strides', 'maxStretch', 'lag'];

function nodeCount(leaves: number): number {
  return leaves <= BRANCHES ? leaves : leaves + nodeCount(Math.ceil(leaves / BRANCHES));
}

const sizesOf = ({ vertices }: Slots) => ({
  moves: vertices * MoveLayout.size,
  tallies: vertices * TallyLayout.size,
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

/** The collision kernels' buffers. The lists grow and shrink as the counters say. */
export class Workspace {
  /** Lists of a given capacity change only once they have to. */
  readonly #isFixed: boolean;
  #calmSteps = 0;
  readonly #memory: Memory;
  readonly #attachment: ReturnType<typeof allocate>;

  constructor(
    private readonly cloth: GpuCloth,
    colliders: Colliders,
    capacity?: Partial<Capacity>,
  ) {
    this.#memory = cloth.memory;
    this.#isFixed = capacity !== undefined;
    const first = (list: keyof Capacity) =>
      Math.min(firstCapacity(cloth.slots, list), this.#most(LISTS[list]));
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
    return this.cloth.slots.vertices;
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
   * Makes room for what was asked in so many time `steps`, and returns whether a list was full. If the
   * device cannot hold that much, this throws `too-large`, as the cloth would stand still for ever.
   */
  fit(counters: Counters, steps = 0): boolean {
    const { mostPairs, mostGuards, mostFences, mostContacts, strides } = counters;
    const asked: Capacity = { pairs: mostPairs, guards: mostGuards, fences: mostFences };
    const full = NAMES.filter((list) => asked[list] > this.#capacityOf(list));
    for (const list of full) this.#resize(list, asked[list]);

    this.#calmSteps = isMoving(strides) ? 0 : this.#calmSteps + steps;
    const soon = expectedOf(this.cloth.slots, strides, mostPairs);
    const foreseen = { pairs: soon.pairs, guards: Math.max(soon.guards, mostGuards) };
    this.#reserve(
      { ...asked, ...(!this.#isFixed && foreseen) },
      Math.max(soon.contacts, mostContacts),
    );
    return full.length > 0;
  }

  /** The share of each list that is in use. The solver's grips are numbered like the contacts. */
  filled({ mostPairs, mostGuards, mostFences, mostContacts }: Counters): Record<string, number> {
    const share = (count: number, capacity: number) => Math.min(count / Math.max(capacity, 1), 1);
    const contacts = share(mostContacts, this.cloth.slots.contacts);
    return {
      pairs: share(mostPairs, this.#capacityOf('pairs')),
      guards: share(mostGuards, this.#capacityOf('guards')),
      fences: share(mostFences, this.#capacityOf('fences')),
      contacts,
      grips: contacts,
    };
  }

  /** Makes room ahead of time, for cloth that is about to go so many `strides` in a time step. */
  expect(strides: number): void {
    if (this.#isFixed || !isMoving(strides)) return;
    this.#calmSteps = 0;
    const { contacts, ...lists } = expectedOf(this.cloth.slots, strides, 0);
    this.#reserve({ ...lists, fences: 0 }, contacts);
  }

  #reserve(needed: Capacity, neededContacts: number): void {
    for (const list of NAMES) {
      // Nothing shows ahead of time that cloth will need fences.
      const calm = this.#calmSteps >= CALM_STEPS && !this.#isFixed && list !== 'fences';
      const now = this.#capacityOf(list);
      const capacity = capacityFor(now, needed[list], this.#most(LISTS[list]), calm);
      if (capacity !== now) this.#resize(list, capacity);
    }
    // Contacts outlast a time step, so their list never shrinks.
    const now = this.cloth.slots.contacts;
    const contacts = capacityFor(now, neededContacts, this.#most(ContactLayout.size));
    if (contacts > now) this.cloth.reserve({ contacts });
  }

  #capacityOf(list: keyof Capacity): number {
    return Math.floor(this.buffers[list].size / LISTS[list]);
  }

  #resize(list: keyof Capacity, capacity: number): void {
    const old = this.buffers[list];
    this.buffers = { ...this.buffers, [list]: this.#memory.storage(list, capacity * LISTS[list]) };
    this.#memory.free(old);
  }

  /** How many things of that size a buffer can hold. */
  #most(size: number): number {
    return Math.floor(this.#memory.device.limits.maxStorageBufferBindingSize / size);
  }
}
