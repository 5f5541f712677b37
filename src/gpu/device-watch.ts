import { ClothError } from '../scene/errors.ts';

/** A failed read-back can be noticed before the loss of the device that caused it. */
const LOSS_DELAY_MS = 100;

export const sleep = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));

/** Knows whether a device has been lost. */
export class DeviceWatch {
  /** Why the device was lost, if it was. */
  loss?: string;
  /** Called on the loss. Waiting on `device.lost` would keep a removed element's memory. */
  readonly listeners = new Set<() => void>();

  constructor(readonly device: GPUDevice) {
    void device.lost.then(({ message, reason }) => {
      this.loss = message || reason;
      for (const listener of this.listeners) listener();
    });
  }

  /** Whether a failure came from losing the device. */
  async explains(cause: unknown): Promise<boolean> {
    if (!this.loss && !(cause instanceof ClothError)) await sleep(LOSS_DELAY_MS);
    return this.loss !== undefined;
  }
}
