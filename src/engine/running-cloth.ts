import { DeviceWatch } from '../gpu/device-watch.ts';
import { checkStepCount, exportRequestOf, snapshotOptionsOf } from '../scene/arguments.ts';
import { ClothError, describeError, type WarningDetail, type Warn } from '../scene/errors.ts';
import type { Report } from '../scene/protocol.ts';
import { Queue } from '../scene/queue.ts';
import type {
  ExportOptions,
  LoadDetail,
  ProgressDetail,
  SnapshotOptions,
} from '../scene/reports.ts';
import { same } from '../scene/scene.ts';
import type { Cloth, ClothOptions, SceneDescription } from './api.ts';
import { readDescription, unknownKeys, type Described } from './description.ts';
import { readForExport, readSnapshot } from './exports.ts';
import { identify } from './identity.ts';
import { keepsCloth, loadGeometry } from './load.ts';
import { leavingRoomToSettle, LoadedScene } from './loaded-scene.ts';
import type { Simulation, SimulationOptions } from './simulation.ts';
import { speedometerOf } from './speedometer.ts';
import { compileFor } from './stages.ts';

const OPTIONS = ['onWarning', 'onProgress', 'signal'];

/** What only the package's own code may ask for. With `isDrawn`, the colliders' materials are read too. */
type Overrides = SimulationOptions & { isDrawn?: boolean };

const watches = new WeakMap<GPUDevice, DeviceWatch>();

function watchOf(device: GPUDevice): DeviceWatch {
  if (typeof device?.createBuffer !== 'function') {
    throw new ClothError('no-webgpu', 'createCloth() takes a GPUDevice. Await requestDevice().');
  }
  const watch = watches.get(device) ?? new DeviceWatch(device);
  watches.set(device, watch);
  return watch;
}

/** What `createCloth` gives: it puts calls in order, and turns descriptions into loads and settings. */
export class RunningCloth implements Cloth {
  readonly #gpu: DeviceWatch;
  readonly #options: ClothOptions;
  readonly #overrides?: Overrides;
  readonly #queue = new Queue();
  /** Aborts on `destroy`. */
  readonly #ending = new AbortController();
  /** Ends each call that is under way or waiting. */
  readonly #unfinished = new Set<() => void>();
  /** The descriptions of the calls of `update` that are unfinished. */
  readonly #pending = new Set<Described>();
  #current?: { described: Described; scene: LoadedScene };
  #loaded!: LoadDetail;
  /** Those of the latest description, which the next does not repeat. */
  #complaints: string[] = [];

  static async create(
    device: GPUDevice,
    description: SceneDescription,
    options: ClothOptions = {},
    overrides?: Overrides,
  ): Promise<RunningCloth> {
    const { signal } = options;
    signal?.throwIfAborted();
    const cloth = new RunningCloth(device, options, overrides);
    const cancel = () => cloth.destroy();
    signal?.addEventListener('abort', cancel);
    try {
      cloth.#complain(unknownKeys(options, OPTIONS, 'options'));
      await cloth.update(description);
      signal?.throwIfAborted();
      return cloth;
    } catch (cause) {
      cloth.destroy();
      throw signal?.aborted ? signal.reason : cause;
    } finally {
      signal?.removeEventListener('abort', cancel);
    }
  }

  /** For tests and experiments, which look inside. */
  static simulationOf(cloth: RunningCloth): Simulation {
    return cloth.#scene.simulation;
  }

  private constructor(device: GPUDevice, options: ClothOptions, overrides?: Overrides) {
    this.#gpu = watchOf(device);
    this.#options = { ...options };
    this.#overrides = overrides;
  }

  get loaded(): LoadDetail {
    return this.#loaded;
  }

  /**
   * For a renderer's frame: takes any `description`, and then runs `work` on the scene. If no other call is under way and
   * nothing has to be loaded, that starts before this returns, so the steps that it submits show in the same frame.
   */
  static drive<T>(
    cloth: RunningCloth,
    description: SceneDescription | undefined,
    work: (scene: LoadedScene, signal: AbortSignal) => Promise<T>,
  ): Promise<T> {
    return cloth.#call(() => {
      const apply = description && cloth.#read(description);
      const run = () => work(cloth.#scene, cloth.#ending.signal);
      return () => apply?.()?.then(run) ?? run();
    }, cloth.#unfinished.size === 0);
  }

  update(description: SceneDescription): Promise<void> {
    return this.#call(() => {
      const apply = this.#read(description);
      return async () => apply();
    });
  }

  step(count = 1) {
    return this.#call(() => {
      checkStepCount(count);
      return async () => {
        const scene = this.#scene;
        for (let n = 0; n < count; n++) {
          this.#checkAlive();
          await scene.simulation.advance();
          await scene.joinIfDue(this.#ending.signal);
        }
        return scene.simulation.takeStatistics();
      };
    });
  }

  reset() {
    return this.#call(() => async () => void (await this.#scene.reset(this.#ending.signal)));
  }

  snapshot(options?: SnapshotOptions) {
    return this.#call(() => {
      const known = snapshotOptionsOf(options);
      return async () => (await readSnapshot(this.#scene.simulation, known, this.#ending.signal))();
    });
  }

  countIntersections() {
    return this.#call(() => () => this.#scene.simulation.countIntersections());
  }

  export(format: 'glb' | 'obj', options?: ExportOptions) {
    return this.#call(() => {
      const [request, { signal }] = [exportRequestOf(format, options), this.#ending];
      return async () =>
        (await readForExport(this.#scene, request, signal, this.#report))(signal, this.#warn);
    });
  }

  destroy(): void {
    this.#ending.abort(new ClothError('empty', 'The cloth has been destroyed.'));
    const free = () => {
      this.#current?.scene.simulation.destroy();
      this.#current = undefined;
      this.#pending.clear();
    };
    // Work that is under way still uses the buffers.
    if (this.#unfinished.size > 0) void this.#queue.run(free);
    else free();
    for (const end of this.#unfinished) end();
  }

  get #scene(): LoadedScene {
    if (!this.#current) throw new ClothError('empty', 'No cloth is loaded.');
    return this.#current.scene;
  }

  readonly #warn: Warn = (warning) => {
    if (this.#options.onWarning) this.#options.onWarning(warning);
    else console.warn(`cloth-sim: ${warning.message}`);
  };

  readonly #report: Report = (type, detail) => {
    if (this.#ending.signal.aborted) return;
    if (type === 'warning') this.#warn(detail as WarningDetail);
    if (type === 'progress') this.#options.onProgress?.(detail as ProgressDetail);
    if (type === 'load') this.#loaded = detail as LoadDetail;
  };

  /** The function that it gives applies the description, and returns a promise only if that takes a load. */
  #read(description: SceneDescription): () => Promise<void> | undefined {
    const known = [this.#current?.described ?? [], ...this.#pending].flat();
    const next = readDescription(
      description,
      known.flatMap(({ sources }) => sources.all),
    );
    this.#complain(next.complaints);
    this.#pending.add(next);
    return () => {
      const current = this.#current;
      const described = current ? identify(next, current.described) : next;
      if (!current || !same(described.scene, current.described.scene))
        return this.#load(described).finally(() => this.#pending.delete(next));
      this.#pending.delete(next);
      const { simulation } = current.scene;
      if (!same(described.settings, simulation.settings)) simulation.configure(described.settings);
      current.described = described;
      return undefined;
    };
  }

  #complain(complaints: string[]): void {
    for (const message of complaints) {
      if (!this.#complaints.includes(message)) this.#warn({ code: 'attribute', message });
    }
    this.#complaints = complaints;
  }

  #checkAlive(): void {
    this.#ending.signal.throwIfAborted();
    const { loss } = this.#gpu;
    if (loss) throw new ClothError('device-lost', `The GPU device was lost: ${loss}`);
  }

  /** `prepare` reads the call's arguments at once. The work that it returns waits for earlier calls, unless it `startsNow`. */
  #call<T>(prepare: () => () => Promise<T>, startsNow = false): Promise<T> {
    const { signal } = this.#ending;
    const call = new Promise<T>((resolve, reject) => {
      signal.throwIfAborted();
      const work = prepare();
      const end = () => {
        // Whoever destroys the cloth need not catch the calls that this cuts short.
        call.catch(() => {});
        reject(signal.reason as Error);
      };
      this.#unfinished.add(end);
      const started = startsNow ? this.#run(work) : undefined;
      this.#queue
        .run(() => (started ?? this.#run(work)).finally(() => this.#unfinished.delete(end)))
        .then(resolve, reject);
    });
    return call;
  }

  /** Gives every failure a code. */
  async #run<T>(work: () => Promise<T>): Promise<T> {
    try {
      this.#checkAlive();
      const result = await work();
      this.#checkAlive();
      return result;
    } catch (cause) {
      await this.#gpu.explains(cause);
      this.#checkAlive();
      if (cause instanceof ClothError) throw cause;
      const { code, message } = describeError(cause);
      throw Object.assign(new ClothError(code, message), { cause });
    }
  }

  /** The old scene stays until the new one is whole. */
  async #load(described: Described): Promise<void> {
    const { signal } = this.#ending;
    const report = leavingRoomToSettle(this.#report, described.settings);
    const old = this.#current?.scene;
    const previous = keepsCloth(described.scene, old?.geometry.scene) ? old : undefined;
    const { settings, sources } = described;
    const { device } = this.#gpu;
    // The shaders compile while the files download. A failure shows when the simulation waits for them.
    compileFor(device, settings, 'always').catch(() => {});
    const geometry = await loadGeometry(described, {
      ...{ signal, report, earlier: previous?.geometry },
      ...{
        speedometer: speedometerOf(device),
        device,
        read: sources.read,
        isDrawn: this.#overrides?.isDrawn,
      },
    });
    const options = { signal, report, previous, overrides: this.#overrides };
    const scene = await LoadedScene.build(device, geometry, settings, options);
    try {
      await scene.simulation.prepare();
      if (scene.isUnsettled) await scene.reset(signal, report);
    } catch (cause) {
      scene.simulation.destroy();
      throw cause;
    }
    scene.takeStart(); // Only checkpoints need it.
    this.#current = { described, scene };
    old?.simulation.destroy();
    scene.announce(report);
  }
}
