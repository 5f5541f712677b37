import {
  BRANCHES,
  collisionCertificateShader,
  collisionCommitShader,
  collisionCouplingShader,
  collisionFencesShader,
  collisionForecastShader,
  collisionHardShader,
  collisionPlanShader,
  collisionSearchShader,
  collisionSoftShader,
  collisionVerdictShader,
  CERTIFICATES,
} from '../generated/shaders.ts';
import { checked } from '../gpu/device.ts';
import { compile, type Kernel } from '../gpu/kernel.ts';
import { Recorder } from '../gpu/recorder.ts';
import type { Settings } from '../scene/scene.ts';
import type { GpuCloth } from '../state/gpu-cloth.ts';
import type { Allowance } from './budget.ts';
import type { Colliders } from './colliders.ts';
import { Leaves } from './leaves.ts';
import type { Capacity } from './lists.ts';
import { Workspace } from './workspace.ts';

const shaders = {
  coupling: collisionCouplingShader,
  plan: collisionPlanShader,
  search: collisionSearchShader,
  certificate: collisionCertificateShader,
  verdict: collisionVerdictShader,
  soft: collisionSoftShader,
  hard: collisionHardShader,
  commit: collisionCommitShader,
  forecast: collisionForecastShader,
};

type Kernels = Awaited<ReturnType<typeof compile<typeof shaders>>>;

/** Knobs for tests. None of them can break the promise. */
export interface CollisionOptions {
  /** How many pairs, guards and fences the buffers hold at first. */
  capacity?: Partial<Capacity>;
  shorteningRounds?: number;
}

/** One certificate follows the soft phase and one the hard phase. The rest follow these rounds. */
const SHORTENING_ROUNDS = CERTIFICATES - 3;

/** What a collision step records while none has come near failing. A surprise costs lag, and never safety. */
const lightEffort = ({ softIterations }: Settings, rounds: number) => ({
  softIterations: Math.ceil(softIterations / 2),
  rescuing: false,
  hardIterations: 0,
  rounds: Math.min(rounds, 1),
});

/**
 * Owns the safe state, and moves it towards the solver's target. Every kernel is recorded whether
 * or not it will have work: the GPU decides that, so no step waits for a read-back.
 */
export class Collision {
  readonly leaves: Leaves;
  /** Whether the layers of some piece rest face to face, which takes some more kernels. */
  thin = false;

  static async create(
    cloth: GpuCloth,
    colliders: Colliders,
    options: CollisionOptions = {},
  ): Promise<Collision> {
    const { device } = cloth.memory;
    const [kernels, fencing] = await Promise.all([
      compile(device, shaders),
      colliders.shapes.length > 0 ? compile(device, { fences: collisionFencesShader }) : undefined,
    ]);
    const workspace = new Workspace(cloth, colliders, options.capacity);
    const rounds = Math.min(options.shorteningRounds ?? Infinity, SHORTENING_ROUNDS);
    return new Collision(kernels, fencing?.fences.fence, workspace, cloth, rounds);
  }

  private constructor(
    private readonly kernels: Kernels,
    private readonly fence: Kernel<keyof Workspace['buffers']> | undefined,
    readonly workspace: Workspace,
    private readonly cloth: GpuCloth,
    private readonly shorteningRounds: number,
  ) {
    this.leaves = new Leaves(cloth);
  }

  /** Takes the solver's target. */
  receive(recorder: Recorder): void {
    recorder.stage('coupling');
    recorder.run(this.kernels.coupling.receive, this.workspace.buffers, this.cloth.slots.vertices);
  }

  /**
   * Follows the target in up to `steps` collision steps, then couples the two states. `amend` may
   * change the soft phase's candidates before they are examined.
   */
  follow(
    recorder: Recorder,
    settings: Settings,
    { steps, isLight }: Allowance,
    amend: () => void,
  ): void {
    const effort =
      isLight && !this.thin
        ? lightEffort(settings, this.shorteningRounds)
        : {
            ...settings,
            rounds: this.shorteningRounds,
            rescuing: this.thin || this.fence !== undefined,
          };
    const { coupling, commit } = this.kernels;
    const { buffers } = this.workspace;
    for (let left = steps; left > 0; left--) {
      this.#findConstraints(recorder, left);
      this.#softPhase(recorder, effort.softIterations, effort.rescuing);
      amend();
      let certificate = 0;
      this.#certify(recorder, certificate++);
      if (effort.hardIterations > 0) {
        this.#hardPhase(recorder, effort.hardIterations);
        this.#certify(recorder, certificate++);
      }
      for (let round = 0; round < effort.rounds; round++) {
        recorder.stage('shortening');
        recorder.run(commit.shorten, buffers, this.cloth.slots.vertices, certificate);
        this.#certify(recorder, certificate++, 'shortening');
      }
      recorder.run(commit.commit, buffers, this.cloth.slots.vertices);
    }
    recorder.stage('coupling');
    recorder.run(coupling.couple, buffers, this.cloth.slots.vertices);
  }

  /** Tells the solver what will touch in the next time step. */
  listContacts(recorder: Recorder): void {
    const { forecast } = this.kernels;
    const { buffers, listThreads } = this.workspace;
    recorder.stage('coupling');
    for (const turn of [0, 1]) recorder.run(forecast.listContacts, buffers, listThreads, turn);
    if (this.thin) {
      recorder.run(forecast.findSides, buffers, this.cloth.slots.vertices);
      for (const turn of [0, 1, 2])
        recorder.run(forecast.listThinContacts, buffers, listThreads, turn);
    }
    recorder.run(forecast.sortContacts, buffers, this.cloth.slots.vertices);
  }

  /** Lists the contacts of cloth that starts where it already rests on itself. */
  recallContacts(recorder: Recorder): void {
    this.#rehearse(recorder);
    this.listContacts(recorder);
  }

  /** Grows the lists to fit the starting state, so that the first steps are not rejected. */
  async sizeLists(): Promise<void> {
    const { device } = this.cloth.memory;
    for (let wasFull = true; wasFull;) {
      await checked(device, () => {
        const recorder = new Recorder(device);
        this.#rehearse(recorder);
        recorder.submit();
      });
      const counters = await this.workspace.takeCounters();
      wasFull = await checked(device, () => this.workspace.fit(counters));
    }
  }

  /** Lists the constraints of a collision step, and moves nothing. */
  #rehearse(recorder: Recorder): void {
    this.receive(recorder);
    this.#findConstraints(recorder, 1);
  }

  #findConstraints(recorder: Recorder, stepsLeft: number): void {
    const { plan, search, certificate } = this.kernels;
    const { buffers, listThreads } = this.workspace;
    recorder.stage('neighbour search');
    recorder.run(plan.survey, buffers, this.cloth.slots.vertices);
    recorder.run(plan.plan, buffers, 1, stepsLeft);
    recorder.run(plan.propose, buffers, this.cloth.slots.vertices);
    recorder.run(search.fitLeaves, buffers, this.cloth.slots.vertices);
    recorder.run(search.fitParents, buffers, this.cloth.slots.vertices / BRANCHES);
    recorder.run(search.fitTop, buffers, 1);
    recorder.run(search.search, buffers, this.cloth.slots.vertices);
    recorder.stage('guards');
    recorder.run(certificate.guard, buffers, listThreads);
    if (!this.fence) return;
    recorder.stage('fences');
    recorder.run(this.fence, buffers, this.cloth.slots.triangles);
  }

  #softPhase(recorder: Recorder, iterations: number, rescuing: boolean): void {
    const { soft } = this.kernels;
    const { buffers, listThreads } = this.workspace;
    recorder.stage('soft phase');
    // Pass 0 only counts each vertex's constraints.
    for (let pass = 0; iterations > 0 && pass <= iterations; pass++) {
      recorder.run(soft.relaxConstraints, buffers, listThreads, pass);
      recorder.run(soft.applyImpulses, buffers, this.cloth.slots.vertices, pass);
    }
    for (let pass = 1; rescuing && pass <= iterations; pass++) {
      recorder.run(soft.rescue, buffers, listThreads, pass);
      recorder.run(soft.applyImpulses, buffers, this.cloth.slots.vertices, pass);
    }
  }

  #hardPhase(recorder: Recorder, iterations: number): void {
    const { hard } = this.kernels;
    const { buffers, listThreads } = this.workspace;
    recorder.stage('hard phase');
    recorder.run(hard.enter, buffers, this.cloth.slots.vertices);
    for (let n = 0; n < iterations; n++) {
      recorder.run(hard.accumulate, buffers, listThreads);
      recorder.run(hard.aim, buffers, this.cloth.slots.vertices);
      recorder.run(hard.limit, buffers, listThreads);
      recorder.run(hard.advance, buffers, this.cloth.slots.vertices);
    }
  }

  #certify(recorder: Recorder, number: number, stage = 'certificate'): void {
    const { certificate, verdict } = this.kernels;
    const { buffers, listThreads } = this.workspace;
    recorder.stage(stage);
    recorder.run(certificate.measure, buffers, this.cloth.slots.vertices, number);
    recorder.run(certificate.guard, buffers, listThreads, number);
    recorder.run(verdict.check, buffers, listThreads, number);
  }
}
