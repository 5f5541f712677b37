import { Checkpoints } from '../src/engine/checkpoints.ts';
import { DragControls } from '../src/engine/drag-controls.ts';
import { readForExport } from '../src/engine/exports.ts';
import type { LoadedScene } from '../src/engine/loaded-scene.ts';
import type { Simulation } from '../src/engine/simulation.ts';
import type { Saved } from '../src/engine/start.ts';
import { checked } from '../src/gpu/device.ts';
import type { CanvasTarget } from '../src/render/canvas-target.ts';
import { Viewport, type ViewportHost } from '../src/render/viewport.ts';
import type { ExportRequest } from '../src/scene/arguments.ts';
import type { Warn } from '../src/scene/errors.ts';
import type { Report } from '../src/scene/protocol.ts';
import { Queue } from '../src/scene/queue.ts';
import type { Statistics } from '../src/scene/reports.ts';
import { same, type Settings } from '../src/scene/scene.ts';
import { DEFAULT_VIEWING, type Viewing } from '../src/scene/viewing.ts';
import type { Advance } from './clock.ts';
import type { Display } from './display.ts';
import { Playback } from './playback.ts';
import { slowWarning } from './slow-watch.ts';

const REPORT_EVERY_MS = 250;

export interface LoopHost extends Pick<ViewportHost, 'camera' | 'size'> {
  display: Display;
  report: Report;
  /** Called when the frame loop, which nobody awaits, cannot go on. */
  fail: (loop: FrameLoop, cause: unknown) => void;
}

/**
 * Steps and draws one loaded scene, and runs the commands that interrupt that. It queues little work
 * at a time, so the loops of a page take turns on their device.
 */
export class FrameLoop {
  /** These three are replaced with the simulation, when seams are joined. */
  viewport!: Viewport;
  drag!: DragControls;
  checkpoints!: Checkpoints;
  /** The number of the next frame. */
  frame = 0;
  readonly #playback: Playback;
  /** The frames whose replies have not all come. */
  readonly #inFlight = new Set<Promise<void>>();
  readonly #commands = new Queue();
  #waitingCommands = 0;
  #viewing = DEFAULT_VIEWING;
  #scheduled = false;
  readonly #ending = new AbortController();
  /** Aborts when the simulation is replaced. */
  #replacing?: AbortController;
  #interruptions = 0;
  /** Whether the cloth has been awake since the latest picture. */
  #hasMoved = true;
  #reportedAt = 0;
  #preparing?: Promise<void>;

  constructor(
    readonly scene: LoadedScene,
    readonly target: CanvasTarget,
    private readonly host: LoopHost,
  ) {
    this.#attach(scene.takeStart());
    scene.onRebuilt = (start) => this.#attach(start);
    this.#playback = new Playback(target.replyDelayMs, (share) => {
      const shown = { scene: scene.geometry.scene, settings: this.simulation.settings };
      host.report('warning', slowWarning(share, shown));
    });
  }

  get simulation(): Simulation {
    return this.scene.simulation;
  }

  configure(settings: Settings, viewing: Viewing): void {
    if (!same(settings, this.simulation.settings)) {
      this.simulation.configure(settings);
      this.viewport.invalidate();
      void this.prepareDrawing();
    }
    const wasRunning = this.#running;
    this.#viewing = viewing;
    this.simulation.world.scrollTo(viewing.scroll);
    if (this.#running && !wasRunning) this.#restartClock();
    this.#schedule();
  }

  /** Resolves when all that the settings need has been made, and has that drawn. */
  async prepareDrawing(
    warn: Warn = (warning) => this.host.report('warning', warning),
  ): Promise<void> {
    const preparing = this.viewport.prepare(warn);
    if (preparing === this.#preparing) return preparing;
    await (this.#preparing = preparing);
    this.redraw(true);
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

  /** Ends the calls of `step` that are under way or waiting. */
  interrupt(): void {
    this.#interruptions++;
  }

  /** To be run as a command. `report` takes the progress, if the cloth has to settle. */
  async reset(report?: Report): Promise<void> {
    this.drag.release();
    const start = await this.scene.reset(this.#ending.signal, report);
    this.checkpoints.restart(start);
    await this.prepareDrawing();
    this.#restartClock();
    this.viewport.invalidate();
    return this.draw();
  }

  /** To be run as a command. A bake moves the cloth on, and ends with the scene. The file is written until `signal` aborts. */
  async readForExport(request: ExportRequest, signal: AbortSignal) {
    const reading = AbortSignal.any([signal, this.#ending.signal]);
    const write = await readForExport(
      this.scene,
      request,
      request.duration > 0 ? reading : signal,
      this.host.report,
    );
    if (request.duration > 0) {
      this.#restartClock();
      this.checkpoints.moved();
      await this.prepareDrawing();
      this.redraw();
    }
    return (warn: Warn) => write(signal, warn);
  }

  /** Steps until the step that `goalFrom` gives for the present one. Stops early if the cloth is replaced, or on `interrupt`. */
  step(goalFrom: (step: number) => number): Promise<Statistics> {
    const interruptions = this.#interruptions;
    return this.command(async () => {
      const played = this.simulation.takeStatistics(this.#reportedAt);
      if (played.steps > 0) this.host.report('statistics', played);
      const goal = this.#stopped ? 0 : goalFrom(this.simulation.step);
      let drawnAt = performance.now();
      while (
        this.simulation.step < goal &&
        !this.#stopped &&
        this.#interruptions === interruptions
      ) {
        await this.#advance({ steps: 1, timestep: this.simulation.settings.timestep });
        await this.#joinIfDue();
        if (this.simulation.step === goal || performance.now() - drawnAt > REPORT_EVERY_MS) {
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
    const { step, time } = this.simulation;
    await this.#drawIfNew();
    this.host.report('frame', { frame: this.frame++, step, time });
  }

  /** Ends the work that is under way, for good. */
  cancel(): void {
    this.#ending.abort();
  }

  /** Frees the cloth once the work that still uses it has ended. */
  async stop(): Promise<void> {
    this.cancel();
    this.checkpoints.stop();
    this.drag.release();
    await this.command(() => Promise.resolve(this.simulation.destroy()));
  }

  get #stopped(): boolean {
    return this.#ending.signal.aborted;
  }

  get #running(): boolean {
    return this.#viewing.playing && this.#viewing.visible;
  }

  #attach(start?: Saved): void {
    const { scene, target, host } = this;
    const isBusy = () => this.#running || this.#waitingCommands + this.#inFlight.size > 0;
    this.#replacing?.abort();
    this.#replacing = new AbortController();
    const signal = AbortSignal.any([this.#ending.signal, this.#replacing.signal]);
    this.checkpoints?.stop();
    this.viewport = new Viewport(scene, target, { ...host, signal }, this.viewport);
    this.drag = new DragControls(scene.simulation);
    this.checkpoints = new Checkpoints(scene.simulation, isBusy, start);
    scene.simulation.world.scrollTo(this.#viewing.scroll);
  }

  /** To be run in a command. */
  async #joinIfDue(): Promise<void> {
    if (!this.simulation.isDueToJoin) return;
    try {
      await this.scene.joinIfDue(this.#ending.signal);
      await this.prepareDrawing();
      this.#playback.restart();
    } catch (cause) {
      if (!this.#stopped) throw cause;
    }
  }

  async #drawIfNew(): Promise<void> {
    if (!this.#hasMoved && !this.viewport.stale) return;
    const { device } = this.target.gpu;
    this.#hasMoved = false;
    await Promise.all([
      checked(device, () => this.viewport.draw()),
      device.queue.onSubmittedWorkDone(),
    ]);
  }

  async #advance({ steps, timestep }: Advance): Promise<void> {
    this.#hasMoved ||= !this.simulation.isAsleep;
    await Promise.all([this.simulation.advance(steps, timestep), this.drag.follow()]);
    if (!this.#stopped) this.checkpoints.moved();
  }

  #restartClock(): void {
    this.#playback.restart();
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
    this.host.display.request((time) => {
      this.#scheduled = false;
      if (this.#stopped || this.#waitingCommands > 0) return;
      if (this.simulation.isDueToJoin) {
        return void this.command(() => this.#joinIfDue()).catch((cause: unknown) =>
          this.host.fail(this, cause),
        );
      }
      const now = performance.now();
      const {
        settings: { timestep },
        isAsleep,
      } = this.simulation;
      const playing = { timestep, isAsleep, isTimestepSet: this.#viewing.isTimestepSet };
      const due = this.#running ? this.#playback.next(time, now, playing) : { steps: 0, timestep };
      const hasRoom = this.#playback.pacer.roomAt(now) > 0;
      if (due.steps > 0 || (this.viewport.stale && hasRoom)) {
        const frame: Promise<void> = this.#runFrame(due, hasRoom)
          .catch((cause: unknown) => this.host.fail(this, cause))
          .finally(() => this.#inFlight.delete(frame));
        this.#inFlight.add(frame);
      }
      this.#schedule();
    });
  }

  /** Submits the steps and, if the GPU `hasRoom` for it, their picture. */
  async #runFrame(due: Advance, hasRoom: boolean): Promise<void> {
    const { pacer } = this.#playback;
    const { simulation } = this;
    const busySteps = simulation.isAsleep ? 0 : due.steps;
    const isDrawn = hasRoom && (busySteps > 0 || this.#hasMoved || this.viewport.stale);
    if (isDrawn) pacer.submitted(performance.now(), busySteps);
    const isPlaying = this.#running;
    const stepping = due.steps > 0 && this.#advance(due);
    const drawing = isDrawn && this.#drawIfNew().then(() => pacer.answered(performance.now()));
    const detail = { step: simulation.step, time: simulation.time };
    const report = () => this.host.report('frame', { frame: this.frame++, ...detail });
    // Pages move pins and colliders by these events, so those of playing cloth do not wait for a reply.
    if (isPlaying) report();
    await Promise.all([stepping, drawing]);
    if (!isPlaying) report();
    else if (performance.now() - this.#reportedAt >= REPORT_EVERY_MS)
      this.#report(this.#reportedAt);
  }
}
