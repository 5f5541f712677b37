import { collisionNudgeShader, NudgeLayout } from '../generated/shaders.ts';
import type { Vector } from '../geometry/vector.ts';
import { compile, type Kernels } from '../gpu/kernel.ts';
import type { Memory } from '../gpu/memory.ts';
import type { Recorder } from '../gpu/recorder.ts';
import { StructArray } from '../gpu/struct.ts';
import type { Workspace } from './workspace.ts';

/** Hands moves from the CPU to the next time step's target. */
export class Nudger {
  #list?: GPUBuffer;
  #due = 0;

  static async create(memory: Memory, workspace: Workspace): Promise<Nudger> {
    const { kernels } = await compile(memory.device, { kernels: collisionNudgeShader });
    return new Nudger(memory, workspace, kernels);
  }

  private constructor(
    private readonly memory: Memory,
    private readonly workspace: Workspace,
    private readonly kernels: Kernels<typeof collisionNudgeShader>,
  ) {}

  /** Replaces the moves that are waiting. */
  offer(moves: ReadonlyMap<number, Vector>): void {
    if (this.#list) this.memory.free(this.#list);
    const list = new StructArray(NudgeLayout, (this.#due = moves.size));
    [...moves].forEach(([i, by], n) => list.set(n, { by, vertex: i + 1 }));
    this.#list = moves.size > 0 ? this.memory.storage('nudges', list.bytes) : undefined;
  }

  record(recorder: Recorder): void {
    if (!this.#list || this.#due === 0) return;
    recorder.run(this.kernels.nudge, { ...this.workspace.buffers, nudges: this.#list }, this.#due);
    this.#due = 0;
  }
}
