import { finalizer } from 'comlink';
import { settingsFor } from '../src/engine/carry-over.ts';
import { readSnapshot } from '../src/engine/exports.ts';
import { keepsCloth, loadGeometry } from '../src/engine/load.ts';
import { leavingRoomToSettle } from '../src/engine/loaded-scene.ts';
import { speedometerOf } from '../src/engine/speedometer.ts';
import { compileFor } from '../src/engine/stages.ts';
import { CanvasTarget, type Size } from '../src/render/canvas-target.ts';
import { OrbitControls } from '../src/render/orbit-controls.ts';
import { Recovery } from '../src/render/recovery.ts';
import { Textures } from '../src/render/textures.ts';
import type { ExportRequest } from '../src/scene/arguments.ts';
import { ClothError, describeError, type Warn } from '../src/scene/errors.ts';
import type { Message, Report, Result, WorkerApi } from '../src/scene/protocol.ts';
import type { SnapshotOptions } from '../src/scene/reports.ts';
import { DEFAULT_SETTINGS, same, type Scene, type Settings } from '../src/scene/scene.ts';
import { DEFAULT_VIEWING, type Gesture, type Pair, type Viewing } from '../src/scene/viewing.ts';
import { CurrentScene } from './current-scene.ts';
import { Display } from './display.ts';
import type { FrameLoop } from './frame-loop.ts';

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

/** Serves one element: loads its scenes, and hands commands to the current one's frame loop. */
export class Host implements WorkerApi {
  #size: Size = [0, 0];
  #settings = DEFAULT_SETTINGS;
  #viewing = DEFAULT_VIEWING;
  #load?: Load;
  /** The calls of `step` that have not ended. */
  readonly #stepping = new Set<{ goal?: number }>();
  readonly #closing = new AbortController();
  readonly #camera = new OrbitControls();
  readonly #display = new Display();

  readonly #report: Report = (type, detail) => {
    this.post({ load: this.#load?.number, type, detail } as Message);
  };
  readonly #warn: Warn = (warning) => this.#report('warning', warning);

  readonly #current = new CurrentScene({
    camera: this.#camera,
    display: this.#display,
    size: () => this.#size,
    report: this.#report,
    fail: (loop, cause) => void this.#break(loop, cause),
  });

  readonly #recovery = new Recovery(navigator.gpu, {
    askForCanvas: () => this.post({ type: 'canvas' }),
    open: (gpu, canvas) =>
      CanvasTarget.open(
        gpu,
        canvas,
        navigator.gpu.getPreferredCanvasFormat(),
        new Textures(gpu.device, this.#warn, () => this.#loop?.redraw(true)),
      ),
    restore: (target) => this.#current.restore(target),
    opened: () => this.#apply(),
    lost: () => void this.#loop?.stop(),
    failed: (cause) => this.#end(cause),
  });

  constructor(private readonly post: (message: Message) => void) {}

  /** Comlink calls this when the element lets go. */
  [finalizer](): void {
    this.#closing.abort();
    this.#load?.ending.abort();
    this.#current.clear();
    this.#recovery.close();
  }

  attach(canvas: OffscreenCanvas): void {
    this.#recovery.attach(canvas);
  }

  resize(size: Size): void {
    if (same(size, this.#size)) return;
    this.#size = size;
    this.#loop?.redraw();
  }

  configure(settings: Settings, viewing: Viewing): void {
    this.#settings = settings;
    this.#viewing = viewing;
    this.#apply();
    if (this.#camera.place(viewing)) this.#loop?.redraw();
  }

  tick(time: number): void {
    this.#display.tick(time);
  }

  load(number: number, scene: Scene, settings: Settings): void {
    this.#settings = settings;
    this.#load?.ending.abort();
    const load = (this.#load = { number, scene, settings, ending: new AbortController() });
    this.#loop?.interrupt();
    const shown = this.#loop?.scene;
    if (shown?.isUnsettled || !keepsCloth(scene, shown?.geometry.scene)) this.#clear();
    this.#start(load).catch((cause: unknown) => {
      if (!load.ending.signal.aborted) this.#report('error', describeError(cause));
      load.ending.abort();
    });
  }

  moveCamera(gesture: Gesture, eased: boolean): void {
    this.#camera.move(gesture, eased);
    this.#loop?.redraw();
  }

  grab(place: Pair, reach: number) {
    const { drag, viewport } = this.#loop ?? {};
    const camera = viewport?.projection;
    return resultOf(drag && camera ? drag.grab(camera, place, reach) : Promise.resolve(false));
  }

  drag(by: Pair): void {
    this.#camera.interact();
    this.#loop?.drag.drag(by);
  }

  release = () => this.#loop?.drag.release();

  reset = () =>
    resultOf(this.#withLoop((loop) => (loop.interrupt(), loop.command(() => loop.reset()))));

  step(count: number) {
    // After a lost device it goes on to the same step, which comes after those of earlier calls.
    const call: { goal?: number } = {};
    const earlier = [...this.#stepping];
    const goalFrom = (from: number) => {
      const goals = earlier.map((other) => (this.#stepping.has(other) && other.goal) || 0);
      return (call.goal ??= Math.max(from, ...goals) + count);
    };
    this.#stepping.add(call);
    const stepping = this.#withLoop((loop) => loop.step(goalFrom));
    return resultOf(stepping.finally(() => this.#stepping.delete(call)));
  }

  snapshot(options: SnapshotOptions) {
    const reading = this.#command(({ scene }) =>
      readSnapshot(scene.simulation, options, this.#closing.signal),
    );
    return resultOf(reading.then((finish) => finish()));
  }

  countIntersections = () =>
    resultOf(this.#command(({ simulation }) => simulation.countIntersections()));

  toBlob = () => resultOf(this.#command(({ viewport }) => viewport.toBlob()));

  export(request: ExportRequest) {
    const reading = this.#command((loop) => loop.readForExport(request, this.#closing.signal));
    // A picture that cannot be had has given its warning when it was to be drawn.
    const warn: Warn = (warning) => warning.code !== 'missing-file' && this.#warn(warning);
    return resultOf(reading.then((write) => write(warn)));
  }

  get #loop(): FrameLoop | undefined {
    return this.#current.loop;
  }

  #apply(): void {
    const { target } = this.#recovery;
    if (!this.#load || !target) return;
    const loop = this.#loop;
    const shown = loop && { scene: loop.scene.geometry.scene, settings: loop.simulation.settings };
    const settings =
      shown && settingsFor(shown, { scene: this.#load.scene, settings: this.#settings });
    target.textures.want([this.#settings, settings ?? []].flat());
    try {
      if (settings) loop?.configure(settings, this.#viewing);
    } catch (cause) {
      if (loop) void this.#break(loop, cause);
    }
  }

  async #start(load: Load): Promise<void> {
    const { signal } = load.ending;
    const report = leavingRoomToSettle((type, detail) => {
      if (!signal.aborted) this.#report(type, detail);
    }, load.settings);
    const opening = this.#recovery.attempt((target) => {
      signal.throwIfAborted();
      this.#apply();
      if (!this.#loop) target.draw(this.#size);
    });
    if (load.scene.pieces.length === 0) return opening;
    const speedometer = (enough: number) =>
      this.#recovery.attempt(({ gpu }) => speedometerOf(gpu.device)(enough));
    const device = this.#recovery.attempt(({ gpu }) => gpu.device);
    const earlier = this.#loop?.scene.geometry;
    // The kernels compile while the files download. With no file to wait for, they would only hold up the first picture.
    const { pieces, colliders } = load.scene;
    if ([...pieces, ...colliders].some(({ source }) => source.kind === 'file'))
      this.#compile('always');
    const [geometry] = await Promise.all([
      loadGeometry(load, { earlier, signal, report, speedometer, device, isDrawn: true }),
      opening,
      device,
    ]);
    const { scene } = await this.#recovery.attempt(async (target) => {
      await target.textures.settled;
      const next = { geometry, settings: () => this.#settings, signal, report };
      const loop = await this.#current.replace(target, next);
      await loop.command(() => this.#reveal(loop, report));
      return loop;
    });
    scene.announce(report);
    this.#apply();
    this.#compile('rarely');
  }

  /** The cloth is drawn while the kernels that move it may still be compiling, unless it has to settle first. */
  async #reveal(loop: FrameLoop, report: Report): Promise<void> {
    const { isUnsettled } = loop.scene;
    const show = () => this.post({ type: 'shown', detail: this.#loop !== undefined });
    if (!isUnsettled) await loop.draw().then(show);
    try {
      await loop.simulation.prepare();
      if (isUnsettled) await loop.reset(report).then(show);
    } catch (cause) {
      if (this.#loop === loop && !(await loop.target.gpu.explains(cause))) {
        this.#clear();
        loop.target.draw(this.#size);
      }
      throw cause;
    }
  }

  /** Ahead of need. A failure shows when the kernels are run. */
  #compile(when: 'always' | 'rarely'): void {
    const compiling = this.#recovery.device.then((gpu) =>
      compileFor(gpu.device, this.#settings, when),
    );
    compiling.catch(() => {});
  }

  #command<T>(work: (loop: FrameLoop) => Promise<T>): Promise<T> {
    return this.#withLoop((loop) => loop.command(() => work(loop)));
  }

  #withLoop<T>(work: (loop: FrameLoop) => Promise<T>): Promise<T> {
    return this.#recovery.attempt(async ({ gpu, textures }) => {
      const loop = this.#loop;
      if (!loop) throw new ClothError('empty', 'No cloth is loaded.');
      try {
        const [, value] = await Promise.all([
          loop.command(() => Promise.all([textures.settled, loop.prepareDrawing()])),
          work(loop),
        ]);
        if (gpu.loss) throw new ClothError('device-lost', gpu.loss);
        return value;
      } catch (cause) {
        await this.#break(loop, cause);
        throw cause;
      }
    });
  }

  /** Ends a scene that cannot go on, unless a new device will let it. */
  async #break(loop: FrameLoop, cause: unknown): Promise<void> {
    loop.configure(loop.simulation.settings, DEFAULT_VIEWING);
    const recovers = await loop.target.gpu.explains(cause);
    if (!recovers && this.#loop === loop) this.#end(cause);
  }

  /** Ends the scene, and any load, with one `error` event. */
  #end(cause: unknown): void {
    this.#clear();
    this.#load?.ending.abort();
    this.#report('error', describeError(cause));
  }

  #clear(): void {
    this.#current.clear();
    this.post({ type: 'shown', detail: false });
  }
}
