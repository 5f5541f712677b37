import { finalizer } from 'comlink';
import { prepareCloth } from '../src/mesh/cloth.ts';
import { ClothError, describeError, type ErrorDetail, type Warn } from '../src/scene/errors.ts';
import type { Message, Report, Result, WorkerApi } from '../src/scene/protocol.ts';
import { DEFAULT_SETTINGS, type Scene, type Settings } from '../src/scene/scene.ts';
import { Simulation } from '../src/simulation.ts';
import { loadGeometry, matchScenes, RESAMPLED, type Geometry } from './load.ts';
import { Player } from './player.ts';
import { Screen } from './screen.ts';
import { carryOver, settingsFor } from './succession.ts';
import { Textures } from './textures.ts';

/** A failed read-back can be noticed before the loss of the device that caused it. */
const DEVICE_LOSS_DELAY_MS = 100;

/** One request for a scene, from its first byte until another replaces it or it fails. */
interface Load {
  number: number;
  scene: Scene;
  /** As they were when it was asked for. */
  settings: Settings;
  ending: AbortController;
}

/** What is on the screen. It stays through a load that keeps some of its cloth, even one that fails. */
interface Shown {
  geometry: Geometry;
  player: Player;
}

/** Serves one element: loads its scenes, and hands commands to the current one's player. */
export class Host implements WorkerApi {
  #screen!: Promise<Screen>;
  #textures?: Textures;
  #size: readonly [number, number] = [1, 1];
  #settings = DEFAULT_SETTINGS;
  #playing = false;
  #load?: Load;
  #shown?: Shown;
  /** One scene is built at a time, since each starts from the one before. */
  #building: Promise<unknown> = Promise.resolve();
  #lost?: ErrorDetail;

  readonly #report: Report = (type, detail) => {
    this.post({ load: this.#load?.number, type, detail } as Message);
  };
  readonly #warn: Warn = (warning) => this.#report('warning', warning);

  constructor(private readonly post: (message: Message) => void) {}

  /** Comlink calls this when the element lets go. */
  [finalizer](): void {
    this.#load?.ending.abort();
    this.#load = undefined;
    this.#clear();
    this.#textures?.want([]);
    this.#screen.then(
      (screen) => screen.close(),
      () => {},
    );
  }

  attach(canvas: OffscreenCanvas): void {
    this.#screen = Screen.open(canvas);
    this.#screen.then(
      async ({ device }) => {
        this.#textures = new Textures(device, this.#warn, () => this.#shown?.player.redraw());
        const { message } = await device.lost;
        this.#lost = { code: 'device-lost', message: `The GPU device was lost: ${message}` };
        if (this.#shown) await this.#break(this.#shown.player, this.#lost);
        else if (this.#load) await this.#fail(this.#load, this.#lost);
      },
      () => {}, // Each load reports it.
    );
  }

  resize(width: number, height: number): void {
    this.#size = [width, height];
    this.#shown?.player.redraw();
  }

  configure(settings: Settings, playing: boolean): void {
    this.#settings = settings;
    this.#playing = playing;
    this.#apply();
  }

  load(number: number, scene: Scene, settings: Settings): void {
    this.#settings = settings;
    this.#load?.ending.abort();
    const load = (this.#load = { number, scene, settings, ending: new AbortController() });
    if (matchScenes(scene, this.#shown?.geometry.scene).pieces.every((p) => p < 0)) this.#clear();
    this.#start(load).catch((cause: unknown) => this.#fail(load, cause));
  }

  reset = () => this.#withPlayer((player) => player.reset());

  step = (count: number) => this.#withPlayer((player) => player.step(count));

  snapshot = () => this.#withPlayer((player) => player.command(() => player.simulation.snapshot()));

  countIntersections = () =>
    this.#withPlayer((player) => player.command(() => player.simulation.countIntersections()));

  #apply(): void {
    if (!this.#load) return;
    const { geometry, player } = this.#shown ?? {};
    const shown = geometry &&
      player && { scene: geometry.scene, settings: player.simulation.settings };
    const settings =
      shown && settingsFor(shown, { scene: this.#load.scene, settings: this.#settings });
    const pieces = [...this.#settings.pieces, ...(settings?.pieces ?? [])];
    this.#textures?.want(pieces.flatMap(({ texture }) => texture ?? []));
    try {
      if (settings) player?.configure(settings, this.#playing);
    } catch (cause) {
      if (player) void this.#break(player, cause);
    }
  }

  async #start(load: Load): Promise<void> {
    const { signal } = load.ending;
    const report: Report = (type, detail) => {
      if (!signal.aborted) this.#report(type, detail);
    };
    const screen = await this.#screen;
    signal.throwIfAborted();
    this.#apply();
    if (!this.#shown) screen.draw(this.#size);
    if (load.scene.pieces.length === 0) return;
    const geometry = await loadGeometry(load, this.#shown?.geometry, signal, report);
    await this.#textures?.settled;
    const building = this.#building.then(() => this.#build(screen, geometry, signal, report));
    this.#building = building.catch(() => {});
    await building;
  }

  async #build(screen: Screen, geometry: Geometry, signal: AbortSignal, report: Report) {
    signal.throwIfAborted();
    report('progress', { fraction: RESAMPLED, stage: 'prepare' });
    const { scene, shapes } = geometry;
    const old = this.#shown;
    const inputs = scene.pieces.map(({ transform }, p) => ({ ...geometry.pieces[p], transform }));
    const cloth = prepareCloth(inputs, old?.player.simulation.gpuCloth.cloth.origin);
    report('progress', { fraction: 0.85, stage: 'compile' });

    // The old scene stands still from the moment its state is taken until the new one is shown.
    const replace = async () => {
      const saved = old && carryOver(await old.player.simulation.save(), old.geometry.scene, scene);
      signal.throwIfAborted();
      let shown = false;
      const warn: Warn = (warning) => (shown ? this.#warn(warning) : report('warning', warning));
      const simulation = await Simulation.create(screen.device, cloth, this.#settings, {
        shapes,
        saved,
        warn,
      });
      if (signal.aborted) simulation.destroy();
      signal.throwIfAborted();
      shown = true;
      return this.#show(screen, geometry, simulation);
    };
    const player = await (old ? old.player.command(replace) : replace());

    const { tangles } = player.simulation;
    if (tangles.any) report('warning', { code: 'intersections', message: tangles.description });
    await player.command(() => player.draw());
    report('progress', { fraction: 1, stage: 'done' });
    report('load', {
      vertices: cloth.positions.length / 3,
      triangles: cloth.indices.length / 3,
      sourceTriangles: cloth.pieces.reduce(
        (sum, { source }) => sum + (source.original ?? source).indices.length / 3,
        0,
      ),
      intersections: tangles.crossings + tangles.colliderCrossings,
    });
    this.#apply();
  }

  #show(screen: Screen, geometry: Geometry, simulation: Simulation): Player {
    const player: Player = new Player(
      simulation,
      {
        screen,
        textures: () => this.#textures?.loaded ?? new Map(),
        report: (type, detail) => {
          if (this.#shown?.player === player) this.#report(type, detail);
        },
        size: () => this.#size,
        fail: (cause) => void this.#break(player, cause),
      },
      this.#shown?.player.frame,
    );
    this.#clear();
    this.#shown = { geometry, player };
    return player;
  }

  async #withPlayer<T>(work: (player: Player) => Promise<T>): Promise<Result<T>> {
    const player = this.#shown?.player;
    if (!player) return { error: { code: 'empty', message: 'No cloth is loaded.' } };
    try {
      const result = player.command(async () => void (await this.#textures?.settled));
      return { value: (await Promise.all([result, work(player)]))[1] };
    } catch (cause) {
      return { error: await this.#break(player, cause) };
    }
  }

  async #describe(cause: unknown): Promise<ErrorDetail> {
    if (!(cause instanceof ClothError) && !this.#lost) {
      await new Promise((resolve) => setTimeout(resolve, DEVICE_LOSS_DELAY_MS));
    }
    return this.#lost ?? describeError(cause);
  }

  /** Ends a load with its one `error` event. */
  async #fail({ ending }: Load, cause: unknown): Promise<void> {
    const error = await this.#describe(cause);
    if (!ending.signal.aborted) this.#report('error', error);
    ending.abort();
  }

  /** Ends a scene that cannot go on, with one `error` event. */
  async #break(player: Player, cause: unknown): Promise<ErrorDetail> {
    player.configure(player.simulation.settings, false);
    const error = await this.#describe(cause);
    if (this.#shown?.player !== player) return error;
    this.#clear();
    this.#load?.ending.abort();
    this.#report('error', error);
    return error;
  }

  #clear(): void {
    void this.#shown?.player.stop();
    this.#shown = undefined;
  }
}
