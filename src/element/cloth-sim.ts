import { css, LitElement, type PropertyDeclarations } from 'lit';
import { ClothError } from '../scene/errors.ts';
import type { EventDetails, Report } from '../scene/protocol.ts';
import type { LoadDetail, Snapshot, Statistics } from '../scene/reports.ts';
import { attributeName, Attributes, NAMES, toText } from './attributes.ts';
import type { Connection } from './connection.ts';
import { Loader } from './loader.ts';
import type { ClothSimProperties } from './properties.ts';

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
export class ClothSim extends LitElement {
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

  static override properties: PropertyDeclarations = {
    ...Object.fromEntries(NAMES.map((name) => [name, { attribute: attributeName(name) }])),
    paused: { type: Boolean, reflect: true },
  };

  // Lit wraps these accessors, and adds the attributes and the change tracking.
  static {
    for (const name of NAMES) {
      Object.defineProperty(this.prototype, name, {
        configurable: true,
        get(this: ClothSim) {
          return this.#attributes.property(name);
        },
        set(this: ClothSim, value: unknown) {
          const complaint = this.#attributes.set(name, toText(value));
          if (complaint) this.#complain(complaint);
        },
      });
    }
  }

  readonly #report: Report = (type, detail) => {
    this.dispatchEvent(new CustomEvent(type, { detail }));
  };
  readonly #attributes = new Attributes();
  readonly #loader = new Loader(this.#report);
  #complaints: string[] = [];
  #paused = false;

  /** Load and draw, but step only on `step()`. */
  get paused(): boolean {
    return this.#paused;
  }

  /** Any string counts as present, as it does in an attribute. */
  set paused(value: boolean | string | null | undefined) {
    this.#paused = typeof value === 'string' || Boolean(value);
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

  /** The number of crossing edge-triangle pairs, by an exact test. */
  countIntersections(): Promise<number> {
    return this.#whenLoaded((api) => api.countIntersections());
  }

  override connectedCallback(): void {
    super.connectedCallback();
    this.requestUpdate();
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    // Moving an element removes it and inserts it again at once, and keeps its cloth.
    queueMicrotask(() => {
      if (!this.isConnected) this.#loader.release();
    });
  }

  protected override updated(): void {
    this.#apply();
    for (const message of this.#complaints.splice(0)) {
      this.#report('warning', { code: 'attribute', message });
    }
  }

  #complain(message: string): void {
    this.#complaints.push(message);
    this.requestUpdate();
  }

  #apply(): void {
    if (!this.isConnected || !this.renderRoot) return;
    const piece = this.#attributes.piece(this.baseURI);
    const settings = this.#attributes.settings();
    const loading = this.#loader.update(this.renderRoot, piece, settings, !this.paused);
    if (loading && this.#attributes.asksToResample) {
      this.#complain('edge-length is ignored. It applies to sheets; a file keeps its triangles.');
    }
  }

  async #whenLoaded<T>(request: Parameters<typeof Connection.prototype.call<T>>[0]): Promise<T> {
    await this.updateComplete;
    if (!this.#attributes.piece(this.baseURI)) {
      throw new ClothError('empty', 'There is no cloth. Set the src or the shape attribute.');
    }
    // The page may ask for another load while this waits for one.
    for (let awaited; awaited !== this.ready;) await (awaited = this.ready);
    const { connection } = this.#loader;
    if (!connection) throw new ClothError('worker', 'The element was removed from the page.');
    return connection.call(request);
  }
}
