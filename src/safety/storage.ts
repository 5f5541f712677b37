import * as gpu from '../generated/shaders.ts';
import { derived, joined } from '../gpu/joined.ts';
import { readBuffer, type ReadOnlyBuffer } from '../gpu/memory.ts';
import { StructArray } from '../gpu/struct.ts';
import type { GpuCloth } from '../state/gpu-cloth.ts';

/** The bytes of an entry in each list. */
const ENTRIES = {
  pairs: 8,
  guards: 16,
  colliderGuards: gpu.ColliderGuardLayout.size,
};

export type List = keyof typeof ENTRIES;
export type Capacity = Record<List, number>;

export type Lists = Pick<ProofStorage, 'capacityOf' | 'resize' | 'readCounts'>;

/** The lowest nodes of the tree over so many leaves, which come in whole families. */
export const lowestNodes = (leaves: number): number =>
  gpu.BRANCHES * Math.ceil(leaves / gpu.BRANCHES ** 2);

/** The levels above those are complete. */
function nodeCount(leaves: number): number {
  let above = 1;
  for (let level = gpu.BRANCHES; level < lowestNodes(leaves); level *= gpu.BRANCHES) above += level;
  return above + lowestNodes(leaves);
}

const readOnly = (buffer: GPUBuffer): ReadOnlyBuffer => buffer;

/** The buffers of `safety/storage.wgsl`, which only `Safety` writes, and of `state/proposal.wgsl`. */
export class ProofStorage {
  readonly buffers;
  readonly shared;
  #lists: Record<List | 'guardPlanes', GPUBuffer>;

  constructor(private readonly cloth: GpuCloth) {
    const { memory } = cloth;
    const small = (label: string, { size }: { size: number }) =>
      memory.storage(label, size, GPUBufferUsage.UNIFORM);
    const fixed = {
      proof: small('proof', gpu.ProofLayout),
      plan: small('plan', gpu.PlanLayout),
      scheduled: small('schedule', gpu.ScheduledLayout),
    };
    const sized = cloth.attach(({ vertices, triangles, spare }) => ({
      paths: vertices * gpu.PathLayout.size,
      extremes: (vertices + 2 * nodeCount(vertices)) * gpu.ExtremeLayout.size,
      tight: 4 * vertices,
      candidates: vertices * gpu.CandidateLayout.size,
      splits: spare > 0 ? triangles * gpu.SplitLayout.size : 0,
      merges: 4 * spare,
    }));
    this.#lists = {
      pairs: memory.storage('pairs', 0),
      guards: memory.storage('guards', 0),
      colliderGuards: memory.storage('collider guards', 0),
      guardPlanes: memory.storage('guard planes', 0),
    };
    const listed = { listed: readOnly(fixed.proof) };
    this.buffers = joined(() => [sized.buffers, fixed, listed, this.#lists]);

    const share = (all: ReturnType<typeof this.buffers>) => ({
      ...{ candidates: all.candidates, guardPlanes: all.guardPlanes },
      ...{ splits: all.splits, merges: all.merges },
      ...{ plan: all.plan, newPlan: all.plan, scheduled: all.scheduled, schedule: all.scheduled },
      listed: all.listed,
      listedPairs: readOnly(all.pairs),
      listedGuards: readOnly(all.guards),
      listedColliderGuards: readOnly(all.colliderGuards),
      listedTight: readOnly(all.tight),
    });
    this.shared = derived(this.buffers, share);
  }

  capacityOf(list: List): number {
    return Math.floor(this.#lists[list].size / ENTRIES[list]);
  }

  /** Between two collision steps. What the list holds is lost. */
  resize(list: List, capacity: number): void {
    this.#replace(list, capacity * ENTRIES[list]);
    if (list === 'guards')
      this.#replace('guardPlanes', this.capacityOf(list) * gpu.GuardPlaneLayout.size);
  }

  /** How many entries the latest collision step asked for. */
  async readCounts(): Promise<Capacity> {
    const bytes = await readBuffer(this.cloth.memory.device, this.buffers().proof);
    const proof = new StructArray(gpu.ProofLayout, bytes);
    return {
      pairs: proof.get(0, 'pairCount'),
      guards: proof.get(0, 'guardCount'),
      colliderGuards: proof.get(0, 'colliderGuardCount'),
    };
  }

  #replace(name: List | 'guardPlanes', size: number): void {
    this.#lists = { ...this.#lists, [name]: this.cloth.memory.replaced(this.#lists[name], size) };
  }
}
