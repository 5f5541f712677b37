import { atOnce } from '../geometry/work.ts';
import { contactNudgeShader, NudgeLayout } from '../generated/shaders.ts';
import { findCrossings } from '../geometry/intersections.ts';
import type { Vector } from '../geometry/vector.ts';
import { kernelsOf } from '../gpu/kernel.ts';
import type { Memory } from '../gpu/memory.ts';
import type { Recorder } from '../gpu/recorder.ts';
import { StructArray } from '../gpu/struct.ts';
import { FIRM } from '../prepare/untangle/tuning.ts';
import { untangle } from '../prepare/untangle/untangle.ts';
import { withdraw } from '../prepare/untangle/withdraw.ts';
import type { Safety } from '../safety/safety.ts';
import type { SafeState } from '../safety/tangles.ts';
import { UNTANGLING } from './tuning.ts';
import type { Workspace } from './workspace.ts';

type IsHeld = (vertex: number) => boolean;

/** Pulls apart the tangles that the cloth came in with, by nudges to the solver's target. */
export class Untangler {
  #fewestFaults = Infinity;
  #fruitless = 0;
  #stepsWaited = 0;
  #isReading = false;
  #list?: GPUBuffer;
  #due = 0;

  constructor(
    private readonly memory: Memory,
    private readonly safety: Safety,
    private readonly workspace: Workspace,
  ) {}

  /** Whether the next step should be nudged. A tangle that will not come free is only kept from growing. */
  get isPulling(): boolean {
    const { self, crossings, crossingsNow } = this.safety.tangles;
    return self.size > 0 && (this.#fruitless < UNTANGLING.patience || crossingsNow > crossings);
  }

  /** After `state` has been loaded. */
  restart(state: SafeState, isHeld: IsHeld): void {
    this.#fewestFaults = Infinity;
    this.#fruitless = this.#stepsWaited = 0;
    this.#offer(this.#findNudges(state, isHeld));
  }

  /** After so many more time `steps`. Later ones do not wait for it. */
  async follow(steps: number, isHeld: IsHeld): Promise<void> {
    this.#stepsWaited += steps;
    const wait = this.isPulling ? 1 : UNTANGLING.stepsBetween;
    if (!this.safety.tangles.any || this.#stepsWaited < wait || this.#isReading) return;
    this.#stepsWaited = 0;
    this.#isReading = true;
    const state = await this.safety.followTangles();
    this.#isReading = false;
    this.#offer(this.#findNudges(state, isHeld));
  }

  /** Adds the nudges that are waiting to this time step's target. */
  nudge(recorder: Recorder): void {
    if (!this.#list || this.#due === 0) return;
    recorder.run(
      kernelsOf(this.memory.device, contactNudgeShader).nudge,
      { ...this.workspace.buffers(), nudges: this.#list },
      this.#due,
    );
    this.#due = 0;
  }

  #findNudges(state: SafeState, isHeld: IsHeld): Map<number, Vector> {
    const { tangles } = this.safety;
    if (tangles.self.size === 0) return new Map();
    const patch = { positions: state.positions, indices: tangles.nearRings(state) };
    const { medianEdge, topology } = tangles.meshOf(state);
    const { clearance, withdrawal, cycle, rounds, reach } = UNTANGLING;
    const gap = clearance * tangles.gapFloor;
    const withdrawn = withdraw(patch, {
      ...{ topology, crossings: findCrossings(patch), isHeld },
      ...{ gap, maxDisplacement: withdrawal * medianEdge },
    });
    const faults = tangles.self.size + tangles.crossingsNow + withdrawn.size;
    this.#fruitless = faults < this.#fewestFaults ? 0 : this.#fruitless + 1;
    this.#fewestFaults = Math.min(this.#fewestFaults, faults);
    if (!this.isPulling) return new Map();
    // Each way frees tangles that the other cannot, so they take turns once withdrawing stalls.
    if (withdrawn.size > 0 && this.#fruitless % cycle < cycle / 2) return withdrawn;

    const isFree = (i: number) => tangles.self.flags[i] === 1 && !isHeld(i);
    const effort = { ...FIRM, gap, rounds, maxDisplacement: reach * medianEdge, isFree };
    return atOnce(untangle(patch, effort)).moves;
  }

  #offer(moves: ReadonlyMap<number, Vector>): void {
    if (this.#list) this.memory.free(this.#list);
    const list = new StructArray(NudgeLayout, (this.#due = moves.size));
    [...moves].forEach(([i, by], n) => list.set(n, { by, vertex: i + 1 }));
    this.#list = moves.size > 0 ? this.memory.storage('nudges', list.bytes) : undefined;
  }
}
