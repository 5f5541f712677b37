import * as gpu from '../generated/shaders.ts';
import type { Capacity, List, Lists } from '../safety/storage.ts';
import type { GpuCloth } from '../state/gpu-cloth.ts';
import { LISTS } from './tuning.ts';
import type { Counters, Workspace } from './workspace.ts';

/** The bytes of an entry in the largest buffer that is numbered like each list. */
const ENTRIES: Capacity = {
  pairs: gpu.RepulsionLayout.size,
  guards: gpu.GuardPlaneLayout.size,
  colliderGuards: gpu.ColliderPlaneLayout.size,
};
const NAMES = Object.keys(ENTRIES) as List[];

const isMoving = (travel: number): boolean => travel > LISTS.moving.travel;

const askedIn = (counters: Counters): Capacity => ({
  pairs: counters.mostPairs,
  guards: counters.mostGuards,
  colliderGuards: counters.mostColliderGuards,
});

/** The capacity for a list that is to hold `needed`, of `most` at most. It shrinks only if `calm`. */
function capacityFor(now: number, needed: number, most: number, calm = false): number {
  const { growAt, headroom, shrinkAt, fewest } = LISTS;
  if (needed > growAt * now) return Math.max(now, Math.min(Math.ceil(headroom * needed), most));
  const snug = Math.max(Math.ceil(headroom * needed), fewest);
  return calm && now > shrinkAt * Math.max(needed, fewest) ? snug : now;
}

/** Decides how much room the lists get. Counters come back late, so it has to be made before it is needed. */
export class ListSizer {
  /** Lists of a given capacity change only once they have to. */
  readonly isFixed: boolean;
  #calmSteps = 0;
  #latest?: Capacity;

  constructor(
    private readonly cloth: GpuCloth,
    private readonly lists: Lists,
    private readonly workspace: Workspace,
    capacity?: Partial<Capacity>,
  ) {
    this.isFixed = capacity !== undefined;
    const { vertices, colliderContacts } = cloth.slots;
    for (const list of NAMES) {
      const isUsed = list !== 'colliderGuards' || colliderContacts > 0;
      const first = Math.min(isUsed ? LISTS.first[list] * vertices : 0, this.#most(ENTRIES[list]));
      workspace.resize(list, capacity?.[list] ?? first);
    }
  }

  /**
   * Makes room for what was asked in so many time `steps`, and returns whether a list was full. If the
   * device cannot hold that much, this throws `too-large`, as the cloth would stand still for ever.
   */
  fit(counters: Counters, steps = 0, counted = askedIn(counters)): boolean {
    // No guards are listed from a full list of pairs. There would have been more in proportion.
    const excess = counted.pairs / this.lists.capacityOf('pairs');
    const hidden = excess > 1 ? excess * (this.#latest?.guards ?? 0) : 0;
    const guards = Math.min(Math.ceil(hidden), this.#most(ENTRIES.guards));
    const asked = { ...counted, guards: Math.max(counted.guards, guards) };
    const full = NAMES.filter((list) => asked[list] > this.lists.capacityOf(list));
    const headroom = steps === 0 ? LISTS.firstHeadroom : LISTS.headroom;
    for (const list of full) {
      const roomy = Math.min(Math.ceil(headroom * asked[list]), this.#most(ENTRIES[list]));
      this.workspace.resize(list, Math.max(roomy, asked[list]));
    }

    this.#calmSteps = isMoving(counters.travel) ? 0 : this.#calmSteps + steps;
    const soon = this.#expected(counters.travel, asked.pairs);
    // Guards come in bursts, so they are expected to grow as much again.
    const growth = Math.max(asked.guards - (this.#latest?.guards ?? Infinity), 0);
    const foreseen = { pairs: soon.pairs, guards: Math.max(soon.guards, asked.guards + growth) };
    this.#latest = asked;
    this.#reserve(
      { ...asked, ...(!this.isFixed && foreseen) },
      Math.max(soon.contacts, counters.mostContacts),
    );
    return full.length > 0;
  }

  /** Makes room ahead of time, for cloth that is about to go so many max displacements in a time step. */
  expect(travel: number): void {
    if (this.isFixed || !isMoving(travel)) return;
    this.#calmSteps = 0;
    const { contacts, ...lists } = this.#expected(travel, 0);
    this.#reserve({ ...lists, colliderGuards: 0 }, contacts);
  }

  /** Makes room for thin layers that go from long collision steps to short ones, whose balls are larger. */
  expectShortSteps(): void {
    if (this.isFixed || !this.#latest) return;
    const { pairs, guards } = this.#latest;
    const more = LISTS.thinShort;
    this.#calmSteps = 0;
    this.#reserve({ pairs: more * pairs, guards: more * guards, colliderGuards: 0 }, 0);
  }

  /** The share of each list that is in use, by the names of all buffers that are numbered like it. */
  filled(counters: Counters): Record<string, number> {
    const share = (count: number, capacity: number) => Math.min(count / Math.max(capacity, 1), 1);
    const asked = askedIn(counters);
    const [pairs, guards, colliderGuards] = NAMES.map((list) =>
      share(asked[list], this.lists.capacityOf(list)),
    );
    const contacts = share(counters.mostContacts, this.cloth.slots.contacts);
    return {
      ...{ pairs, listedPairs: pairs, repulsions: pairs },
      ...{ guards, listedGuards: guards, guardPlanes: guards },
      ...{ colliderGuards, listedColliderGuards: colliderGuards, colliderPlanes: colliderGuards },
      ...{ contacts, lastForces: contacts },
    };
  }

  /** What cloth will soon ask for, that has asked for so many pairs. */
  #expected(travel: number, asked: number) {
    const { vertices, edges } = this.cloth.slots;
    const pairs = Math.max(asked, isMoving(travel) ? LISTS.moving.pairs * vertices : 0);
    const near = Math.max(pairs - edges, 0);
    const { guards, contacts } = LISTS.perNearPair;
    return { pairs, guards: guards * near, contacts: Math.min(contacts * near, vertices) };
  }

  #reserve(needed: Capacity, neededContacts: number): void {
    const isCalm = this.#calmSteps >= LISTS.calmSteps && !this.isFixed;
    for (const list of NAMES) {
      // Nothing shows ahead of time that cloth will need collider guards.
      const calm = isCalm && list !== 'colliderGuards';
      const now = this.lists.capacityOf(list);
      const capacity = capacityFor(now, needed[list], this.#most(ENTRIES[list]), calm);
      if (capacity !== now) this.workspace.resize(list, capacity);
    }
    // Contacts outlast a time step, so their list never shrinks.
    const now = this.cloth.slots.contacts;
    const contacts = capacityFor(now, neededContacts, this.#most(gpu.ContactLayout.size));
    if (contacts > now) this.cloth.reserve({ contacts });
  }

  /** How many things of that size a buffer can hold. */
  #most(size: number): number {
    return Math.floor(this.cloth.memory.device.limits.maxStorageBufferBindingSize / size);
  }
}
