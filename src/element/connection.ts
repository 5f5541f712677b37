import { transfer, wrap, type Remote } from 'comlink';
import { ClothError, type ErrorDetail } from '../scene/errors.ts';
import type { Message, Result, WorkerApi } from '../scene/protocol.ts';
import { describeWorkerError } from '../scene/script.ts';
import { startSimulator } from './simulator.ts';

export interface Listener {
  message(message: Message): void;
  broken(error: ErrorDetail): void;
}

/** A worker, and the canvas that it draws on. Neither can be used again once it is closed. */
export class Connection {
  readonly api: Remote<WorkerApi>;
  readonly #worker = startSimulator();
  readonly #canvas = document.createElement('canvas');
  readonly #resizes = new ResizeObserver(() => this.#resize());
  /** A closed worker never answers, so these are rejected by hand. */
  readonly #waiting = new Set<(error: ClothError) => void>();

  constructor(parent: Node, listener: Listener) {
    this.api = wrap<WorkerApi>(this.#worker);
    this.#worker.onerror = (event) => {
      event.preventDefault();
      listener.broken(describeWorkerError(event));
    };
    this.#worker.onmessage = ({ data }: MessageEvent<Message | object>) => {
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
    this.#worker.terminate();
    this.#resizes.disconnect();
    this.#canvas.remove();
    for (const reject of this.#waiting) reject(new ClothError(reason.code, reason.message));
  }

  #resize(): void {
    const { clientWidth, clientHeight } = this.#canvas;
    void this.api.resize(clientWidth * devicePixelRatio, clientHeight * devicePixelRatio);
  }
}
