import { requestDevice } from '../src/gpu/device.ts';
import { ClothError } from '../src/scene/errors.ts';

/** A failed read-back can be noticed before the loss of the device that caused it. */
const LOSS_DELAY_MS = 100;

export const sleep = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));

/** The device that all elements share, and with it the compiled shaders. */
export class Gpu {
  static #shared?: Promise<Gpu>;

  /** Once the device is lost, or could not be had, the next call asks for another. */
  static shared(): Promise<Gpu> {
    return (Gpu.#shared ??= requestDevice(navigator.gpu).then(
      (device) => new Gpu(device),
      (cause: unknown) => {
        Gpu.#shared = undefined;
        throw cause;
      },
    ));
  }

  /** Why the device was lost, if it was. */
  loss?: string;
  /** Called on the loss. Waiting on `device.lost` would keep a removed element's memory. */
  readonly watchers = new Set<() => void>();

  private constructor(readonly device: GPUDevice) {
    void device.lost.then(({ message, reason }) => {
      Gpu.#shared = undefined;
      this.loss = message || reason;
      for (const watcher of this.watchers) watcher();
    });
  }

  /** Whether a failure came from losing the device. */
  async explains(cause: unknown): Promise<boolean> {
    if (!this.loss && !(cause instanceof ClothError)) await sleep(LOSS_DELAY_MS);
    return this.loss !== undefined;
  }
}
