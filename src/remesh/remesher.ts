import type { Collision } from '../contact/collision.ts';
import type { Counters } from '../contact/workspace.ts';
import { ChoiceLayout, remeshMergeShader, remeshSplitShader } from '../generated/shaders.ts';
import { compile } from '../gpu/kernel.ts';
import type { Recorder } from '../gpu/recorder.ts';
import type { Attachment, GpuCloth } from '../state/gpu-cloth.ts';

const shaders = { split: remeshSplitShader, merge: remeshMergeShader };
type Kernels = Awaited<ReturnType<typeof compile<typeof shaders>>>;
type Own = Attachment<'choices' | 'vacancies'>;
type Buffers = Collision['workspace']['buffers'] & Own['buffers'];

/** The spare slots grow to this many times what is in use or asked for. */
const HEADROOM = 2;
const LEAST_SPARE = 64;
/** Splitting stops at this many spare vertices for each loaded one. */
const MOST_SPARE = 4;

/**
 * Splits over-long edges and merges them back, on the GPU. See `docs/remeshing.md`. A cloth has no
 * spare slots until an edge asks for one, and until then this costs one dispatch a step.
 */
export class Remesher {
  /** How many there are now, as of the latest counters. */
  vertices = 0;
  triangles = 0;
  readonly #own: Own;
  #joined?: { from: object; buffers: Buffers };

  static async create(
    cloth: GpuCloth,
    collision: Collision,
    mostSpare?: number,
  ): Promise<Remesher> {
    const kernels = await compile(cloth.memory.device, shaders);
    const most = mostSpare ?? Math.max(MOST_SPARE * cloth.slots.vertices, LEAST_SPARE);
    return new Remesher(kernels, cloth, collision, most);
  }

  private constructor(
    private readonly kernels: Kernels,
    private readonly cloth: GpuCloth,
    private readonly collision: Collision,
    private readonly mostSpare: number,
  ) {
    this.#own = cloth.attach((slots) => ({
      choices: slots.triangles * ChoiceLayout.size,
      vacancies: 4 * slots.spare,
    }));
  }

  get #buffers() {
    const from = this.collision.workspace.buffers;
    if (this.#joined?.from !== from)
      this.#joined = { from, buffers: { ...this.#own.buffers, ...from } };
    return this.#joined.buffers;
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
    const { split, merge } = this.kernels;
    const { slots } = this.cloth;
    const buffers = this.#buffers;
    recorder.stage('remeshing');
    this.#runOnSpare(recorder, 'confirm');
    recorder.run(split.choose, buffers, slots.triangles);
    if (slots.spare === 0) return;
    recorder.run(split.agree, buffers, slots.triangles);
    recorder.run(split.allot, buffers, 1);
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
    let more = Math.min(Math.max(HEADROOM * wanted, LEAST_SPARE), this.mostSpare);
    while (more > spare && !this.cloth.hasRoomFor(more)) more = Math.floor((more + spare) / 2);
    if (more <= spare) return;
    this.cloth.reserve({ spare: more });
    this.collision.leaves.cover();
  }

  #runOnSpare(recorder: Recorder, kernel: 'nominate' | 'straighten' | 'confirm'): void {
    const { spare } = this.cloth.slots;
    if (spare === 0) return;
    recorder.stage('remeshing');
    recorder.run<keyof Buffers>(this.kernels.merge[kernel], this.#buffers, spare);
  }
}
