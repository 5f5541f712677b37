import { Budget } from '../contact/budget.ts';
import { StallWatch } from '../contact/stall.ts';
import type { Counters } from '../contact/workspace.ts';
import { countCrossingsBetween, countIntersections } from '../geometry/intersections.ts';
import type { Box } from '../geometry/surface.ts';
import { checked } from '../gpu/device.ts';
import { Memory } from '../gpu/memory.ts';
import type { Profiler } from '../gpu/profiler.ts';
import { Recorder } from '../gpu/recorder.ts';
import { countColliderCrossings } from '../mesh/penetration.ts';
import type { Cloth } from '../mesh/cloth.ts';
import type { ColliderShape } from '../mesh/collider-shape.ts';
import { isOpen } from '../mesh/seams.ts';
import { checkReach } from '../safety/reach.ts';
import type { SafeState, Tangles } from '../safety/tangles.ts';
import type { Warn } from '../scene/errors.ts';
import type { SettledDetail, Snapshot, SnapshotOptions, Statistics } from '../scene/reports.ts';
import { same, type Settings } from '../scene/scene.ts';
import { inSlices } from '../scene/slices.ts';
import { Timelines } from '../scene/timelines.ts';
import { Colliders } from '../state/colliders.ts';
import { packForest } from '../state/forest.ts';
import { GpuCloth } from '../state/gpu-cloth.ts';
import { VertexOrder } from '../state/order.ts';
import { maxDisplacementOf } from '../state/rest-shape.ts';
import { checkCounts } from '../state/slots.ts';
import { takeSnapshot } from '../state/snapshot.ts';
import { capture, unpack } from './capture.ts';
import { SeamWatch } from './sewing.ts';
import { Sleep } from './sleep.ts';
import { compileFor, createStages, type StageOptions, type Stages } from './stages.ts';
import { NOTHING_SAVED, startFrom, type Saved, type Start } from './start.ts';
import { StatisticsCollector } from './statistics.ts';
import { boxOfCollider, World } from './world.ts';

export interface SimulationOptions extends StageOptions {
  /** One for each of the settings' colliders. */
  shapes?: readonly ColliderShape[];
  saved?: Saved;
  warn?: Warn;
  /** These two are for the load. */
  signal?: AbortSignal;
  progress?: (share: number) => void;
  /** Called each time that the cloth falls asleep. */
  onSettled?: (detail: SettledDetail) => void;
  /** Experiments turn this off, so that rest cannot hide a creep or pass for speed. */
  maySleep?: boolean;
  /** One of the same scene, whose statistics it goes on with. */
  continues?: Simulation;
}

/** One scene on one device. It needs no DOM. */
export class Simulation {
  /** Steps submitted since the start, and the simulated seconds that they cover. */
  step = 0;
  time = 0;
  /** The box of each collider at the start. */
  obstacles: Box[] = [];
  /** Times the stages of each step. */
  profiler?: Profiler;
  readonly world: World;

  readonly #order: VertexOrder;
  readonly #sleep: Sleep;
  #underWay = 0;
  #budget = new Budget();
  #statistics = new StatisticsCollector();
  #stalls!: StallWatch;
  /** How the next step starts, if it is the first since a reset. */
  #start?: 'new' | 'resumed';
  #latest?: Counters;
  #seams?: SeamWatch;
  #preparing?: Promise<void>;

  /** Loads the cloth, which can then be drawn. It steps once it has been through `prepare`. */
  static async open(
    device: GPUDevice,
    cloth: Cloth,
    settings: Settings,
    options: SimulationOptions = {},
  ): Promise<Simulation> {
    const { shapes = [], warn = () => {}, onSettled, maySleep = true, continues } = options;
    const { saved = NOTHING_SAVED, signal, progress } = options;
    const memory = new Memory(device);
    try {
      const [forest] = await Promise.all([
        inSlices(packForest(shapes), signal),
        GpuCloth.compile(device),
      ]);
      const simulation = await checked(device, () => {
        const gpuCloth = new GpuCloth(memory, cloth, shapes.length > 0);
        const timelines = new Timelines();
        const colliders = new Colliders(gpuCloth, shapes, forest, timelines, warn);
        const stages = createStages(gpuCloth, colliders, options);
        const made = new Simulation(
          gpuCloth,
          colliders,
          stages,
          timelines,
          warn,
          maySleep,
          onSettled,
        );
        made.configure(settings);
        return made;
      });
      checkReach(cloth, shapes, simulation.colliders.goals, warn);
      await simulation.reset(saved, signal, progress);
      if (continues) simulation.#statistics = continues.#statistics;
      return simulation;
    } catch (cause) {
      memory.destroy();
      throw cause;
    }
  }

  private constructor(
    readonly gpuCloth: GpuCloth,
    readonly colliders: Colliders,
    readonly stages: Stages,
    timelines: Timelines,
    private readonly warn: Warn,
    private readonly maySleep: boolean,
    private readonly onSettled: SimulationOptions['onSettled'],
  ) {
    this.#sleep = new Sleep(gpuCloth.cloth.medianEdge, () => gpuCloth.readPositions());
    this.world = new World(gpuCloth, colliders, timelines, warn, () => this.#sleep.wake());
    this.#order = new VertexOrder(gpuCloth);
    timelines.areHeld = this.isSewing;
  }

  /** Where the cloth is exempt from the promise, because it came in crossing something. */
  get tangles(): Tangles {
    return this.stages.safety.tangles;
  }

  /** While it is, a time step only counts, and gives the GPU no work. */
  get isAsleep(): boolean {
    return this.#sleep.isAsleep;
  }

  /** Whether any piece has open seams. */
  get isSewing(): boolean {
    return this.gpuCloth.cloth.pieces.some(isOpen);
  }

  /** Whether those have closed as far as they will. */
  get isDueToJoin(): boolean {
    return this.#seams?.isDue ?? false;
  }

  get settings(): Settings {
    return this.world.settings;
  }

  /** Waits for the kernels of a step, and sizes the lists, unless that has been done. */
  prepare(): Promise<void> {
    return (this.#preparing ??= compileFor(
      this.gpuCloth.memory.device,
      this.settings,
      'always',
      this.isSewing,
    ).then(() => this.stages.contact.sizeLists()));
  }

  /** Applies from the next step. */
  configure(settings: Settings): void {
    checkCounts(settings);
    const forces = ({ gravity, wind, timestep }: Settings) => [gravity, wind, timestep];
    if (this.step > 0 && !same(forces(settings), forces(this.settings))) {
      this.stages.contact.lists.expect(Infinity);
    }
    this.world.configure(settings, this.step > 0);
  }

  /** Goes back to the start, or to what was `saved`. No `advance` may be under way. */
  async reset(saved = NOTHING_SAVED, signal?: AbortSignal, progress?: (share: number) => void) {
    const { cloth, memory } = this.gpuCloth;
    this.world.timelines.playheads = saved.playheads;
    const start = await inSlices(startFrom(saved, cloth, this.colliders), signal, progress);
    await checked(memory.device, () => this.#restart(start));
  }

  #restart(start: Start): void {
    const { gpuCloth, colliders, world } = this;
    const { safety, bodies, colliderContacts, untangler, remesher } = this.stages;
    const { saved, state, records } = start;
    this.#start = saved.step > 0 || saved.isDraped ? 'resumed' : 'new';
    this.step = saved.step;
    this.time = saved.time;
    this.#budget = new Budget();
    this.#statistics = new StatisticsCollector(saved.step, saved.time);
    this.#latest = undefined;
    this.#seams = this.isSewing
      ? new SeamWatch(gpuCloth.cloth, () => gpuCloth.readPositions())
      : undefined;
    this.#stalls = new StallWatch(this.warn);
    this.obstacles = colliders.shapes.map((shape, c) => boxOfCollider(shape, state.poses[c]));
    world.restart(saved, this.obstacles);
    gpuCloth.restart(records, state.positions, start.velocities);
    safety.load(start);
    colliders.restart(
      state.poses,
      saved.bodies.map((body) => body?.stance),
    );
    bodies.restart(saved.bodies);
    colliderContacts?.restart(state.poses);
    untangler.restart(state, this.#isHeld);
    this.#order.restart(start.order);
    remesher.vertices = records.vertices.length;
    remesher.triangles = state.indices.length / 3;
  }

  /** One time step: the solver proposes a target, and the safe state follows as far as is safe. */
  #submitStep(timestep: number, stepsLeft: number) {
    const { bodies, colliderContacts, solver, untangler, contact } = this.stages;
    const { settings, allowance, outlook, jumped } = this.#readyStep(timestep, stepsLeft);
    const start = this.#start;
    const remesher = settings.remesh ? this.stages.remesher : undefined;
    const recorder = new Recorder(this.gpuCloth.memory.device, this.profiler);

    // Dynamics: where the cloth would go, given the contacts that are known.
    if (start === 'resumed' || jumped > 0) contact.recallContacts(recorder);
    colliderContacts?.find(recorder, bodies.skin);
    solver.step(recorder, settings, start, outlook);

    // Collision steps: contact proposes short moves towards that target, and safety commits what it proves.
    contact.receive(recorder);
    untangler.nudge(recorder);
    remesher?.nominate(recorder);
    contact.follow(recorder, settings, allowance, () => remesher?.straighten(recorder));
    bodies.skin?.giveWay(recorder);

    // For the next time step: the mesh, the contacts, and how far each collider may try to go.
    remesher?.edit(recorder);
    contact.listContacts(recorder);
    colliderContacts?.measureLag(recorder);

    recorder.submit();
    this.#start = undefined;
    this.step++;
    this.time += timestep;
    return { allowance, dispatches: jumped + recorder.dispatches };
  }

  /** Sends the next time step's uniforms, and decides how much work it gets. */
  #readyStep(timestep: number, stepsLeft: number) {
    const { world, profiler } = this;
    const { bodies, contact, untangler } = this.stages;
    const driven = world.advance(timestep, 1 / stepsLeft);
    const jumped = bodies.ready(world.settings);
    const isBuried = this.tangles.buried.some(({ size }) => size > 0);
    const travel = driven / maxDisplacementOf(this.gpuCloth.cloth);
    const settings = { ...world.current, timestep };
    contact.thin = world.thicknesses.thin;
    if (profiler && this.#latest) profiler.filled = contact.lists.filled(this.#latest);
    const isBeingFreed = isBuried || untangler.isPulling;
    const allowance = this.#budget.allow(
      settings.collisionSteps,
      travel,
      isBeingFreed,
      contact.thin,
    );
    contact.makeRoomFor(allowance, travel);
    return {
      settings,
      allowance,
      jumped,
      outlook: {
        contacts: this.#latest?.contacts ?? 0,
        travel: this.#latest?.travel ?? 0,
        isBuried,
        limbs: Math.max(0, ...this.colliders.bodies.map(({ limbs }) => limbs)),
      },
    };
  }

  /**
   * Submits `steps` time steps before it returns, unless a pin has yet to grab, and spreads over them the moves of pins and colliders.
   * It resolves when their counters have come back, which steer only how much later steps record, and
   * the sizes of their buffers. Calls may overlap. Those that do not give the same result in every run.
   */
  async advance(steps = 1, timestep = this.settings.timestep): Promise<void> {
    while (this.world.pins.isAboutToGrab) await this.world.grab();
    if (this.isAsleep) return this.#sleepThrough(steps, timestep);
    this.#underWay++;
    await this.#advance(steps, timestep).finally(() => this.#underWay--);
    // The GPU is idle only when the steps that were submitted before it fell asleep have ended.
    if (this.isAsleep && this.#underWay === 0 && !this.world.timelines.areHeld)
      this.onSettled?.({ step: this.step, time: this.time });
  }

  #sleepThrough(steps: number, timestep: number): void {
    this.step += steps;
    for (let n = 0; n < steps; n++) this.time += timestep;
    this.#statistics.addSleep({ steps, seconds: steps * timestep, time: this.time });
  }

  async #advance(steps: number, timestep: number): Promise<void> {
    const { device } = this.gpuCloth.memory;
    const { contact, solver, remesher, untangler } = this.stages;
    const submitted = performance.now();
    const seconds = steps * timestep;
    const submitting = checked(device, () =>
      Array.from({ length: steps }, (_, n) => this.#submitStep(timestep, steps - n)),
    );
    const { time } = this;
    const [submissions, counters, solverSweeps = 0] = await Promise.all([
      submitting,
      contact.workspace.takeCounters(),
      solver.takeSweeps?.(),
    ]);
    const finished = performance.now();
    const [{ allowance }] = submissions;
    const dispatches = submissions.reduce((sum, each) => sum + each.dispatches, 0);
    this.#statistics.add({
      steps,
      seconds,
      time,
      dispatches,
      solverSweeps,
      submitted,
      finished,
      counters,
    });
    this.#budget.learn(counters, steps, allowance);
    this.#stalls.learn(counters, steps);
    this.#latest = counters;
    await checked(device, () => {
      contact.lists.fit(counters, steps);
      remesher.learn(counters);
    });
    await this.#order.follow(counters.splits);
    await untangler.follow(steps, this.#isHeld);
    await this.#seams?.learn(seconds);
    if (!this.maySleep || this.#seams || this.world.isRestless || untangler.isPulling)
      return this.#sleep.wake();
    await this.#sleep.learn(counters, this.time);
    if (this.isAsleep) this.world.relaxation = undefined;
  }

  /** The statistics of the steps since the last call. See `StatisticsCollector.take` for `since`. */
  takeStatistics(since?: number): Statistics {
    return {
      vertices: this.stages.remesher.vertices,
      triangles: this.stages.remesher.triangles,
      sleeping: this.isAsleep ? this.stages.remesher.vertices : 0,
      gpuBytes: this.gpuCloth.memory.bytes,
      ...this.#statistics.take(since),
    };
  }

  async snapshot({ colliders }: SnapshotOptions = {}): Promise<Snapshot> {
    const { step, time, gpuCloth, stages } = this;
    return {
      ...(await takeSnapshot(gpuCloth, colliders ? stages.bodies.readSurfaces() : undefined)),
      step,
      time,
    };
  }

  /** Crossings of the cloth with itself and with the colliders, by the exact test. */
  async countIntersections(): Promise<number> {
    const [{ poses, ...surface }, skins] = await Promise.all([
      this.readSafeState(),
      this.stages.bodies.readSkins(),
    ]);
    const crossings = this.colliders.shapes.map((shape, c) =>
      skins[c]
        ? countCrossingsBetween(surface, skins[c])
        : countColliderCrossings(surface, shape, poses[c]),
    );
    return crossings.reduce((sum, count) => sum + count, countIntersections(surface));
  }

  readSafeState(): Promise<SafeState> {
    return this.stages.safety.read();
  }

  /** What a simulation with other pieces or colliders needs to carry on from this one. */
  async save(): Promise<Saved> {
    return unpack(await capture(this));
  }

  destroy(): void {
    this.gpuCloth.memory.destroy();
  }

  readonly #isHeld = (i: number): boolean => this.world.pins.owners[i] > 0;
}
