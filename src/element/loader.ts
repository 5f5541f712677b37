import { ClothError, type ErrorDetail } from '../scene/errors.ts';
import type { Message, Report } from '../scene/protocol.ts';
import type { LoadDetail } from '../scene/reports.ts';
import type { Scene, Settings } from '../scene/scene.ts';
import { Connection } from './connection.ts';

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

/** Keeps a worker in step with what the element asks for, and turns its messages into events. */
export class Loader {
  connection?: Connection;
  #outcome = new Outcome();
  /** The scene that was last asked for, as JSON. */
  #asked?: string;
  #loadNumber = 0;

  constructor(private readonly report: Report) {}

  /** A load that is replaced before it ends hands its promise on to the new one. */
  get ready(): Promise<LoadDetail> {
    return this.#outcome.promise;
  }

  /** Loads `scene` if it is new, and applies the rest. */
  update(parent: Node, scene: Scene, settings: Settings, playing: boolean): void {
    const asked = scene.pieces.length > 0 ? JSON.stringify(scene) : undefined;
    if (asked !== this.#asked) {
      this.#begin(asked);
      if (asked) this.#connect(parent);
      void this.connection?.api.load(this.#loadNumber, scene, settings);
    }
    void this.connection?.api.configure(settings, playing);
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
  }

  #connect(parent: Node): void {
    this.connection ??= new Connection(parent, {
      message: (message) => this.#receive(message),
      broken: (error) => this.#fail(error),
    });
  }

  #disconnect(reason: ErrorDetail): void {
    this.connection?.close(reason);
    this.connection = undefined;
  }

  #receive(message: Message): void {
    if (message.load !== this.#loadNumber) return;
    if (message.type === 'error') return this.#fail(message.detail);
    if (message.type === 'load') {
      this.#outcome.settled = true;
      this.#outcome.resolve(message.detail);
    }
    this.report(message.type, message.detail);
  }

  #fail(error: ErrorDetail): void {
    // After these, the next load starts with a new connection and canvas.
    if (['worker', 'device-lost', 'no-webgpu'].includes(error.code)) this.#disconnect(error);
    if (this.#outcome.settled) this.#outcome = new Outcome();
    this.#outcome.settled = true;
    this.#outcome.reject(new ClothError(error.code, error.message));
    this.report('error', error);
  }
}
