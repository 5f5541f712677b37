import { releaseProxy, transfer, wrap, type Remote } from 'comlink';
import { ClothError, describeError, type ErrorDetail } from '../scene/errors.ts';
import type { Message, Result, WorkerApi } from '../scene/protocol.ts';
import { make } from './dom.ts';
import { PixelWatch } from './pixels.ts';
import { serve } from './shared-worker.ts';
import { Ticker } from './ticker.ts';

export interface Listener {
  message(message: Exclude<Message, { type: 'canvas' }>): void;
  broken(error: ErrorDetail): void;
}

export type Request<T> = (api: Remote<WorkerApi>) => Promise<Result<T>>;

/** An element's line to the worker, and its canvas. Neither can be used again once it is closed. */
export class Connection {
  readonly api: Remote<WorkerApi>;
  readonly pixels: PixelWatch;
  readonly ticker = new Ticker((time) => void this.api.tick(time));
  readonly #port: MessagePort;
  /** A closed line brings no answers, so these are rejected by hand. */
  readonly #waiting = new Set<(error: ClothError) => void>();

  constructor(
    private readonly surface: HTMLElement,
    listener: Listener,
  ) {
    const { port1, port2 } = new MessageChannel();
    this.#port = port1;
    this.api = wrap<WorkerApi>(port1);
    serve(port2).catch((cause: unknown) => {
      if (port1.onmessage) listener.broken(describeError(cause));
    });
    port1.onmessage = ({ data }: MessageEvent<Message | { id: string }>) => {
      if ('id' in data) return; // An answer, for Comlink.
      if (data.type === 'canvas') this.#attachCanvas();
      else listener.message(data);
    };
    this.#attachCanvas();
    this.pixels = new PixelWatch(surface, (size) => void this.api.resize(size));
  }

  call<T>(request: Request<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      this.#waiting.add(reject);
      void request(this.api)
        .then((result) => {
          if ('value' in result) resolve(result.value);
          else reject(new ClothError(result.error.code, result.error.message));
        }, reject)
        .finally(() => this.#waiting.delete(reject));
    });
  }

  close(reason: ErrorDetail): void {
    this.#port.onmessage = null;
    this.api[releaseProxy]();
    this.#port.close();
    this.pixels.stop();
    this.ticker.run(false);
    this.surface.replaceChildren();
    for (const reject of this.#waiting) reject(new ClothError(reason.code, reason.message));
  }

  #attachCanvas(): void {
    const canvas = make('canvas');
    this.surface.replaceChildren(canvas);
    // A browser that is too old for this has no WebGPU either, which `serve` reports.
    const offscreen = canvas.transferControlToOffscreen?.();
    if (offscreen) void this.api.attach(transfer(offscreen, [offscreen]));
  }
}
