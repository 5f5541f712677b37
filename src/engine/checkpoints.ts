import { capture, unpack, type Capture } from './capture.ts';
import type { Simulation } from './simulation.ts';
import { NOTHING_SAVED, type Saved } from './start.ts';

/** Running cloth is saved this often, or less often if saving would take over a twentieth of the time. */
const EVERY_MS = 2000;
const RARITY = 20;
/** Cloth that has stopped is saved after this time. */
const REST_MS = 100;

/** Keeps a recent safe state outside the GPU, to carry on from if the device is lost. */
export class Checkpoints {
  #start!: Saved;
  #captured?: Capture;
  #dueAt = 0;
  /** Of the newest state that has been asked for. An older one that arrives late is dropped. */
  #number = 0;
  #resting?: number;
  /** Whether the latest state is that of cloth which has slept ever since. */
  #isCurrent = false;

  constructor(
    private readonly simulation: Simulation,
    private readonly isBusy: () => boolean,
    start?: Saved,
  ) {
    this.restart(start);
  }

  get latest(): Saved {
    return this.#captured ? unpack(this.#captured) : this.#start;
  }

  /** A start needs no reading back. */
  restart(start = NOTHING_SAVED): void {
    const poses = this.simulation.colliders.goals.map((goal, c) => start.poses[c] ?? goal);
    this.#start = { ...start, poses };
    this.#captured = undefined;
    this.#dueAt = performance.now() + EVERY_MS;
    this.stop();
  }

  /** To be called after steps. */
  moved(): void {
    const { isAsleep, step, time } = this.simulation;
    clearTimeout(this.#resting);
    if (isAsleep && this.#isCurrent) {
      this.#captured &&= { ...this.#captured, step, time };
      return;
    }
    this.#isCurrent = isAsleep;
    if (isAsleep || performance.now() >= this.#dueAt) return void this.#save();
    this.#resting = setTimeout(() => (this.isBusy() ? this.moved() : void this.#save()), REST_MS);
  }

  stop(): void {
    clearTimeout(this.#resting);
    this.#number++;
  }

  async #save(): Promise<void> {
    const [number, began] = [++this.#number, performance.now()];
    this.#dueAt = Infinity;
    // If it fails the one before remains, and the next step finds the cause.
    const captured = await capture(this.simulation, this.#captured).catch(() => this.#captured);
    if (number !== this.#number) return;
    this.#captured = captured;
    this.#dueAt = began + Math.max(EVERY_MS, RARITY * (performance.now() - began));
  }
}
