import { checkStepCount, exportRequestOf, snapshotOptionsOf } from '../scene/arguments.ts';
import { toFlag } from '../scene/attributes.ts';
import { ClothError } from '../scene/errors.ts';
import type { ClothSimProperties } from '../scene/properties.ts';
import type { EventDetails, Report } from '../scene/protocol.ts';
import type {
  ExportOptions,
  LoadDetail,
  Snapshot,
  Statistics,
  SnapshotOptions,
} from '../scene/reports.ts';
import { keyframesIn } from '../scene/timelines.ts';
import type { Request } from './connection.ts';
import { Controls } from './controls.ts';
import { describe } from './describe.ts';
import { Loader } from './loader.ts';
import { Overlay } from './overlay.ts';
import { Presence } from './presence.ts';
import { ReducedMotion } from './reduced-motion.ts';
import { SceneElement, stateOf } from './scene-element.ts';
import { ScrollProgress } from './scroll-progress.ts';
import { enter, leave } from './shared-worker.ts';
import { Stats } from './stats.ts';
import { restyle, STYLES } from './styles.ts';
import { SIM } from './tables.ts';

export type ClothSimEventMap = Omit<HTMLElementEventMap, keyof EventDetails> & {
  [Type in keyof EventDetails]: CustomEvent<EventDetails[Type]>;
};

/* eslint-disable @typescript-eslint/no-unsafe-declaration-merging --
   The static block of the class defines these properties. */
export interface ClothSim extends ClothSimProperties {
  addEventListener<Type extends keyof ClothSimEventMap>(
    type: Type,
    listener: (this: ClothSim, event: ClothSimEventMap[Type]) => void,
    options?: boolean | AddEventListenerOptions,
  ): void;
  addEventListener(...parameters: Parameters<EventTarget['addEventListener']>): void;
  removeEventListener<Type extends keyof ClothSimEventMap>(
    type: Type,
    listener: (this: ClothSim, event: ClothSimEventMap[Type]) => void,
    options?: boolean | EventListenerOptions,
  ): void;
  removeEventListener(...parameters: Parameters<EventTarget['removeEventListener']>): void;
}

/**
 * Cloth that never passes through itself. Attributes go in, and events come out.
 *
 * @slot poster - Shown until the cloth is drawn, in place of the `poster` image.
 * @slot progress-bar - Shown during a load, in place of the bar.
 * @slot fallback - Shown if this browser or device cannot run the simulation.
 * @csspart poster - The box around the poster. Its `object-fit` applies to the image.
 * @csspart progress-bar - The bar.
 * @csspart fallback - The box around the fallback or the plain message.
 * @csspart play-button - Shown while the element is paused for a user who prefers reduced motion.
 * @csspart stats - The `stats` overlay.
 */
export class ClothSim extends SceneElement<typeof SIM> {
  static override styles = STYLES;

  static {
    this.declare(SIM, 'paused', 'cameraControls', 'autoRotate', 'draggableCloth', 'stats');
  }

  readonly #report: Report = (type, detail) => {
    this.dispatchEvent(new CustomEvent(type, { detail }));
  };
  readonly #loader: Loader = new Loader(this.#report, () => this.#render());
  readonly #overlay = new Overlay(
    () => this.#loader.state,
    (warning) => this.#report('warning', warning),
  );
  readonly #stats = new Stats(this);
  readonly #presence = new Presence(this);
  readonly #scroll = new ScrollProgress(this);
  readonly #motion = new ReducedMotion(this);
  readonly #controls = new Controls({
    surface: this.#overlay.surface,
    connection: () => this.#loader.connection,
    eases: () => !this.#motion.preferred,
    announce: (text) => this.#overlay.announce(text),
  });
  readonly #flags = {
    paused: false,
    cameraControls: false,
    autoRotate: false,
    draggableCloth: false,
    stats: false,
  };
  #complaints: string[] = [];
  #faults: string[] = [];
  #hasCloth = false;

  constructor() {
    super(SIM);
    this.#motion.button.onclick = () => {
      this.play();
      this.focus();
    };
  }

  /** Load and draw, but step only on `step()`. It turns itself on for a user who prefers [reduced motion](element.md#accessibility). */
  get paused(): boolean {
    return this.#flags.paused;
  }

  set paused(value: boolean | string | null | undefined) {
    this.#flags.paused = toFlag(value);
    // A framework sets every property at first, which is no wish to play.
    if (this.hasUpdated) this.#motion.choose(!this.#flags.paused);
  }

  /** The user can [orbit, pan and zoom](element.md#camera). */
  get cameraControls(): boolean {
    return this.#flags.cameraControls;
  }

  set cameraControls(value: boolean | string | null | undefined) {
    this.#flags.cameraControls = toFlag(value);
  }

  /** The [camera](element.md#camera) goes slowly round the scene, while the user leaves it alone. */
  get autoRotate(): boolean {
    return this.#flags.autoRotate;
  }

  set autoRotate(value: boolean | string | null | undefined) {
    this.#flags.autoRotate = toFlag(value);
  }

  /** The user can [drag the cloth](element.md#dragging). */
  get draggableCloth(): boolean {
    return this.#flags.draggableCloth;
  }

  set draggableCloth(value: boolean | string | null | undefined) {
    this.#flags.draggableCloth = toFlag(value);
  }

  /** Shows the statistics over the picture. */
  get stats(): boolean {
    return this.#flags.stats;
  }

  set stats(value: boolean | string | null | undefined) {
    this.#flags.stats = toFlag(value);
  }

  /** The current load's `load` detail. It rejects with an error that has `code` and `message`. Asking for it starts a lazy load. */
  get ready(): Promise<LoadDetail> {
    this.#presence.want();
    this.#apply();
    return this.#loader.ready;
  }

  /** Turns `paused` off, also for a user who prefers reduced motion. */
  play(): void {
    this.paused = false;
    this.#presence.want();
    this.#motion.choose(true);
  }

  /** Turns `paused` on. */
  pause(): void {
    this.paused = true;
  }

  /** Puts the cloth back where it started, or had settled. It ends any `step()` that is under way, as a new load does. Frames under way still send their events; `await step(0)` waits for the reset. */
  reset(): void {
    // With no cloth there is nothing to reset, and any failure has had its `error` event.
    this.#whenLoaded((api) => api.reset()).catch(() => {});
  }

  /** Waits for the load, applies pending changes, takes `count` time steps, and resolves to their statistics. */
  async step(count = 1): Promise<Statistics> {
    checkStepCount(count);
    return this.#whenLoaded((api) => api.step(count));
  }

  /** The simulated surface in world space. */
  async snapshot(options?: SnapshotOptions): Promise<Snapshot> {
    const known = snapshotOptionsOf(options);
    return this.#whenLoaded((api) => api.snapshot(known));
  }

  /** The number of crossing edge-triangle pairs, those with colliders included, by an exact test. */
  countIntersections(): Promise<number> {
    return this.#whenLoaded((api) => api.countIntersections());
  }

  /** A PNG of the picture at the screen's resolution, with a transparent background and no overlay. */
  toBlob(): Promise<Blob> {
    return this.#whenLoaded((api) => api.toBlob());
  }

  /** The draped cloth as a [file](files.md), with its UVs and materials, or its next seconds as a [baked animation](baking.md). */
  async export(format: 'glb' | 'obj', options?: ExportOptions): Promise<Blob> {
    const known = exportRequestOf(format, options);
    return this.#whenLoaded((api) => api.export(known));
  }

  /** With `camera-controls` or `draggable-cloth`, gives the picture the keyboard. */
  override focus(options?: FocusOptions): void {
    const { surface } = this.#overlay;
    if (surface.tabIndex >= 0) surface.focus(options);
    else super.focus(options);
  }

  override connectedCallback(): void {
    super.connectedCallback();
    enter(this);
    this.requestUpdate();
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    // Moving an element removes it and inserts it again at once, and keeps its cloth.
    queueMicrotask(() => {
      if (this.isConnected) return;
      this.#loader.release();
      leave(this);
    });
  }

  adoptedCallback(): void {
    restyle(this.shadowRoot);
  }

  protected override createRenderRoot(): HTMLElement | DocumentFragment {
    const root = super.createRenderRoot();
    root.append(...this.#overlay.nodes, this.#stats.node, this.#motion.button, this.#controls.help);
    return root;
  }

  protected override updated(): void {
    const { attributes } = stateOf(this);
    this.#overlay.describe(attributes.given('alt'), attributes.given('poster'));
    this.#render();
    this.#apply();
    for (const message of this.#complaints.splice(0)) {
      this.#report('warning', { code: 'attribute', message });
    }
  }

  #render(): void {
    const { shown, error } = this.#loader.state;
    const works = shown || !error;
    this.#overlay.render();
    this.#stats.show(this.stats && shown);
    this.#motion.offer(shown);
    this.#controls.allow(works && this.cameraControls, works && this.draggableCloth);
  }

  /** Brings the worker up to date with this element and its children. */
  #apply(): void {
    const { scene, settings, faults, complaints } = describe(this);
    const news = [
      ...complaints,
      ...new Set(faults.filter((fault) => !this.#faults.includes(fault))),
    ];
    this.#faults = faults;
    this.#hasCloth = scene.pieces.length > 0;
    // Events never fire from inside a getter, so they wait for the update.
    if (this.#complaints.push(...news) > 0) this.requestUpdate();
    const { attributes } = stateOf(this);
    if (!this.isConnected || !this.#presence.isDue(attributes.value('loading'))) return;
    this.#loader.update(this.#overlay.surface, scene, settings, {
      playing: !this.paused,
      visible: this.#presence.visible,
      isTimestepSet: attributes.given('timestep') !== undefined,
      orbit: attributes.value('cameraOrbit'),
      target: attributes.value('cameraTarget'),
      fieldOfView: attributes.value('fieldOfView'),
      rotates: this.autoRotate && !(this.paused && this.#motion.preferred),
      scroll: this.#scroll.follow(keyframesIn(settings).some((each) => each.followsScroll)),
    });
  }

  async #whenLoaded<T>(request: Request<T>): Promise<T> {
    await this.updateComplete;
    // The page may ask for another load while this waits for one.
    for (let awaited, { ready } = this; awaited !== ready; { ready } = this) {
      if (!this.#hasCloth) {
        throw new ClothError(
          'empty',
          'There is no cloth. Set src or shape, or add a <cloth-piece>.',
        );
      }
      await (awaited = ready);
    }
    const { connection } = this.#loader;
    if (!connection) throw new ClothError('worker', 'The element was removed from the page.');
    connection.pixels.measure();
    return connection.call(request);
  }
}
