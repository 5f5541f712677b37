import { DeviceWatch, sleep } from '../gpu/device-watch.ts';
import { requestDevice } from '../gpu/device.ts';
import { ClothError, messageOf } from '../scene/errors.ts';
import type { CanvasTarget } from './canvas-target.ts';

/** It gives up after this many tries within this time, since the scene itself may be the cause. */
const MOST_TRIES = 5;
const MEMORY_MS = 5 * 60_000;
/** The wait before the first try. It doubles with each. */
const FIRST_WAIT_MS = 100;

let shared: Promise<DeviceWatch> | undefined;

/**
 * The device that all elements share, and with it the compiled shaders. Once it is lost, or could
 * not be had, the next call asks for another.
 */
function sharedDevice(webgpu: GPU | undefined): Promise<DeviceWatch> {
  return (shared ??= requestDevice(webgpu).then(
    (device) => {
      const gpu = new DeviceWatch(device);
      gpu.listeners.add(() => (shared = undefined));
      return gpu;
    },
    (cause: unknown) => {
      shared = undefined;
      throw cause;
    },
  ));
}

export interface RecoveryHost {
  /** A canvas stays blank once its GPU process has gone, so each target needs a new one from `attach`. */
  askForCanvas(): void;
  open(gpu: DeviceWatch, canvas: OffscreenCanvas): Promise<CanvasTarget>;
  /** Puts what was shown on the new target. */
  restore(target: CanvasTarget): Promise<void>;
  /** There is a working target. */
  opened(): void;
  /** The target has lost its device, and is about to close. */
  lost(): void;
  /** There is no target, and will be none. */
  failed(cause: unknown): void;
}

/** Keeps one element supplied with a canvas to draw on, through the loss of its device. */
export class Recovery {
  /** The working target, while there is one. */
  target?: CanvasTarget;
  attach!: (canvas: OffscreenCanvas) => void;
  #opening!: Promise<CanvasTarget>;
  #attempts: Promise<unknown> = Promise.resolve();
  #triedAt: number[] = [];
  #closed = false;

  constructor(
    private readonly webgpu: GPU | undefined,
    private readonly host: RecoveryHost,
  ) {
    this.#begin();
  }

  /** It comes sooner than the target. */
  get device(): Promise<DeviceWatch> {
    return sharedDevice(this.webgpu);
  }

  /** Runs `work` once there is a target, and again on the next if it fails because the device is lost. */
  attempt<T>(work: (target: CanvasTarget) => T | Promise<T>): Promise<T> {
    const earlier = this.#attempts;
    const run = async (): Promise<T> => {
      const target = await this.#opening;
      try {
        return await work(target);
      } catch (cause) {
        if (!(await target.gpu.explains(cause)) || this.#closed) throw cause;
        await earlier; // They keep their order.
        return run();
      }
    };
    const result = run();
    this.#attempts = Promise.allSettled([earlier, result]).then(() => {});
    return result;
  }

  close(): void {
    this.#closed = true;
    this.#drop();
  }

  readonly #replace = () => {
    const loss = this.target?.gpu.loss;
    this.host.lost();
    this.#drop();
    this.#begin(loss);
  };

  #drop(): void {
    this.target?.gpu.listeners.delete(this.#replace);
    this.target?.close();
    this.target = undefined;
  }

  #begin(loss?: string): void {
    this.#opening = this.#open(loss);
    this.#opening.catch((cause: unknown) => this.host.failed(cause));
  }

  async #open(loss?: string): Promise<CanvasTarget> {
    if (loss) await this.#prepareTry(loss);
    const canvas = await new Promise<OffscreenCanvas>((resolve) => (this.attach = resolve));
    let gpu: DeviceWatch | undefined;
    let target: CanvasTarget | undefined;
    try {
      gpu = await sharedDevice(this.webgpu);
      target = await this.host.open(gpu, canvas);
      await this.host.restore(target);
      if (gpu.loss || this.#closed) throw new ClothError('worker', 'The canvas is not needed.');
      gpu.listeners.add(this.#replace);
      this.target = target;
      this.host.opened();
      return target;
    } catch (cause) {
      target?.close();
      const again = (await gpu?.explains(cause)) ? gpu?.loss : loss && messageOf(cause);
      if (!again || this.#closed) throw cause;
      this.host.lost();
      return this.#open(again);
    }
  }

  async #prepareTry(loss: string): Promise<void> {
    const now = performance.now();
    const tries = this.#triedAt.filter((time) => now - time < MEMORY_MS);
    if (tries.length >= MOST_TRIES) {
      throw new ClothError('device-lost', `The GPU device was lost, and did not recover: ${loss}`);
    }
    this.#triedAt = [...tries, now];
    await sleep(FIRST_WAIT_MS * 2 ** tries.length);
    this.host.askForCanvas();
  }
}
