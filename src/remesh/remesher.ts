import type { Counters, Workspace } from '../contact/workspace.ts';
import { remeshMergeShader, remeshSplitShader } from '../generated/shaders.ts';
import { joined } from '../gpu/joined.ts';
import { kernelsOf } from '../gpu/kernel.ts';
import type { Features, Needed } from '../gpu/needs.ts';
import type { Recorder } from '../gpu/recorder.ts';
import type { Safety } from '../safety/safety.ts';
import type { GpuCloth } from '../state/gpu-cloth.ts';

const kernelsOn = (device: GPUDevice) => ({
  split: kernelsOf(device, remeshSplitShader),
  merge: kernelsOf(device, remeshMergeShader),
});

const SPARE = {
  /** The spare slots grow to this many times what is in use or asked for. Less resizes every buffer more often. */
  headroom: 2,
  /** Slots, at least. */
  least: 64,
  /** Slots for each loaded vertex, at which splitting stops. More lets a runaway stretch fill the device. */
  most: 4,
};

/**
 * Splits over-long edges and merges them back, on the GPU. See `docs/remeshing.md`. A cloth has no
 * spare slots until an edge asks for one, and until then this costs one dispatch a step.
 */
export class Remesher {
  /** How many there are now, as of the latest counters. */
  vertices = 0;
  triangles = 0;
  readonly #kernels;
  readonly #buffers;

  static needs(device: GPUDevice, { remeshes }: Features): Needed {
    if (!remeshes) return { always: [] };
    const { split, merge } = kernelsOn(device);
    const { choose, ...rest } = { ...split, ...merge };
    return { always: [choose], rarely: Object.values(rest) };
  }

  constructor(
    private readonly cloth: GpuCloth,
    private readonly safety: Safety,
    workspace: Workspace,
    private readonly mostSpare = Math.max(SPARE.most * cloth.slots.vertices, SPARE.least),
  ) {
    this.#kernels = kernelsOn(cloth.memory.device);
    const own = cloth.attach(({ spare }) => ({ vacancies: 4 * spare }));
    this.#buffers = joined(() => [own.buffers, workspace.buffers()]);
  }

  /** Before the collision steps: picks the vertices that are to go. */
  nominate(recorder: Recorder): void {
    this.#runOnSpare(recorder, 'nominate');
  }

  /** In each collision step: aims those at the middle of their edges. */
  straighten(recorder: Recorder): void {
    this.#runOnSpare(recorder, 'straighten');
  }

  /** After the collision steps: one batch of merges and splits. */
  edit(recorder: Recorder): void {
    const { split, merge } = this.#kernels;
    const { slots } = this.cloth;
    const buffers = this.#buffers();
    const choose = () => recorder.run(split.choose, buffers, slots.triangles);
    recorder.stage('remeshing');
    if (slots.spare === 0) return choose();
    this.safety.admitEdits(recorder, () => {
      choose();
      recorder.run(split.agree, buffers, slots.triangles);
      recorder.run(split.allot, buffers, 1);
    });
    recorder.run(merge.absorb, buffers, slots.vertices);
    recorder.run(split.split, buffers, slots.triangles);
    recorder.run(merge.merge, buffers, slots.spare);
    this.cloth.rebuild(recorder);
  }

  /** Makes room for the splits that are asked for, as far as there is any. */
  learn({ splits, merges, halved, rejoined, overLong }: Counters): void {
    this.vertices += splits - merges;
    this.triangles += halved - rejoined;
    const { spare, vertices } = this.cloth.slots;
    const wanted = this.vertices - (vertices - spare) + overLong;
    if (overLong === 0 || wanted <= spare) return;
    let more = Math.min(Math.max(SPARE.headroom * wanted, SPARE.least), this.mostSpare);
    while (more > spare && !this.cloth.hasRoomFor(more)) more = Math.floor((more + spare) / 2);
    if (more > spare) this.cloth.reserve({ spare: more });
  }

  #runOnSpare(recorder: Recorder, kernel: 'nominate' | 'straighten'): void {
    const { spare } = this.cloth.slots;
    if (spare === 0) return;
    recorder.stage('remeshing');
    const buffers = this.#buffers();
    recorder.run<typeof buffers>(this.#kernels.merge[kernel], buffers, spare);
  }
}
