import { ClothError, messageOf } from '../src/scene/errors.ts';
import { Gpu, sleep } from './gpu.ts';
import type { Screen } from './screen.ts';

/** It gives up after this many tries within this time, since the scene itself may be the cause. */
const MOST_TRIES = 5;
const MEMORY_MS = 5 * 60_000;
/** The wait before the first try. It doubles with each. */
const FIRST_WAIT_MS = 100;

export interface Tenant {
  /** A canvas stays blank once its GPU process has gone, so each screen needs a new one from `attach`. */
  askForCanvas(): void;
  open(gpu: Gpu, canvas: OffscreenCanvas): Promise<Screen>;
  /** Puts what was shown on the new screen. */
  restore(screen: Screen): Promise<void>;
  /** There is a working screen. */
  opened(): void;
  /** The screen has lost its device, and is about to close. */
  lost(): void;
  /** There is no screen, and will be none. */
  failed(cause: unknown): void;
}

/** Keeps one element supplied with a screen, through the loss of its device. */
export class Recovery {
  /** The working screen, while there is one. */
  screen?: Screen;
  attach!: (canvas: OffscreenCanvas) => void;
  #opening!: Promise<Screen>;
  #attempts: Promise<unknown> = Promise.resolve();
  #triedAt: number[] = [];
  #closed = false;

  constructor(private readonly tenant: Tenant) {
    this.#begin();
  }

  /** Runs `work` once there is a screen, and again on the next if it fails because the device is lost. */
  attempt<T>(work: (screen: Screen) => T | Promise<T>): Promise<T> {
    const earlier = this.#attempts;
    const run = async (): Promise<T> => {
      const screen = await this.#opening;
      try {
        return await work(screen);
      } catch (cause) {
        if (!(await screen.gpu.explains(cause)) || this.#closed) throw cause;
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
    const loss = this.screen?.gpu.loss;
    this.tenant.lost();
    this.#drop();
    this.#begin(loss);
  };

  #drop(): void {
    this.screen?.gpu.watchers.delete(this.#replace);
    this.screen?.close();
    this.screen = undefined;
  }

  #begin(loss?: string): void {
    this.#opening = this.#open(loss);
    this.#opening.catch((cause: unknown) => this.tenant.failed(cause));
  }

  async #open(loss?: string): Promise<Screen> {
    if (loss) await this.#prepareTry(loss);
    const canvas = await new Promise<OffscreenCanvas>((resolve) => (this.attach = resolve));
    let gpu: Gpu | undefined;
    let screen: Screen | undefined;
    try {
      gpu = await Gpu.shared();
      screen = await this.tenant.open(gpu, canvas);
      await this.tenant.restore(screen);
      if (gpu.loss || this.#closed) throw new ClothError('worker', 'The screen is not needed.');
      gpu.watchers.add(this.#replace);
      this.screen = screen;
      this.tenant.opened();
      return screen;
    } catch (cause) {
      screen?.close();
      const again = (await gpu?.explains(cause)) ? gpu?.loss : loss && messageOf(cause);
      if (!again || this.#closed) throw cause;
      this.tenant.lost();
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
    this.tenant.askForCanvas();
  }
}
