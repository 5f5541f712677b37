import { Checkpoints } from '../src/engine/checkpoints.ts';
import { DragControls } from '../src/engine/drag-controls.ts';
import type { LoadedScene } from '../src/engine/loaded-scene.ts';
import type { Simulation } from '../src/engine/simulation.ts';
import { checked } from '../src/gpu/device.ts';
import type { CanvasTarget } from '../src/render/canvas-target.ts';
import { Drawable } from '../src/render/drawable.ts';
import { Viewport, type ViewportHost } from '../src/render/viewport.ts';
import type { Report } from '../src/scene/protocol.ts';
import { Queue } from '../src/scene/queue.ts';
import type { Statistics } from '../src/scene/reports.ts';
import { same, type Settings } from '../src/scene/scene.ts';
import { DEFAULT_VIEWING, type Viewing } from '../src/scene/viewing.ts';
import { Clock } from './clock.ts';

const REPORT_EVERY_MS = 250;

export interface LoopHost extends ViewportHost {
  report: Report;
  /** Called when the frame loop, which nobody awaits, cannot go on. */
  fail: (loop: FrameLoop, cause: unknown) => void;
}

/**
 * Steps and draws one loaded scene, and runs the commands that interrupt that. It queues little work
 * at a time, so the loops of a page take turns on their device.
 */
export class FrameLoop {
  readonly simulation: Simulation;
  readonly viewport: Viewport;
  readonly drag: DragControls;
  readonly checkpoints: Checkpoints;
  /** The number of the next frame. */
  frame = 0;
  readonly #clock = new Clock();
  /** The frames that the GPU has not finished. Their number is bounded, and so is the queued work. */
  readonly #inFlight = new Set<Promise<void>>();
  readonly #commands = new Queue();
  #waitingCommands = 0;
  #viewing = DEFAULT_VIEWING;
  #scheduled = false;
  #stopped = false;
  /** Whether the cloth has been awake since the latest picture. */
  #hasMoved = true;
  #finishedAt = 0;
  #reportedAt = 0;

  constructor(
    readonly scene: LoadedScene,
    readonly target: CanvasTarget,
    private readonly host: LoopHost,
  ) {
    const { simulation } = scene;
    const isBusy = () => this.#running || this.#waitingCommands + this.#inFlight.size > 0;
    this.simulation = simulation;
    this.viewport = new Viewport(simulation, new Drawable(simulation), target, host);
    this.drag = new DragControls(simulation);
    this.checkpoints = new Checkpoints(simulation, isBusy, scene.takeStart());
  }

  configure(settings: Settings, viewing: Viewing): void {
    if (!same(settings, this.simulation.settings)) {
      this.simulation.configure(settings);
      this.viewport.invalidate();
    }
    const wasRunning = this.#running;
    this.#viewing = viewing;
    if (this.#running && !wasRunning) this.#restartClock();
    this.#schedule();
  }

  /** `invalid` says that more has changed than the camera or the size. */
  redraw(invalid = false): void {
    if (invalid) this.viewport.invalidate();
    this.viewport.stale = true;
    this.#schedule();
  }

  /** Runs `work` after earlier commands, with the frame loop drained and held. */
  async command<T>(work: () => Promise<T>): Promise<T> {
    this.#waitingCommands++;
    try {
      return await this.#commands.run(() => Promise.all(this.#inFlight).then(work));
    } finally {
      this.#waitingCommands--;
      this.#schedule();
    }
  }

  reset(): Promise<void> {
    return this.command(() => {
      this.drag.release();
      this.simulation.reset();
      this.checkpoints.restart();
      this.#restartClock();
      this.viewport.invalidate();
      return this.draw();
    });
  }

  /** Steps until the step that `goalFrom` gives for the present one. Stops early if the cloth is replaced. */
  step(goalFrom: (step: number) => number): Promise<Statistics> {
    const { simulation } = this;
    return this.command(async () => {
      const played = simulation.takeStatistics(this.#reportedAt);
      if (played.steps > 0) this.host.report('statistics', played);
      const goal = this.#stopped ? 0 : goalFrom(simulation.step);
      let drawnAt = performance.now();
      while (simulation.step < goal && !this.#stopped) {
        await this.#advance(1);
        if (simulation.step === goal || performance.now() - drawnAt > REPORT_EVERY_MS) {
          await this.draw();
          drawnAt = performance.now();
        }
      }
      return this.#report();
    });
  }

  /** Draws the safe state as of the work submitted so far, unless the picture is of that already, and reports a frame. */
  async draw(): Promise<void> {
    if (this.#stopped) return;
    const { device } = this.target.gpu;
    const { step, time } = this.simulation;
    if (this.#hasMoved || this.viewport.stale) {
      this.#hasMoved = false;
      await Promise.all([
        checked(device, () => this.viewport.draw()),
        device.queue.onSubmittedWorkDone(),
      ]);
    }
    this.host.report('frame', { frame: this.frame++, step, time });
  }

  /** Frees the cloth once the work that still uses it has ended. */
  async stop(): Promise<void> {
    this.#stopped = true;
    this.checkpoints.stop();
    this.drag.release();
    await this.command(() => Promise.resolve(this.simulation.destroy()));
  }

  get #running(): boolean {
    return this.#viewing.playing && this.#viewing.visible;
  }

  async #advance(steps: number): Promise<void> {
    this.#hasMoved ||= !this.simulation.isAsleep;
    await Promise.all([this.simulation.advance(steps), this.drag.follow()]);
    if (!this.#stopped) this.checkpoints.moved();
  }

  #restartClock(): void {
    this.#clock.stop();
    this.#reportedAt = performance.now();
  }

  #report(since?: number): Statistics {
    const statistics = this.simulation.takeStatistics(since);
    this.#reportedAt = performance.now();
    this.host.report('statistics', statistics);
    return statistics;
  }

  #schedule(): void {
    const { playing, visible } = this.#viewing;
    if (this.#scheduled || this.#stopped || !visible || !(playing || this.viewport.stale)) return;
    this.#scheduled = true;
    requestAnimationFrame((now) => {
      this.#scheduled = false;
      const { tangles, settings, isAsleep } = this.simulation;
      // A second frame in flight hides the read-back's delay, where there is speed to gain.
      const most = this.#clock.slow || tangles.any || this.drag.holding ? 1 : 2;
      if (this.#stopped || this.#waitingCommands > 0 || this.#inFlight.size >= most) return;
      const steps = this.#running ? this.#clock.due(now, settings.timestep, isAsleep) : 0;
      if (steps > 0 || this.viewport.stale) {
        const frame: Promise<void> = this.#runFrame(steps)
          .catch((cause: unknown) => this.host.fail(this, cause))
          .finally(() => {
            this.#inFlight.delete(frame);
            this.#schedule();
          });
        this.#inFlight.add(frame);
      }
      this.#schedule();
    });
  }

  async #runFrame(steps: number): Promise<void> {
    if (steps === 0) return this.draw();
    const submitted = performance.now();
    const { isAsleep } = this.simulation;
    const stepping = this.#advance(steps).then(() => {
      if (isAsleep) return;
      const began = Math.max(submitted, this.#finishedAt);
      this.#finishedAt = performance.now();
      this.#clock.measured(steps, this.#finishedAt - began);
    });
    await Promise.all([stepping, this.draw()]);
    if (performance.now() - this.#reportedAt >= REPORT_EVERY_MS) this.#report(this.#reportedAt);
  }
}
