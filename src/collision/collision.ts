import {
  BRANCHES,
  collisionCertificateShader,
  collisionCommitShader,
  collisionCouplingShader,
  collisionForecastShader,
  collisionHardShader,
  collisionPlanShader,
  collisionSearchShader,
  collisionSoftShader,
  CERTIFICATES,
} from '../generated/shaders.ts';
import { compile } from '../gpu/kernel.ts';
import type { Recorder } from '../gpu/recorder.ts';
import type { GpuCloth } from '../mesh/gpu-cloth.ts';
import type { Settings } from '../scene/scene.ts';
import { Workspace, type Capacity } from './workspace.ts';

const shaders = {
  coupling: collisionCouplingShader,
  plan: collisionPlanShader,
  search: collisionSearchShader,
  certificate: collisionCertificateShader,
  soft: collisionSoftShader,
  hard: collisionHardShader,
  commit: collisionCommitShader,
  forecast: collisionForecastShader,
};

type Kernels = Awaited<ReturnType<typeof compile<typeof shaders>>>;

/** Knobs for tests. None of them can break the promise. */
export interface CollisionOptions {
  /** How many pairs and guards the buffers hold at first. */
  capacity?: Capacity;
  shorteningRounds?: number;
}

/** One certificate follows the soft phase and one the hard phase. The rest follow these rounds. */
const SHORTENING_ROUNDS = CERTIFICATES - 3;

/**
 * Owns the safe state, and moves it towards the solver's target. Every kernel is recorded whether
 * or not it will have work: the GPU decides that, so no step waits for a read-back.
 */
export class Collision {
  static async create(cloth: GpuCloth, options: CollisionOptions = {}): Promise<Collision> {
    const kernels = await compile(cloth.memory.device, shaders);
    const workspace = new Workspace(cloth, options.capacity);
    const rounds = Math.min(options.shorteningRounds ?? Infinity, SHORTENING_ROUNDS);
    return new Collision(kernels, workspace, cloth.vertexCount, rounds);
  }

  private constructor(
    private readonly kernels: Kernels,
    readonly workspace: Workspace,
    private readonly vertexCount: number,
    private readonly shorteningRounds: number,
  ) {}

  /** Follows the target in up to `steps` collision steps, then couples the two states. */
  follow(recorder: Recorder, settings: Settings, steps: number): void {
    const { coupling, commit, forecast } = this.kernels;
    const { buffers } = this.workspace;
    recorder.stage('coupling');
    recorder.run(coupling.receive, buffers, this.vertexCount);
    for (let left = steps; left > 0; left--) {
      this.#findConstraints(recorder, left);
      this.#softPhase(recorder, settings.softIterations);
      let certificate = 0;
      this.#certify(recorder, certificate++);
      if (settings.hardIterations > 0) {
        this.#hardPhase(recorder, settings.hardIterations);
        this.#certify(recorder, certificate++);
      }
      for (let round = 0; round < this.shorteningRounds; round++) {
        recorder.stage('shortening');
        recorder.run(commit.shorten, buffers, this.vertexCount, certificate);
        this.#certify(recorder, certificate++, 'shortening');
      }
      recorder.run(commit.commit, buffers, this.vertexCount);
    }
    recorder.stage('coupling');
    recorder.run(coupling.couple, buffers, this.vertexCount);
    recorder.run(forecast.listContacts, buffers, this.workspace.listThreads, 0);
    recorder.run(forecast.listContacts, buffers, this.workspace.listThreads, 1);
    recorder.run(forecast.sortContacts, buffers, this.vertexCount);
  }

  /** Lists the pairs and guards of the first collision step, and moves nothing. */
  rehearse(recorder: Recorder): void {
    recorder.run(this.kernels.coupling.receive, this.workspace.buffers, this.vertexCount);
    this.#findConstraints(recorder, 1);
  }

  #findConstraints(recorder: Recorder, stepsLeft: number): void {
    const { plan, search, certificate } = this.kernels;
    const { buffers, listThreads } = this.workspace;
    recorder.stage('neighbour search');
    recorder.run(plan.survey, buffers, this.vertexCount);
    recorder.run(plan.plan, buffers, 1, stepsLeft);
    recorder.run(plan.propose, buffers, this.vertexCount);
    recorder.run(search.fitLeaves, buffers, this.vertexCount);
    for (let level = 0; BRANCHES ** (level + 1) < this.vertexCount; level++) {
      recorder.run(search.fitParents, buffers, this.vertexCount / BRANCHES ** (level + 1), level);
    }
    recorder.run(search.search, buffers, this.vertexCount);
    recorder.stage('guards');
    recorder.run(certificate.measureAnchors, buffers, this.vertexCount);
    recorder.run(certificate.guard, buffers, listThreads);
  }

  #softPhase(recorder: Recorder, iterations: number): void {
    const { soft } = this.kernels;
    const { buffers, listThreads } = this.workspace;
    recorder.stage('soft phase');
    // Pass 0 only counts each vertex's constraints.
    for (let pass = 0; iterations > 0 && pass <= iterations; pass++) {
      recorder.run(soft.relaxConstraints, buffers, listThreads, pass);
      recorder.run(soft.applyImpulses, buffers, this.vertexCount);
    }
  }

  #hardPhase(recorder: Recorder, iterations: number): void {
    const { hard } = this.kernels;
    const { buffers, listThreads } = this.workspace;
    recorder.stage('hard phase');
    recorder.run(hard.enter, buffers, this.vertexCount);
    for (let n = 0; n < iterations; n++) {
      recorder.run(hard.accumulate, buffers, listThreads);
      recorder.run(hard.aim, buffers, this.vertexCount);
      recorder.run(hard.limit, buffers, listThreads);
      recorder.run(hard.advance, buffers, this.vertexCount);
    }
  }

  #certify(recorder: Recorder, number: number, stage = 'certificate'): void {
    const { certificate } = this.kernels;
    const { buffers, listThreads } = this.workspace;
    recorder.stage(stage);
    recorder.run(certificate.measure, buffers, this.vertexCount, number);
    recorder.run(certificate.guard, buffers, listThreads, number);
    recorder.run(certificate.check, buffers, listThreads, number);
  }
}
