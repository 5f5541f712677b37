import { countIntersections } from '../src/mesh/intersections.ts';
import { ClothError, describeError, type ErrorDetail } from '../src/scene/errors.ts';
import type { Report, Result, WorkerApi } from '../src/scene/protocol.ts';
import { DEFAULT_SETTINGS, type Piece, type Settings } from '../src/scene/scene.ts';
import { Simulation } from '../src/simulation.ts';
import { loadCloth } from './load.ts';
import { Player } from './player.ts';
import { Screen } from './screen.ts';

/** A failed read-back can be noticed before the loss of the device that caused it. */
const DEVICE_LOSS_DELAY_MS = 100;

/** One load, from its first byte until another replaces it or it fails. */
interface Load {
  ending: AbortController;
  /** Falls silent when the load has ended. */
  report: Report;
  player?: Player;
}

/** Serves one element: loads its cloth, and hands commands to the current one's player. */
export class Host implements WorkerApi {
  #screen!: Promise<Screen>;
  #size: readonly [number, number] = [1, 1];
  #settings = DEFAULT_SETTINGS;
  #playing = false;
  #load?: Load;
  #lost?: ErrorDetail;

  attach(canvas: OffscreenCanvas): void {
    this.#screen = Screen.open(canvas);
    this.#screen.then(
      async ({ device }) => {
        const { message } = await device.lost;
        this.#lost = { code: 'device-lost', message: `The GPU device was lost: ${message}` };
        if (this.#load) await this.#fail(this.#load, this.#lost);
      },
      () => {}, // Each load reports it.
    );
  }

  resize(width: number, height: number): void {
    this.#size = [width, height];
    this.#load?.player?.redraw();
  }

  configure(settings: Settings, playing: boolean): void {
    this.#settings = settings;
    this.#playing = playing;
    this.#load?.player?.configure(settings, playing);
  }

  load(number: number, piece: Piece | undefined, settings: Settings): void {
    this.#settings = settings;
    if (this.#load) this.#end(this.#load);
    const ending = new AbortController();
    const report: Report = (type, detail) => {
      if (!ending.signal.aborted) postMessage({ load: number, type, detail });
    };
    const load = (this.#load = { ending, report });
    this.#start(load, piece).catch((cause: unknown) => this.#fail(load, cause));
  }

  reset = () => this.#withPlayer((player) => player.reset());

  step = (count: number) => this.#withPlayer((player) => player.step(count));

  snapshot = () => this.#withPlayer((player) => player.command(() => player.simulation.snapshot()));

  countIntersections = () =>
    this.#withPlayer(async (player) =>
      countIntersections(await player.command(() => player.simulation.snapshot())),
    );

  async #start(load: Load, piece: Piece | undefined): Promise<void> {
    const { report, ending } = load;
    const screen = await this.#screen;
    screen.draw(this.#size);
    if (!piece) return;
    const cloth = await loadCloth(piece, ending.signal, report);
    ending.signal.throwIfAborted();

    report('progress', { fraction: 0.7, stage: 'compile' });
    const simulation = await Simulation.create(screen.device, cloth, this.#settings, {
      warn: (warning) => report('warning', warning),
    });
    if (ending.signal.aborted) return simulation.destroy();
    const player = (load.player = new Player(simulation, {
      screen,
      report,
      size: () => this.#size,
      fail: (cause) => void this.#fail(load, cause),
    }));

    const intersections = simulation.tangles.crossings;
    if (simulation.tangles.any) {
      report('warning', {
        code: 'intersections',
        message:
          `The mesh already touches or crosses itself (${intersections} crossings). ` +
          'The cloth around those spots may pass through itself until it is free.',
      });
    }
    await player.command(() => player.draw());
    report('progress', { fraction: 1, stage: 'done' });
    report('load', {
      vertices: cloth.positions.length / 3,
      triangles: cloth.indices.length / 3,
      sourceTriangles: cloth.source.indices.length / 3,
      intersections,
    });
    player.configure(this.#settings, this.#playing);
  }

  async #withPlayer<T>(work: (player: Player) => Promise<T>): Promise<Result<T>> {
    const load = this.#load;
    if (!load?.player) return { error: { code: 'empty', message: 'No cloth is loaded.' } };
    try {
      return { value: await work(load.player) };
    } catch (cause) {
      return { error: await this.#fail(load, cause) };
    }
  }

  /** Ends a load with its one `error` event. */
  async #fail(load: Load, cause: unknown): Promise<ErrorDetail> {
    load.player?.configure(this.#settings, false);
    if (!(cause instanceof ClothError) && !this.#lost) {
      await new Promise((resolve) => setTimeout(resolve, DEVICE_LOSS_DELAY_MS));
    }
    const error = this.#lost ?? describeError(cause);
    load.report('error', error);
    this.#end(load);
    return error;
  }

  #end(load: Load): void {
    load.ending.abort();
    void load.player?.stop();
    load.player = undefined;
  }
}
