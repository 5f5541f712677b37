import { Budget } from './collision/budget.ts';
import { Collision, type CollisionOptions } from './collision/collision.ts';
import { Tangles } from './collision/tangles.ts';
import { createImplicitSolver } from './dynamics/implicit-solver.ts';
import type { Solver, SolverFactory } from './dynamics/solver.ts';
import { checked } from './gpu/device.ts';
import { Memory } from './gpu/memory.ts';
import type { Profiler } from './gpu/profiler.ts';
import { Recorder } from './gpu/recorder.ts';
import { toWorld, type Cloth } from './mesh/cloth.ts';
import { GpuCloth } from './mesh/gpu-cloth.ts';
import { selectPins } from './mesh/pins.ts';
import type { Warn } from './scene/errors.ts';
import type { Snapshot, Statistics } from './scene/reports.ts';
import type { Settings } from './scene/scene.ts';
import { Tally } from './tally.ts';
import { floorOf, gapFloorOf, worldOf } from './world.ts';

export interface SimulationOptions extends CollisionOptions {
  solver?: SolverFactory;
  warn?: Warn;
}

/** While the input is tangled, its rings are moved after this many steps. */
const STEPS_BETWEEN_UNTANGLING = 10;

/** One cloth on one device. It needs no DOM. */
export class Simulation {
  /** Steps submitted since the start, and the simulated seconds that they cover. */
  step = 0;
  time = 0;
  /** The floor's height relative to the cloth's origin, if there is one. */
  floor?: number;
  pinned: Uint8Array = new Uint8Array();
  /** Times the stages of each step. */
  profiler?: Profiler;

  #settings!: Settings;
  #tangles!: Tangles;
  #budget = new Budget();
  #tally = new Tally();
  #untangledAt = 0;

  static async create(
    device: GPUDevice,
    cloth: Cloth,
    settings: Settings,
    options: SimulationOptions = {},
  ): Promise<Simulation> {
    const memory = new Memory(device);
    try {
      const gpuCloth = await checked(device, () => new GpuCloth(memory, cloth));
      const solver = await (options.solver ?? createImplicitSolver)(gpuCloth);
      const collision = await Collision.create(gpuCloth, options);
      const simulation = new Simulation(gpuCloth, solver, collision, options.warn ?? (() => {}));
      simulation.configure(settings);
      simulation.reset();
      if (!options.capacity) await simulation.#sizeLists();
      return simulation;
    } catch (error) {
      memory.destroy();
      throw error;
    }
  }

  private constructor(
    readonly gpuCloth: GpuCloth,
    private readonly solver: Solver,
    readonly collision: Collision,
    private readonly warn: Warn,
  ) {}

  get settings(): Settings {
    return this.#settings;
  }

  /** Where the cloth is exempt from the promise, because it came in crossing itself. */
  get tangles(): Tangles {
    return this.#tangles;
  }

  /** Applies from the next step. */
  configure(settings: Settings): void {
    const { cloth } = this.gpuCloth;
    if (JSON.stringify(settings.pins) !== JSON.stringify(this.#settings?.pins)) {
      this.pinned = selectPins(cloth, settings.pins, this.warn);
      this.gpuCloth.setPinned(this.pinned);
    }
    this.#settings = settings;
    this.floor = floorOf(cloth, settings, this.pinned);
    this.gpuCloth.setWorld(worldOf(cloth, settings, this.floor));
  }

  /** Goes back to the start. No `advance` may be under way. */
  reset(): void {
    const { cloth } = this.gpuCloth;
    this.step = this.time = this.#untangledAt = 0;
    this.#budget = new Budget();
    this.#tally = new Tally();
    this.#tangles = new Tangles(cloth, gapFloorOf(cloth));
    this.gpuCloth.setTangled(this.#tangles.flags);
    this.gpuCloth.restart();
  }

  /** One time step: the solver proposes a target, and the safe state follows as far as is safe. */
  #recordStep(recorder: Recorder): void {
    const settings = this.#settings;
    this.solver.step(recorder, settings, this.step === 0);
    this.collision.follow(recorder, settings, this.#budget.steps(settings.collisionSteps));
    this.step++;
    this.time += settings.timestep;
  }

  /**
   * Submits `steps` time steps at once, before it returns. It resolves when their counters have
   * come back, which steer only the budgets and buffers of later steps. Calls may overlap unless
   * the cloth has tangles.
   */
  async advance(steps = 1): Promise<void> {
    const { device } = this.gpuCloth.memory;
    const { workspace } = this.collision;
    const submitted = performance.now();
    const seconds = steps * this.#settings.timestep;
    const recorder = new Recorder(device, this.profiler);
    const [, counters] = await Promise.all([
      checked(device, () => {
        for (let n = 0; n < steps; n++) this.#recordStep(recorder);
        recorder.submit();
      }),
      workspace.takeCounters(),
    ]);
    const { dispatches } = recorder;
    const finished = performance.now();
    this.#tally.add({ steps, seconds, dispatches, submitted, finished, counters });
    this.#budget.learn(counters);
    await checked(device, () => workspace.grow(counters));
    await this.#followTangles();
  }

  /** The statistics of the steps since the last call. See `Tally.take` for `since`. */
  takeStatistics(since?: number): Statistics {
    const { cloth, memory, vertexCount } = this.gpuCloth;
    return {
      step: this.step,
      time: this.time,
      vertices: vertexCount,
      triangles: cloth.indices.length / 3,
      gpuBytes: memory.bytes,
      ...this.#tally.take(since),
    };
  }

  async snapshot(): Promise<Snapshot> {
    const { step, time } = this;
    const { cloth, vertexCount } = this.gpuCloth;
    return {
      positions: toWorld(cloth, await this.gpuCloth.readPositions()),
      restPositions: toWorld(cloth, cloth.positions),
      indices: cloth.indices.slice(),
      pieces: new Uint16Array(vertexCount),
      step,
      time,
    };
  }

  destroy(): void {
    this.gpuCloth.memory.destroy();
  }

  /** Grows the lists to fit the rest shape, so that the first steps are not rejected. */
  async #sizeLists(): Promise<void> {
    const { device } = this.gpuCloth.memory;
    const { workspace } = this.collision;
    for (let grew = true; grew;) {
      await checked(device, () => {
        const recorder = new Recorder(device);
        this.collision.rehearse(recorder);
        recorder.submit();
      });
      const counters = await workspace.takeCounters();
      grew = await checked(device, () => workspace.grow(counters));
    }
  }

  async #followTangles(): Promise<void> {
    if (!this.#tangles.any || this.step < this.#untangledAt + STEPS_BETWEEN_UNTANGLING) return;
    this.#untangledAt = this.step;
    this.#tangles.follow(await this.gpuCloth.readPositions());
    this.gpuCloth.setTangled(this.#tangles.flags);
  }
}
