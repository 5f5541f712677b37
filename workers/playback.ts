import { Clock, type Advance } from './clock.ts';
import { Pacer } from './pacer.ts';
import { SlowWatch } from './slow-watch.ts';

/** What playback needs to know of the cloth. */
export interface Playing {
  timestep: number;
  /** Whether the page has set it, so that it may not be fitted to the display. */
  isTimestepSet: boolean;
  /** Its steps then cost nothing. */
  isAsleep: boolean;
}

/** Decides what each frame of the display runs. It reads no clock of its own. */
export class Playback {
  readonly pacer: Pacer;
  readonly #clock = new Clock();
  readonly #slow = new SlowWatch();

  /** `onSlow` is called once at most, with the share of real time that the cloth keeps. */
  constructor(
    replyDelayMs: number,
    private readonly onSlow: (share: number) => void,
  ) {
    this.pacer = new Pacer(replyDelayMs);
  }

  /** The cloth has stood still, and owes nothing for that time. */
  restart(): void {
    this.#clock.stop();
    this.#slow.stop();
  }

  /** The steps for the frame that the display began at `frameTime`. */
  next(frameTime: number, now: number, { timestep, isTimestepSet, isAsleep }: Playing): Advance {
    const room = isAsleep ? Infinity : this.pacer.roomAt(now);
    this.#clock.tick(frameTime, timestep);
    let due = { steps: 0, timestep };
    if (room > 0 && isTimestepSet) due = this.#clock.takeFixed(timestep);
    else if (room > 0) due = this.#clock.takeEven(timestep, isAsleep ? 0 : this.pacer.stepMs);
    const steps = Math.min(due.steps, room);
    if (isAsleep) this.#slow.stop();
    const share = this.#slow.add(now, 1000 * steps * due.timestep);
    if (share !== undefined) this.onSlow(share);
    return { ...due, steps };
  }
}
