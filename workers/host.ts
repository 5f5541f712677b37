import { finalizer } from 'comlink';
import { settingsFor } from '../src/engine/carry-over.ts';
import { loadGeometry, matchScenes } from '../src/engine/load.ts';
import { exportDrape } from '../src/formats/export.ts';
import { ClothError, describeError, type Warn } from '../src/scene/errors.ts';
import type { Message, Report, Result, WorkerApi } from '../src/scene/protocol.ts';
import { DEFAULT_SETTINGS, same, type Scene, type Settings } from '../src/scene/scene.ts';
import { DEFAULT_VIEWING, type Gesture, type Pair, type Viewing } from '../src/scene/viewing.ts';
import { readDrape } from '../src/state/drape.ts';
import type { Player } from './player.ts';
import { Recovery } from './recovery.ts';
import { Rig } from './rig.ts';
import { Screen, type Size } from './screen.ts';
import { Showing } from './showing.ts';
import { Textures } from './textures.ts';

/** One request for a scene, from its first byte until another replaces it or it fails. */
interface Load {
  number: number;
  scene: Scene;
  /** As they were when it was asked for. */
  settings: Settings;
  ending: AbortController;
}

const resultOf = <T>(promise: Promise<T>): Promise<Result<T>> =>
  promise.then(
    (value) => ({ value }),
    (cause: unknown) => ({ error: describeError(cause) }),
  );

/** Serves one element: loads its scenes, and hands commands to the current one's player. */
export class Host implements WorkerApi {
  #size: Size = [0, 0];
  #settings = DEFAULT_SETTINGS;
  #viewing = DEFAULT_VIEWING;
  #load?: Load;
  /** The calls of `step` that have not ended. */
  readonly #stepping = new Set<{ goal?: number }>();
  readonly #closing = new AbortController();
  readonly #rig = new Rig();

  readonly #report: Report = (type, detail) => {
    this.post({ load: this.#load?.number, type, detail } as Message);
  };
  readonly #warn: Warn = (warning) => this.#report('warning', warning);

  readonly #showing = new Showing({
    rig: this.#rig,
    size: () => this.#size,
    report: this.#report,
    fail: (player, cause) => void this.#break(player, cause),
  });

  readonly #recovery = new Recovery({
    askForCanvas: () => this.post({ type: 'canvas' }),
    open: (gpu, canvas) =>
      Screen.open(
        gpu,
        canvas,
        new Textures(gpu.device, this.#warn, () => this.#player?.redraw(true)),
      ),
    restore: (screen) => this.#showing.restore(screen),
    opened: () => this.#apply(),
    lost: () => void this.#player?.stop(),
    failed: (cause) => this.#end(cause),
  });

  constructor(private readonly post: (message: Message) => void) {}

  /** Comlink calls this when the element lets go. */
  [finalizer](): void {
    this.#closing.abort();
    this.#load?.ending.abort();
    this.#showing.clear();
    this.#recovery.close();
  }

  attach(canvas: OffscreenCanvas): void {
    this.#recovery.attach(canvas);
  }

  resize(size: Size): void {
    if (same(size, this.#size)) return;
    this.#size = size;
    this.#player?.redraw();
  }

  configure(settings: Settings, viewing: Viewing): void {
    this.#settings = settings;
    this.#viewing = viewing;
    this.#apply();
    if (this.#rig.place(viewing)) this.#player?.redraw();
  }

  load(number: number, scene: Scene, settings: Settings): void {
    this.#settings = settings;
    this.#load?.ending.abort();
    const load = (this.#load = { number, scene, settings, ending: new AbortController() });
    const kept = matchScenes(scene, this.#showing.current?.geometry.scene).pieces;
    if (kept.every((p) => p < 0)) this.#clear();
    this.#start(load).catch((cause: unknown) => {
      if (!load.ending.signal.aborted) this.#report('error', describeError(cause));
      load.ending.abort();
    });
  }

  moveCamera(gesture: Gesture, eased: boolean): void {
    this.#rig.move(gesture, eased);
    this.#player?.redraw();
  }

  grab(place: Pair, reach: number) {
    const { hand, painter } = this.#player ?? {};
    const lens = painter?.lens;
    return resultOf(hand && lens ? hand.grab(lens, place, reach) : Promise.resolve(false));
  }

  drag = (by: Pair) => this.#player?.hand.drag(by);

  release = () => this.#player?.hand.release();

  reset = () => resultOf(this.#withPlayer((player) => player.reset()));

  step(count: number) {
    // After a lost device it goes on to the same step, which comes after those of earlier calls.
    const call: { goal?: number } = {};
    const earlier = [...this.#stepping];
    const goalFrom = (from: number) => {
      const goals = earlier.map((other) => (this.#stepping.has(other) && other.goal) || 0);
      return (call.goal ??= Math.max(from, ...goals) + count);
    };
    this.#stepping.add(call);
    const stepping = this.#withPlayer((player) => player.step(goalFrom));
    return resultOf(stepping.finally(() => this.#stepping.delete(call)));
  }

  snapshot = () => resultOf(this.#command(({ simulation }) => simulation.snapshot()));

  countIntersections = () =>
    resultOf(this.#command(({ simulation }) => simulation.countIntersections()));

  toBlob = () => resultOf(this.#command(({ painter }) => painter.photograph()));

  export(format: 'glb' | 'obj') {
    const reading = this.#command(async ({ simulation: { gpuCloth, settings } }) => ({
      drape: await readDrape(gpuCloth),
      settings,
    }));
    return resultOf(
      reading.then(({ drape, settings }) =>
        exportDrape(drape, settings, format, this.#closing.signal),
      ),
    );
  }

  get #player(): Player | undefined {
    return this.#showing.current?.player;
  }

  #apply(): void {
    const { screen } = this.#recovery;
    if (!this.#load || !screen) return;
    const { geometry, player } = this.#showing.current ?? {};
    const shown = geometry &&
      player && { scene: geometry.scene, settings: player.simulation.settings };
    const settings =
      shown && settingsFor(shown, { scene: this.#load.scene, settings: this.#settings });
    const pieces = [...this.#settings.pieces, ...(settings?.pieces ?? [])];
    screen.textures.want(pieces.flatMap(({ texture }) => texture ?? []));
    try {
      if (settings) player?.configure(settings, this.#viewing);
    } catch (cause) {
      if (player) void this.#break(player, cause);
    }
  }

  async #start(load: Load): Promise<void> {
    const { signal } = load.ending;
    const report: Report = (type, detail) => {
      if (!signal.aborted) this.#report(type, detail);
    };
    await this.#recovery.attempt((screen) => {
      signal.throwIfAborted();
      this.#apply();
      if (!this.#player) screen.draw(this.#size);
    });
    if (load.scene.pieces.length === 0) return;
    const geometry = await loadGeometry(load, this.#showing.current?.geometry, signal, report);
    const { simulation } = await this.#recovery.attempt(async (screen) => {
      await screen.textures.settled;
      const order = { geometry, settings: () => this.#settings, signal, report };
      const player = await this.#showing.replace(screen, order);
      await player.command(() => player.draw());
      return player;
    });

    const { tangles, gpuCloth } = simulation;
    const { positions, indices, pieces } = gpuCloth.cloth;
    if (tangles.any) report('warning', { code: 'intersections', message: tangles.description });
    this.post({ type: 'shown', detail: this.#player !== undefined });
    report('progress', { fraction: 1, stage: 'done' });
    report('load', {
      vertices: positions.length / 3,
      triangles: indices.length / 3,
      sourceTriangles: pieces.reduce(
        (sum, { source }) => sum + (source.original ?? source).indices.length / 3,
        0,
      ),
      intersections: tangles.crossings + tangles.colliderCrossings,
    });
    this.#apply();
  }

  #command<T>(work: (player: Player) => Promise<T>): Promise<T> {
    return this.#withPlayer((player) => player.command(() => work(player)));
  }

  #withPlayer<T>(work: (player: Player) => Promise<T>): Promise<T> {
    return this.#recovery.attempt(async ({ gpu, textures }) => {
      const player = this.#player;
      if (!player) throw new ClothError('empty', 'No cloth is loaded.');
      try {
        const [, value] = await Promise.all([player.command(() => textures.settled), work(player)]);
        if (gpu.loss) throw new ClothError('device-lost', gpu.loss);
        return value;
      } catch (cause) {
        await this.#break(player, cause);
        throw cause;
      }
    });
  }

  /** Ends a scene that cannot go on, unless a new device will let it. */
  async #break(player: Player, cause: unknown): Promise<void> {
    player.configure(player.simulation.settings, DEFAULT_VIEWING);
    const recovers = await player.around.screen.gpu.explains(cause);
    if (!recovers && this.#player === player) this.#end(cause);
  }

  /** Ends the scene, and any load, with one `error` event. */
  #end(cause: unknown): void {
    this.#clear();
    this.#load?.ending.abort();
    this.#report('error', describeError(cause));
  }

  #clear(): void {
    this.#showing.clear();
    this.post({ type: 'shown', detail: false });
  }
}
