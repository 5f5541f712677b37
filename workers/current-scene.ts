import type { Geometry } from '../src/engine/load.ts';
import { LoadedScene } from '../src/engine/loaded-scene.ts';
import type { CanvasTarget } from '../src/render/canvas-target.ts';
import type { Report } from '../src/scene/protocol.ts';
import { Queue } from '../src/scene/queue.ts';
import type { Settings } from '../src/scene/scene.ts';
import { FrameLoop, type LoopHost } from './frame-loop.ts';

/** A scene that is to be shown. Once `signal` aborts, nothing more is done for it. */
export interface Replacement {
  geometry: Geometry;
  settings: () => Settings;
  signal: AbortSignal;
  report: Report;
}

/**
 * The frame loop of one element's scene, and the handover to the next. A scene stays through a load
 * that keeps some of its cloth, even one that fails.
 */
export class CurrentScene {
  loop?: FrameLoop;
  /** One scene is built at a time, since each starts from the one before. */
  readonly #builds = new Queue();
  /** Aborts when `loop` ends. */
  #ending = new AbortController();

  constructor(private readonly host: LoopHost) {}

  /** Puts a new scene in place of the current one. If there was none, it has yet to be prepared. */
  replace(target: CanvasTarget, next: Replacement): Promise<FrameLoop> {
    const { geometry, settings, signal } = next;
    return this.#builds.run(() => {
      signal.throwIfAborted();
      const old = this.loop;
      const show = () =>
        this.#show(target, signal, next.report, (report) => {
          const options = { signal, report, previous: old?.scene };
          return LoadedScene.build(target.gpu.device, geometry, settings(), options);
        });
      // The old scene stands still from the moment its state is taken until the new one is shown.
      return old ? old.command(show) : show();
    });
  }

  /** Builds the current scene again on another device, from its latest checkpoint. */
  restore(target: CanvasTarget): Promise<void> {
    return this.#builds.run(async () => {
      if (!this.loop) return;
      const { scene, checkpoints } = this.loop;
      const { signal } = this.#ending;
      const build = (report: Report) =>
        scene.restore(target.gpu.device, checkpoints.latest, report);
      // The warnings of its load have been given once.
      await this.#show(target, signal, () => {}, build).catch((cause: unknown) => {
        if (!signal.aborted) throw cause;
      });
    });
  }

  clear(): void {
    void this.loop?.stop();
    this.loop = undefined;
    this.#ending.abort();
    this.#ending = new AbortController();
  }

  /** `report` takes the scene's events until it is shown. */
  async #show(
    target: CanvasTarget,
    signal: AbortSignal,
    report: Report,
    build: (report: Report) => Promise<LoadedScene>,
  ): Promise<FrameLoop> {
    const scene = await build((type, detail) => report(type, detail));
    const reportWhileShown: Report = (type, detail) => {
      if (this.loop === loop) this.host.report(type, detail);
    };
    let loop: FrameLoop | undefined;
    // The signal ends only the preparing. The handover itself aborts that of a restored scene.
    const cancel = () => loop?.cancel();
    signal.addEventListener('abort', cancel);
    try {
      loop = new FrameLoop(scene, target, { ...this.host, report: reportWhileShown });
      await loop.prepareDrawing((warning) => report('warning', warning));
      // The first scene does not wait for this, so that it can be drawn sooner.
      if (this.loop) await scene.simulation.prepare();
      signal.removeEventListener('abort', cancel);
      signal.throwIfAborted();
      report = (type, detail) => {
        // A user who drags the cloth against something is no fault of the page's.
        const byUser = loop?.drag.holding && 'code' in detail && detail.code === 'over-constrained';
        if (!byUser) reportWhileShown(type, detail);
      };
      loop.frame = this.loop?.frame ?? 0;
      this.clear();
      return (this.loop = loop);
    } catch (cause) {
      cancel();
      scene.simulation.destroy();
      throw cause;
    }
  }
}
