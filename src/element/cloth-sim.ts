import { css } from 'lit';
import { ClothError } from '../scene/errors.ts';
import type { EventDetails, Report } from '../scene/protocol.ts';
import type { LoadDetail, Snapshot, Statistics } from '../scene/reports.ts';
import type { Connection } from './connection.ts';
import { describe } from './describe.ts';
import { Loader } from './loader.ts';
import type { ClothSimProperties } from './properties.ts';
import { SceneElement, toFlag } from './scene-element.ts';
import { enter, leave } from './shared-worker.ts';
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

/** Cloth that never passes through itself. Attributes go in, and events come out. */
export class ClothSim extends SceneElement<typeof SIM> {
  static override styles = css`
    :host {
      display: block;
      position: relative;
      width: 640px;
      max-width: 100%;
      aspect-ratio: 4 / 3;
    }
    :host([hidden]) {
      display: none;
    }
    canvas {
      position: absolute;
      inset: 0;
      width: 100%;
      height: 100%;
    }
  `;

  static {
    this.declare(SIM, 'paused');
  }

  readonly #report: Report = (type, detail) => {
    this.dispatchEvent(new CustomEvent(type, { detail }));
  };
  readonly #loader = new Loader(this.#report);
  #complaints: string[] = [];
  #faults: string[] = [];
  #hasCloth = false;
  #paused = false;

  constructor() {
    super(SIM);
  }

  /** Load and draw, but step only on `step()`. */
  get paused(): boolean {
    return this.#paused;
  }

  set paused(value: boolean | string | null | undefined) {
    this.#paused = toFlag(value);
  }

  /** The current load's `load` detail. It rejects with an error that has `code` and `message`. */
  get ready(): Promise<LoadDetail> {
    this.#apply();
    return this.#loader.ready;
  }

  play(): void {
    this.paused = false;
  }

  pause(): void {
    this.paused = true;
  }

  /** Puts the cloth back where it started. */
  reset(): void {
    // With no cloth there is nothing to reset, and any failure has had its `error` event.
    this.#whenLoaded((api) => api.reset()).catch(() => {});
  }

  /** Takes `count` time steps, and resolves to their statistics. */
  async step(count = 1): Promise<Statistics> {
    if (!Number.isInteger(count) || count < 0) {
      throw new RangeError(`step() takes a whole number of steps, not ${count}.`);
    }
    return this.#whenLoaded((api) => api.step(count));
  }

  /** The drawn surface in world space. */
  snapshot(): Promise<Snapshot> {
    return this.#whenLoaded((api) => api.snapshot());
  }

  /** The number of crossing edge-triangle pairs, those with colliders included, by an exact test. */
  countIntersections(): Promise<number> {
    return this.#whenLoaded((api) => api.countIntersections());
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

  protected override updated(): void {
    this.#apply();
    for (const message of this.#complaints.splice(0)) {
      this.#report('warning', { code: 'attribute', message });
    }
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
    if (this.isConnected && this.renderRoot) {
      this.#loader.update(this.renderRoot, scene, settings, !this.paused);
    }
  }

  async #whenLoaded<T>(request: Parameters<typeof Connection.prototype.call<T>>[0]): Promise<T> {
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
    return connection.call(request);
  }
}
