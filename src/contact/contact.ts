import * as gpu from '../generated/shaders.ts';
import { checked } from '../gpu/device.ts';
import { kernelsOf, type Compilable, type Kernel } from '../gpu/kernel.ts';
import type { Features, Needed } from '../gpu/needs.ts';
import { Recorder } from '../gpu/recorder.ts';
import type { Examine, Safety } from '../safety/safety.ts';
import type { Capacity } from '../safety/storage.ts';
import type { Settings } from '../scene/scene.ts';
import type { Colliders } from '../state/colliders.ts';
import type { GpuCloth } from '../state/gpu-cloth.ts';
import type { Allowance } from './budget.ts';
import { ListSizer } from './lists.ts';
import { BUDGET } from './tuning.ts';
import { Workspace } from './workspace.ts';

const kernelsOn = (device: GPUDevice) => ({
  coupling: kernelsOf(device, gpu.contactCouplingShader),
  stretch: kernelsOf(device, gpu.contactStretchShader),
  plan: kernelsOf(device, gpu.contactPlanShader),
  constraints: kernelsOf(device, gpu.contactConstraintsShader),
  soft: kernelsOf(device, gpu.contactSoftShader),
  hard: kernelsOf(device, gpu.contactHardShader),
  review: kernelsOf(device, gpu.contactReviewShader),
  forecast: kernelsOf(device, gpu.contactForecastShader),
});

/** Knobs for tests. None of them can break the promise. */
export interface ContactOptions {
  /** How many entries the lists hold at first. */
  capacity?: Partial<Capacity>;
  shorteningRounds?: number;
}

/** What a collision step records. */
interface Effort {
  softIterations: number;
  /** Passes over the guards that are about to fail: before the first examination, and in each late round after one that fails. */
  rescues: number;
  lateRescues: number;
  lateRounds: number;
  hardIterations: number;
  shorteningRounds: number;
}

/** One examination follows the soft phase and one the hard phase. The rest follow these rounds. */
const SHORTENING_ROUNDS = gpu.EXAMINATIONS - 3;

/**
 * Finds candidates that `Safety` will accept, on the way to the solver's target. Every kernel is
 * recorded whether or not it will have work: the GPU decides that, so no step waits for a read-back.
 */
export class Contact {
  /** Whether the layers of some piece rest face to face, which takes some more kernels. */
  thin = false;
  readonly workspace: Workspace;
  readonly lists: ListSizer;
  readonly #shorteningRounds: number;
  readonly #kernels;
  #wereLong = false;

  static needs(device: GPUDevice, { hasThickness, sews }: Features): Needed {
    const { coupling, plan, constraints, soft, hard, review, forecast, stretch } =
      kernelsOn(device);
    const { rescue, applyRescue, ...relaxing } = soft;
    const { listThinContacts, ...listing } = forecast;
    const always = [coupling, plan, constraints, relaxing, listing].flatMap<Compilable>(
      Object.values,
    );
    return {
      always: [
        ...always,
        review.review,
        ...(hasThickness ? [listThinContacts] : []),
        ...(sews ? [stretch.measureStretch] : []),
      ],
      rarely: [rescue, applyRescue, review.shorten, ...Object.values(hard)],
    };
  }

  constructor(
    private readonly cloth: GpuCloth,
    private readonly colliders: Colliders,
    private readonly safety: Safety,
    { capacity, shorteningRounds = SHORTENING_ROUNDS }: ContactOptions = {},
  ) {
    this.#kernels = kernelsOn(cloth.memory.device);
    this.workspace = new Workspace(cloth, colliders, safety);
    this.lists = new ListSizer(cloth, safety.lists, this.workspace, capacity);
    this.#shorteningRounds = Math.min(shorteningRounds, SHORTENING_ROUNDS);
  }

  /** Before a time step is recorded, in which a pin or collider is to go so many max displacements. */
  makeRoomFor({ areLong }: Allowance, driven: number): void {
    this.lists.expect(driven);
    if (this.thin && this.#wereLong && !areLong) this.lists.expectShortSteps();
    this.#wereLong = areLong;
  }

  /** Takes the solver's target. */
  receive(recorder: Recorder): void {
    recorder.stage('coupling');
    this.#run(recorder, this.#kernels.coupling.receive);
  }

  /**
   * Follows the target in up to `steps` collision steps, then couples the two states. `amend` may
   * change the soft phase's candidates before they are examined.
   */
  follow(recorder: Recorder, settings: Settings, allowance: Allowance, amend: () => void): void {
    const effort = this.#effortFor(settings, allowance);
    this.workspace.chooseSteps(allowance.areLong ? 'long' : 'short');
    for (let left = allowance.steps; left > 0; left--) {
      if (left < allowance.steps) this.#run(recorder, this.#kernels.plan.account);
      this.#propose(recorder, left);
      this.safety.move(recorder, (examine) => {
        this.#constrain(recorder);
        this.#softPhase(recorder, effort);
        amend();
        this.#mend(recorder, effort, examine);
      });
    }
    recorder.stage('coupling');
    this.#run(recorder, this.#kernels.coupling.couple);
    if (this.cloth.cloth.pieces.some(({ source }) => source.flatRest)) {
      recorder.run(
        this.#kernels.stretch.measureStretch,
        this.workspace.buffers(),
        this.cloth.slots.triangles,
      );
    }
  }

  /** One long step that needs no phases, since it moves cloth rigidly. */
  followRigidly(recorder: Recorder): void {
    this.workspace.chooseSteps('jump');
    this.#propose(recorder, 1);
    this.safety.move(recorder, (examine) => {
      this.#constrain(recorder);
      examine('certificate');
      this.#run(recorder, this.#kernels.review.review);
    });
  }

  /** Tells the solver what will touch in the next time step. */
  listContacts(recorder: Recorder): void {
    const { forecast } = this.#kernels;
    recorder.stage('coupling');
    this.#run(recorder, forecast.findSides);
    if (this.thin) this.#run(recorder, forecast.listThinContacts, gpu.OFFERING);
    for (const pass of [gpu.ASKING, gpu.ADDING]) {
      this.#run(recorder, forecast.listContacts, pass);
      if (this.thin) this.#run(recorder, forecast.listThinContacts, pass);
    }
    this.#run(recorder, forecast.sortContacts);
  }

  /** Lists the contacts of cloth that starts where it already rests on itself. */
  recallContacts(recorder: Recorder): void {
    this.#rehearse(recorder);
    this.#constrain(recorder);
    this.listContacts(recorder);
  }

  /** Grows the lists to fit the starting state, so that the first steps are not rejected. */
  async sizeLists(): Promise<void> {
    const { device } = this.cloth.memory;
    for (let wasFull = !this.lists.isFixed; wasFull;) {
      await checked(device, () => {
        const recorder = new Recorder(device);
        this.#rehearse(recorder);
        recorder.submit();
      });
      const reading = [this.workspace.takeCounters(), this.safety.lists.readCounts()] as const;
      const [counters, asked] = await Promise.all(reading);
      wasFull = await checked(device, () => this.lists.fit(counters, 0, asked));
    }
  }

  /** Long steps record less. A surprise then costs lag, and never safety. */
  #effortFor({ softIterations, hardIterations }: Settings, allowance: Allowance): Effort {
    const half = Math.ceil(softIterations / 2);
    const { isStrained, hasFailedLately } = allowance;
    const none = {
      softIterations: half,
      rescues: 0,
      lateRescues: half,
      lateRounds: 0,
      hardIterations: 0,
      shorteningRounds: 0,
    };
    // A long step has no safe anchors to fall back on, so it mends a failure by pushing on.
    const lateRounds = hasFailedLately ? BUDGET.lateRounds : Number(isStrained || this.thin);
    if (allowance.areLong) return { ...none, lateRounds };
    const isTight = this.thin || this.colliders.shapes.length > 0 || hasFailedLately;
    const rescues = isTight ? softIterations : 0;
    return {
      ...none,
      softIterations,
      rescues,
      hardIterations,
      shorteningRounds: this.#shorteningRounds,
    };
  }

  /** Has the pairs and guards of a collision step listed, and moves nothing. */
  #rehearse(recorder: Recorder): void {
    this.receive(recorder);
    this.#propose(recorder, 1);
    this.safety.search(recorder);
  }

  #propose(recorder: Recorder, stepsLeft: number): void {
    const { plan } = this.#kernels;
    recorder.stage('neighbour search');
    this.#run(recorder, plan.survey, stepsLeft);
    recorder.run(plan.planIslands, this.workspace.buffers(), 1, stepsLeft);
    this.#run(recorder, plan.propose);
  }

  #constrain(recorder: Recorder): void {
    recorder.stage('guards');
    this.#run(recorder, this.#kernels.constraints.constrain);
  }

  #softPhase(recorder: Recorder, { softIterations, rescues }: Effort): void {
    const { soft } = this.#kernels;
    recorder.stage('soft phase');
    // Pass 0 only counts each vertex's constraints.
    for (let pass = 0; softIterations > 0 && pass <= softIterations; pass++) {
      this.#run(recorder, soft.relaxConstraints, pass);
      this.#run(recorder, soft.applyImpulses, pass);
    }
    this.#rescue(recorder, rescues, 0);
  }

  /** The passes run if that `examination` is due. */
  #rescue(recorder: Recorder, passes: number, examination: number): void {
    const { rescue, applyRescue } = this.#kernels.soft;
    for (let pass = 0; pass < passes; pass++) {
      this.#run(recorder, rescue, examination);
      this.#run(recorder, applyRescue, examination);
    }
  }

  /** Has the candidates examined. Where they would fail, the hard phase and then shortening step in. */
  #mend(recorder: Recorder, effort: Effort, examine: Examine): void {
    const { review, shorten } = this.#kernels.review;
    let examination = 0;
    const examineAndReview = (stage: string) => {
      examine(stage);
      this.#run(recorder, review, examination++);
    };
    examineAndReview('certificate');
    for (let round = 0; round < effort.lateRounds; round++) {
      recorder.stage('soft phase');
      this.#rescue(recorder, effort.lateRescues, examination);
      examineAndReview('certificate');
    }
    if (effort.hardIterations > 0) {
      this.#hardPhase(recorder, effort.hardIterations);
      examineAndReview('certificate');
    }
    for (let round = 0; round < effort.shorteningRounds; round++) {
      recorder.stage('shortening');
      this.#run(recorder, shorten, examination);
      examineAndReview('shortening');
    }
  }

  #hardPhase(recorder: Recorder, iterations: number): void {
    const { enter, accumulate, aim, limit, advance } = this.#kernels.hard;
    recorder.stage('hard phase');
    this.#run(recorder, enter);
    for (let n = 0; n < iterations; n++) {
      for (const kernel of [accumulate, aim, limit, advance]) this.#run(recorder, kernel);
    }
  }

  /** With a thread for each vertex slot. A kernel that walks a list shares it out among those. */
  #run(recorder: Recorder, kernel: Kernel<ReturnType<Workspace['buffers']>>, argument = 0): void {
    recorder.run(kernel, this.workspace.buffers(), this.cloth.slots.vertices, argument);
  }
}
