import { carryOver } from '../src/engine/carry-over.ts';
import { RESAMPLED, type Geometry } from '../src/engine/load.ts';
import { Simulation } from '../src/engine/simulation.ts';
import type { Saved } from '../src/engine/start.ts';
import { prepareCloth, type Cloth } from '../src/mesh/cloth.ts';
import type { Warn } from '../src/scene/errors.ts';
import type { Report } from '../src/scene/protocol.ts';
import type { Settings } from '../src/scene/scene.ts';
import { Player, type Surroundings } from './player.ts';
import type { Screen } from './screen.ts';

export interface Shown {
  geometry: Geometry;
  player: Player;
}

/** What every scene of one element has around it. */
export interface Venue extends Omit<Surroundings, 'screen' | 'fail'> {
  fail: (player: Player, cause: unknown) => void;
}

/** A scene that is to be shown. Once `signal` aborts, nothing more is done for it. */
export interface Order {
  geometry: Geometry;
  settings: () => Settings;
  signal: AbortSignal;
  report: Report;
}

/** The scene on one element's screen. It stays through a load that keeps some of its cloth, even one that fails. */
export class Showing {
  current?: Shown;
  /** One scene is built at a time, since each starts from the one before. */
  #building: Promise<unknown> = Promise.resolve();
  /** Aborts when `current` ends. */
  #ending = new AbortController();

  constructor(private readonly venue: Venue) {}

  /** Puts a new scene in place of the current one. */
  replace(screen: Screen, order: Order): Promise<Player> {
    const { geometry, signal, report } = order;
    return this.#inTurn(async () => {
      signal.throwIfAborted();
      report('progress', { fraction: RESAMPLED, stage: 'prepare' });
      const { scene, pieces } = geometry;
      const old = this.current;
      const inputs = scene.pieces.map(({ transform }, p) => ({ ...pieces[p], transform }));
      const cloth = prepareCloth(inputs, old?.player.simulation.gpuCloth.cloth.origin);
      report('progress', { fraction: 0.85, stage: 'compile' });
      if (!old) return this.#show(screen, order, cloth);
      // The old scene stands still from the moment its state is taken until the new one is shown.
      return old.player.command(async () => {
        const saved = carryOver(await old.player.simulation.save(), old.geometry.scene, scene);
        return this.#show(screen, order, cloth, saved);
      });
    });
  }

  /** Builds the current scene again on another device, from its latest checkpoint. */
  restore(screen: Screen): Promise<void> {
    return this.#inTurn(async () => {
      if (!this.current) return;
      const { geometry, player } = this.current;
      const { simulation, checkpoints } = player;
      const { signal } = this.#ending;
      // Its warnings have been given once.
      const order = { geometry, settings: () => simulation.settings, signal, report() {} };
      await this.#show(screen, order, simulation.gpuCloth.cloth, checkpoints.latest).catch(
        (cause: unknown) => {
          if (!signal.aborted) throw cause;
        },
      );
    });
  }

  clear(): void {
    void this.current?.player.stop();
    this.current = undefined;
    this.#ending.abort();
    this.#ending = new AbortController();
  }

  #inTurn<T>(work: () => Promise<T>): Promise<T> {
    const result = this.#building.then(work);
    this.#building = result.then(
      () => {},
      () => {},
    );
    return result;
  }

  async #show(screen: Screen, order: Order, cloth: Cloth, saved?: Saved): Promise<Player> {
    const { geometry, signal } = order;
    let { report } = order;
    const warn: Warn = (warning) => report('warning', warning);
    signal.throwIfAborted();
    const options = { shapes: geometry.shapes, saved, warn };
    const simulation = await Simulation.create(screen.gpu.device, cloth, order.settings(), options);
    try {
      const around: Surroundings = {
        ...this.venue,
        screen,
        report: (type, detail) => {
          if (this.current?.player === player) this.venue.report(type, detail);
        },
        fail: (cause) => this.venue.fail(player, cause),
      };
      const player: Player = new Player(simulation, around, saved);
      await player.painter.drawable.decode(warn);
      signal.throwIfAborted();
      report = (type, detail) => {
        // A hand that pulls against something is no fault of the page's.
        const byHand =
          player.hand.holding && 'code' in detail && detail.code === 'over-constrained';
        if (!byHand) around.report(type, detail);
      };
      player.frame = this.current?.player.frame ?? 0;
      this.clear();
      this.current = { geometry, player };
      return player;
    } catch (cause) {
      simulation.destroy();
      throw cause;
    }
  }
}
