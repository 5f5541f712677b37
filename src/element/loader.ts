import { ClothError, type ErrorDetail } from '../scene/errors.ts';
import type { Report } from '../scene/protocol.ts';
import type { LoadDetail } from '../scene/reports.ts';
import type { Scene, Settings } from '../scene/scene.ts';
import type { Viewing } from '../scene/viewing.ts';
import { Connection, type Listener } from './connection.ts';

/** The promise of a load. Nobody need wait for it, so it is never an unhandled rejection. */
class Outcome {
  settled = false;
  resolve!: (detail: LoadDetail) => void;
  reject!: (error: ClothError) => void;
  readonly promise = new Promise<LoadDetail>((resolve, reject) => {
    this.resolve = resolve;
    this.reject = reject;
  });

  constructor() {
    this.promise.catch(() => {});
  }
}

export interface LoadState {
  /** Whether there is cloth in the picture. */
  shown: boolean;
  /** Of the load that is under way. */
  progress?: number;
  /** Why the latest load or its scene has failed. */
  error?: ErrorDetail;
}

/** Whether the fault is the browser's or the device's, and not the scene's. */
export const isFatal = ({ code }: ErrorDetail): boolean =>
  ['worker', 'device-lost', 'no-webgpu'].includes(code);

/** Keeps the worker in step with what the element asks for, and turns its messages into events. */
export class Loader {
  connection?: Connection;
  state: LoadState = { shown: false };
  #outcome = new Outcome();
  /** The scene that was last asked for, as JSON. */
  #asked?: string;
  #loadNumber = 0;

  constructor(
    private readonly report: Report,
    /** Called with each new `state`, before the event that goes with it. */
    private readonly changed: () => void,
  ) {}

  /** A load that is replaced before it ends hands its promise on to the new one. */
  get ready(): Promise<LoadDetail> {
    return this.#outcome.promise;
  }

  /** Loads `scene` if it is new, and applies the rest. */
  update(surface: HTMLElement, scene: Scene, settings: Settings, viewing: Viewing): void {
    const asked = scene.pieces.length > 0 ? JSON.stringify(scene) : undefined;
    if (asked !== this.#asked) {
      this.#begin(asked);
      if (asked) {
        this.connection ??= new Connection(surface, {
          message: (message) => this.#receive(message),
          broken: (error) => this.#fail(error),
        });
      }
      void this.connection?.api.load(this.#loadNumber, scene, settings);
    }
    void this.connection?.api.configure(settings, viewing);
    this.connection?.ticker.run(viewing.playing && viewing.visible);
  }

  /** Frees all that the worker holds for the element. The next `update` loads from the start. */
  release(): void {
    this.#begin(undefined);
    this.#disconnect({ code: 'worker', message: 'The element was removed from the page.' });
  }

  #begin(asked: string | undefined): void {
    this.#asked = asked;
    this.#loadNumber++;
    if (this.#outcome.settled) this.#outcome = new Outcome();
    this.#change({ progress: asked ? 0 : undefined, error: undefined });
  }

  #change(changes: Partial<LoadState>): void {
    this.state = { ...this.state, ...changes };
    this.changed();
  }

  #disconnect(reason: ErrorDetail): void {
    this.connection?.close(reason);
    this.connection = undefined;
    this.#change({ shown: false });
  }

  #receive(message: Parameters<Listener['message']>[0]): void {
    if (message.type === 'shown') return this.#change({ shown: message.detail });
    if (message.load !== this.#loadNumber) return;
    if (message.type === 'error') return this.#fail(message.detail);
    if (message.type === 'progress') this.#change({ progress: message.detail.fraction });
    if (message.type === 'load') {
      this.#outcome.settled = true;
      this.#outcome.resolve(message.detail);
      this.#change({ progress: undefined });
    }
    this.report(message.type, message.detail);
  }

  #fail(error: ErrorDetail): void {
    // The next load then starts with a new connection and canvas.
    if (isFatal(error)) this.#disconnect(error);
    if (this.#outcome.settled) this.#outcome = new Outcome();
    this.#outcome.settled = true;
    this.#outcome.reject(new ClothError(error.code, error.message));
    this.#change({ progress: undefined, error });
    this.report('error', error);
  }
}
