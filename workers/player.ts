import { checked } from '../src/gpu/device.ts';
import { lensFor } from '../src/render/camera.ts';
import { Drawable } from '../src/render/drawable.ts';
import { stageFor, type Stage } from '../src/render/framing.ts';
import type { Report } from '../src/scene/protocol.ts';
import type { Statistics } from '../src/scene/reports.ts';
import { same, type Settings } from '../src/scene/scene.ts';
import type { Simulation } from '../src/simulation.ts';
import { Clock } from './clock.ts';
import type { Screen } from './screen.ts';

const REPORT_EVERY_MS = 250;

export interface Surroundings {
  screen: Screen;
  textures: () => ReadonlyMap<string, GPUTexture>;
  size: () => readonly [number, number];
  report: Report;
  /** Called when the frame loop, which nobody awaits, cannot go on. */
  fail: (cause: unknown) => void;
}

/** Runs one loaded scene: its frame loop, and the commands that interrupt the loop. */
export class Player {
  readonly #drawable: Drawable;
  readonly #clock = new Clock();
  /** The frames that the GPU has not finished. Their number is bounded, and so is the queued work. */
  readonly #inFlight = new Set<Promise<void>>();
  #stage!: Stage;
  /** What the stage was framed for. A moving pin or collider does not move the camera. */
  #framedFor: unknown[] = [];
  #commands: Promise<unknown> = Promise.resolve();
  #waitingCommands = 0;
  #playing = false;
  #stale = true;
  #scheduled = false;
  #stopped = false;
  #finishedAt = 0;
  #reportedAt = 0;

  constructor(
    readonly simulation: Simulation,
    private readonly around: Surroundings,
    /** The number of the next frame. */
    public frame = 0,
  ) {
    this.#drawable = new Drawable(simulation);
  }

  configure(settings: Settings, playing: boolean): void {
    if (!same(settings, this.simulation.settings)) {
      this.simulation.configure(settings);
      this.#stale = true;
    }
    if (playing && !this.#playing) this.#restartClock();
    this.#playing = playing;
    this.#schedule();
  }

  redraw(): void {
    this.#stale = true;
    this.#schedule();
  }

  /** Runs `work` after earlier commands, with the frame loop drained and held. */
  async command<T>(work: () => Promise<T>): Promise<T> {
    this.#waitingCommands++;
    const result = this.#commands.then(() => Promise.all(this.#inFlight)).then(work);
    this.#commands = result.catch(() => {});
    try {
      return await result;
    } finally {
      this.#waitingCommands--;
      this.#schedule();
    }
  }

  reset(): Promise<void> {
    return this.command(() => {
      this.simulation.reset();
      this.#restartClock();
      this.#stale = true;
      return this.draw();
    });
  }

  /** Stops early if the cloth is replaced. */
  step(count: number): Promise<Statistics> {
    return this.command(async () => {
      const played = this.simulation.takeStatistics(this.#reportedAt);
      if (played.steps > 0) this.around.report('statistics', played);
      let drawnAt = performance.now();
      for (let n = 0; n < count && !this.#stopped; n++) {
        await this.simulation.advance();
        if (n === count - 1 || performance.now() - drawnAt > REPORT_EVERY_MS) {
          await this.draw();
          drawnAt = performance.now();
        }
      }
      return this.#report();
    });
  }

  /** Draws the safe state as of the work submitted so far, and resolves when that is done. */
  async draw(): Promise<void> {
    if (this.#stopped) return;
    const { screen, textures, size, report } = this.around;
    const { step, time, settings } = this.simulation;
    if (this.#stale) {
      this.#drawable.dress(settings, textures());
      this.#frameStage();
    }
    this.#stale = false;
    const [width, height] = size().map((side) => Math.max(side, 1));
    const lens = lensFor(this.#stage, width / height);
    await Promise.all([
      checked(screen.device, () =>
        screen.draw(size(), { drawable: this.#drawable, stage: this.#stage, lens }),
      ),
      screen.device.queue.onSubmittedWorkDone(),
    ]);
    report('frame', { frame: this.frame++, step, time });
  }

  /** Frees the cloth once the work that still uses it has ended. */
  async stop(): Promise<void> {
    this.#stopped = true;
    await this.command(() => Promise.resolve(this.simulation.destroy()));
  }

  #frameStage(): void {
    const { gpuCloth, world, settings } = this.simulation;
    const { gravity, wind, colliders } = settings;
    const obstacles = this.simulation.obstacles.filter((_, c) => !colliders[c].invisible);
    const [holders, floor] = [world.pins.holders, world.floor];
    const framedFor = [holders, JSON.stringify([obstacles, gravity, wind, floor])];
    if (framedFor.every((value, n) => value === this.#framedFor[n])) return;
    this.#framedFor = framedFor;
    this.#stage = stageFor({ cloth: gpuCloth.cloth, holders, obstacles, gravity, wind, floor });
  }

  #restartClock(): void {
    this.#clock.stop();
    this.#reportedAt = performance.now();
  }

  #report(since?: number): Statistics {
    const statistics = this.simulation.takeStatistics(since);
    this.#reportedAt = performance.now();
    this.around.report('statistics', statistics);
    return statistics;
  }

  #schedule(): void {
    if (this.#scheduled || this.#stopped || !(this.#playing || this.#stale)) return;
    this.#scheduled = true;
    requestAnimationFrame((now) => {
      this.#scheduled = false;
      // A second frame in flight hides the read-back's delay, where there is speed to gain.
      const most = this.#clock.slow || this.simulation.tangles.any ? 1 : 2;
      if (this.#stopped || this.#waitingCommands > 0 || this.#inFlight.size >= most) return;
      const steps = this.#playing ? this.#clock.due(now, this.simulation.settings.timestep) : 0;
      if (steps > 0 || this.#stale) {
        const frame: Promise<void> = this.#runFrame(steps)
          .catch((cause: unknown) => this.around.fail(cause))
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
    const stepping = this.simulation.advance(steps).then(() => {
      const began = Math.max(submitted, this.#finishedAt);
      this.#finishedAt = performance.now();
      this.#clock.measured(steps, this.#finishedAt - began);
    });
    await Promise.all([stepping, this.draw()]);
    if (performance.now() - this.#reportedAt >= REPORT_EVERY_MS) this.#report(this.#reportedAt);
  }
}
