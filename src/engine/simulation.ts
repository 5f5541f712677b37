import { Budget } from '../contact/budget.ts';
import { Colliders } from '../contact/colliders.ts';
import { Collision, type CollisionOptions } from '../contact/collision.ts';
import { Nudger } from '../contact/nudger.ts';
import { StallWatch } from '../contact/stall.ts';
import { Tangles, type SafeState } from '../contact/tangles.ts';
import type { Counters } from '../contact/workspace.ts';
import { implicitSolver } from '../dynamics/implicit-solver.ts';
import type { Solver, SolverFactory } from '../dynamics/solver.ts';
import { countIntersections } from '../geometry/intersections.ts';
import type { Box } from '../geometry/surface.ts';
import { checked } from '../gpu/device.ts';
import { Memory } from '../gpu/memory.ts';
import type { Profiler } from '../gpu/profiler.ts';
import { Recorder } from '../gpu/recorder.ts';
import { countColliderCrossings } from '../mesh/penetration.ts';
import type { Cloth } from '../mesh/cloth.ts';
import type { ColliderShape } from '../mesh/collider-shape.ts';
import { Remesher } from '../remesh/remesher.ts';
import type { Warn } from '../scene/errors.ts';
import type { Snapshot, Statistics } from '../scene/reports.ts';
import { same, type Settings } from '../scene/scene.ts';
import { GpuCloth } from '../state/gpu-cloth.ts';
import { strideOf } from '../state/rest-shape.ts';
import { takeSnapshot } from '../state/snapshot.ts';
import { NOTHING_SAVED, startFrom, type Saved } from './start.ts';
import { StatisticsCollector } from './statistics.ts';
import { boxOfCollider, World } from './world.ts';

export interface SimulationOptions extends CollisionOptions {
  /** One for each of the settings' colliders. */
  shapes?: readonly ColliderShape[];
  saved?: Saved;
  solver?: SolverFactory;
  warn?: Warn;
  /** The most vertices that splits may add. For tests. */
  mostSpare?: number;
}

/** Rings are moved after this many steps, or after each while cloth is being pulled out of itself. */
const STEPS_BETWEEN_UNTANGLING = 10;

/** One scene on one device. It needs no DOM. */
export class Simulation {
  /** Steps submitted since the start, and the simulated seconds that they cover. */
  step = 0;
  time = 0;
  /** Where the cloth is exempt from the promise, because it came in crossing something. */
  tangles!: Tangles;
  /** The box of each collider at the start. */
  obstacles: Box[] = [];
  /** Times the stages of each step. */
  profiler?: Profiler;
  readonly world: World;

  #budget = new Budget();
  #statistics = new StatisticsCollector();
  #stalls!: StallWatch;
  #startedAt = 0;
  #untangledAt = 0;
  #latest?: Counters;

  static async create(
    device: GPUDevice,
    cloth: Cloth,
    settings: Settings,
    options: SimulationOptions = {},
  ): Promise<Simulation> {
    const { shapes = [], solver = implicitSolver(), warn = () => {} } = options;
    const memory = new Memory(device);
    try {
      const gpuCloth = await GpuCloth.create(memory, cloth, shapes.length > 0);
      const colliders = await Colliders.create(gpuCloth, shapes);
      const collision = await Collision.create(gpuCloth, colliders, options);
      const simulation = new Simulation(
        gpuCloth,
        colliders,
        await solver(gpuCloth),
        collision,
        await Remesher.create(gpuCloth, collision, options.mostSpare),
        await Nudger.create(memory, collision.workspace),
        warn,
      );
      await checked(device, () => {
        simulation.configure(settings);
        simulation.reset(options.saved);
      });
      if (!options.capacity) await collision.sizeLists();
      return simulation;
    } catch (error) {
      memory.destroy();
      throw error;
    }
  }

  private constructor(
    readonly gpuCloth: GpuCloth,
    readonly colliders: Colliders,
    private readonly solver: Solver,
    readonly collision: Collision,
    private readonly remesher: Remesher,
    private readonly nudger: Nudger,
    private readonly warn: Warn,
  ) {
    this.world = new World(gpuCloth, colliders.shapes.length, warn);
  }

  get settings(): Settings {
    return this.world.settings;
  }

  /** Applies from the next step. */
  configure(settings: Settings): void {
    const forces = ({ gravity, wind, timestep }: Settings) => [gravity, wind, timestep];
    if (this.step > 0 && !same(forces(settings), forces(this.settings))) {
      this.collision.workspace.expect(Infinity);
    }
    this.world.configure(settings, this.step > 0);
    this.colliders.configure(settings.colliders);
  }

  /** Goes back to the start, or to what was `saved`. No `advance` may be under way. */
  reset(saved = NOTHING_SAVED): void {
    const { gpuCloth, colliders, world } = this;
    const start = startFrom(saved, gpuCloth.cloth, colliders.goals);
    this.step = this.#startedAt = this.#untangledAt = saved.step;
    this.time = saved.time;
    this.#budget = new Budget();
    this.#statistics = new StatisticsCollector();
    this.#latest = undefined;
    this.#stalls = new StallWatch(this.warn);
    this.obstacles = colliders.shapes.map((shape, c) => boxOfCollider(shape, start.poses[c]));
    this.tangles = new Tangles(
      gpuCloth.cloth,
      colliders.shapes,
      world.gapFloor,
      start,
      start.suspects,
    );
    world.restart(saved, this.obstacles);
    colliders.restart(start.poses);
    gpuCloth.restart(start.records, start.positions, start.velocities);
    this.#sendTangles(start);
    this.collision.leaves.sort(start.records.vertices);
    this.remesher.vertices = start.records.vertices.length;
    this.remesher.triangles = start.indices.length / 3;
  }

  /** One time step: the solver proposes a target, and the safe state follows as far as is safe. */
  #submitStep(): number {
    const { colliders, collision, world } = this;
    const driven = Math.max(world.advance(), colliders.sendGoals());
    const settings = world.current;
    collision.thin = world.thicknesses.thin;
    const strides = driven / strideOf(this.gpuCloth.cloth);
    const allowance = this.#budget.allow(settings.collisionSteps, strides);
    collision.workspace.expect(strides);
    const remesher = settings.remesh ? this.remesher : undefined;
    const start = this.step > this.#startedAt ? undefined : this.step > 0 ? 'resumed' : 'new';

    if (this.profiler && this.#latest)
      this.profiler.filled = collision.workspace.filled(this.#latest);
    const recorder = new Recorder(this.gpuCloth.memory.device, this.profiler);
    if (start === 'resumed') collision.recallContacts(recorder);
    colliders.beginStep(recorder, collision.workspace.buffers);
    this.solver.step(recorder, settings, start, {
      contacts: this.#latest?.contacts ?? 0,
      strides: this.#latest?.strides ?? 0,
      isBuried: this.tangles.buried.some(({ size }) => size > 0),
    });
    collision.receive(recorder);
    this.nudger.record(recorder);
    remesher?.nominate(recorder);
    collision.follow(recorder, settings, allowance, () => remesher?.straighten(recorder));
    remesher?.edit(recorder);
    collision.listContacts(recorder);
    colliders.endStep(recorder, collision.workspace.buffers);
    recorder.submit();

    this.step++;
    this.time += settings.timestep;
    return recorder.dispatches;
  }

  /**
   * Submits `steps` time steps at once, before it returns. It resolves when their counters have
   * come back, which steer only the budgets and buffers of later steps. Calls may overlap unless
   * the cloth has tangles. While those are being pulled apart, each step waits for the one before.
   */
  async advance(steps = 1): Promise<void> {
    let left = steps;
    for (; left > 1 && this.tangles.yields; left--) await this.#advance(1);
    await this.#advance(left);
  }

  async #advance(steps: number): Promise<void> {
    const { device } = this.gpuCloth.memory;
    const { workspace } = this.collision;
    const submitted = performance.now();
    const seconds = steps * this.settings.timestep;
    let dispatches = 0;
    const [, counters, solverSweeps = 0] = await Promise.all([
      checked(device, () => {
        for (let n = 0; n < steps; n++) dispatches += this.#submitStep();
      }),
      workspace.takeCounters(),
      this.solver.takeSweeps?.(),
    ]);
    const finished = performance.now();
    this.#statistics.add({
      steps,
      seconds,
      dispatches,
      solverSweeps,
      submitted,
      finished,
      counters,
    });
    this.#budget.learn(counters, steps);
    this.#stalls.learn(counters, steps);
    this.#latest = counters;
    await checked(device, () => {
      workspace.fit(counters, steps);
      this.remesher.learn(counters);
    });
    await this.collision.leaves.follow(counters.splits);
    await this.#followTangles();
  }

  /** The statistics of the steps since the last call. See `StatisticsCollector.take` for `since`. */
  takeStatistics(since?: number): Statistics {
    return {
      step: this.step,
      time: this.time,
      vertices: this.remesher.vertices,
      triangles: this.remesher.triangles,
      gpuBytes: this.gpuCloth.memory.bytes,
      ...this.#statistics.take(since),
    };
  }

  async snapshot(): Promise<Snapshot> {
    const { step, time } = this;
    return { ...(await takeSnapshot(this.gpuCloth)), step, time };
  }

  /** Crossings of the cloth with itself and with the colliders, by the exact test. */
  async countIntersections(): Promise<number> {
    const { poses, ...surface } = await this.readSafeState();
    return this.colliders.shapes.reduce(
      (sum, shape, c) => sum + countColliderCrossings(surface, shape, poses[c]),
      countIntersections(surface),
    );
  }

  async readSafeState(): Promise<SafeState> {
    const reading = [this.gpuCloth.readSurface(), this.colliders.readPoses()] as const;
    const [surface, poses] = await Promise.all(reading);
    return { ...surface, poses };
  }

  /** What a simulation with other pieces or colliders needs to carry on from this one. */
  async save(): Promise<Saved> {
    const { step, time, world, tangles } = this;
    const { windRun, ground, current } = world;
    const exempt = Uint8Array.from(tangles.buriedMasks, (mask, i) =>
      mask ? 1 : tangles.self.flags[i],
    );
    const [{ positions, poses }, velocities, records] = await Promise.all([
      this.readSafeState(),
      this.gpuCloth.readVelocities(),
      this.gpuCloth.readRecords(),
    ]);
    const from = { cloth: this.gpuCloth.cloth, records, positions, velocities, exempt };
    const pieces = current.pieces.map(({ fabric }, piece) => ({ from, piece, fabric }));
    return { step, time, windRun, ground, pieces, poses };
  }

  destroy(): void {
    this.gpuCloth.memory.destroy();
  }

  async #followTangles(): Promise<void> {
    const wait = this.tangles.yields ? 1 : STEPS_BETWEEN_UNTANGLING;
    if (!this.tangles.any || this.step < this.#untangledAt + wait) return;
    this.#untangledAt = this.step;
    const state = await this.readSafeState();
    this.tangles.follow(state);
    this.#sendTangles(state);
  }

  #sendTangles(state: SafeState): void {
    const { tangles, world } = this;
    this.gpuCloth.setExemptions(tangles.self.flags, tangles.buriedMasks);
    this.colliders.burials = tangles.depths;
    const isHeld = (i: number) => world.pins.owners[i] > 0;
    this.nudger.offer(tangles.nudges(state, isHeld));
  }
}
