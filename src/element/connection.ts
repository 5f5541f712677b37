import { releaseProxy, transfer, wrap, type Remote } from 'comlink';
import { ClothError, describeError, type ErrorDetail } from '../scene/errors.ts';
import type { Message, Result, WorkerApi } from '../scene/protocol.ts';
import { serve } from './shared-worker.ts';

export interface Listener {
  message(message: Message): void;
  broken(error: ErrorDetail): void;
}

/** An element's line to the worker, and its canvas. Neither can be used again once it is closed. */
export class Connection {
  readonly api: Remote<WorkerApi>;
  readonly #port: MessagePort;
  readonly #canvas = document.createElement('canvas');
  readonly #resizes = new ResizeObserver(() => this.#resize());
  /** A closed line brings no answers, so these are rejected by hand. */
  readonly #waiting = new Set<(error: ClothError) => void>();

  constructor(parent: Node, listener: Listener) {
    const { port1, port2 } = new MessageChannel();
    this.#port = port1;
    this.api = wrap<WorkerApi>(port1);
    serve(port2).catch((cause: unknown) => {
      if (port1.onmessage) listener.broken(describeError(cause));
    });
    port1.onmessage = ({ data }: MessageEvent<Message | object>) => {
      if ('load' in data) listener.message(data);
    };
    parent.appendChild(this.#canvas);
    const offscreen = this.#canvas.transferControlToOffscreen();
    void this.api.attach(transfer(offscreen, [offscreen]));
    this.#resizes.observe(this.#canvas);
    this.#resize();
  }

  call<T>(request: (api: Remote<WorkerApi>) => Promise<Result<T>>): Promise<T> {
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
    this.#resizes.disconnect();
    this.#canvas.remove();
    for (const reject of this.#waiting) reject(new ClothError(reason.code, reason.message));
  }

  #resize(): void {
    const { clientWidth, clientHeight } = this.#canvas;
    void this.api.resize(clientWidth * devicePixelRatio, clientHeight * devicePixelRatio);
  }
}
