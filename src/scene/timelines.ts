/** Plays the lists of values that pins and colliders have. */
import { addScaled, subtract, type Vector } from '../geometry/vector.ts';
import type { Keyframes, Placement, Settings } from './scene.ts';

/** How many times each list has been passed through, by its JSON. */
export type Playheads = ReadonlyMap<string, number>;

export const keyframesIn = ({ pieces, colliders }: Settings): Keyframes[] =>
  [...pieces.flatMap(({ pins }) => pins), ...colliders].flatMap(({ keyframes }) => keyframes ?? []);

/** Angles too go evenly from value to value, so that 0 to 360 is a whole turn. */
function valueAt(values: readonly Vector[], share: number): Vector {
  const place = share * (values.length - 1);
  const n = Math.floor(place);
  return addScaled(values[n], subtract(values[n + 1] ?? values[n], values[n]), place - n);
}

export const placementAt = ({ positions, rotations }: Keyframes, share: number): Placement => ({
  position: valueAt(positions, share),
  rotation: valueAt(rotations, share),
});

/** A list starts when it is set, and starts again if it is changed. */
export class Timelines {
  playheads: Playheads = new Map();
  /** Where the lists that follow the page's scrolling are heading. */
  scroll = 0;
  /** While the cloth is sewn or settles, all stay at their first values. */
  areHeld = false;
  #lists: Keyframes[] = [];
  readonly #keys = new WeakMap<Keyframes, string>();

  get isMoving(): boolean {
    return (
      !this.areHeld && this.#lists.some((list) => this.#playheadOf(list) !== this.#endOf(list))
    );
  }

  configure(settings: Settings): void {
    this.#lists = keyframesIn(settings);
    this.advance(0);
  }

  /** No list goes faster than its duration allows, so a jump of the page does not whip the cloth. */
  advance(seconds: number): void {
    const moved = (list: Keyframes) => {
      const [from, most] = [this.#playheadOf(list), this.areHeld ? 0 : seconds / list.duration];
      return Math.min(Math.max(this.#endOf(list), from - most), from + most);
    };
    this.playheads = new Map(this.#lists.map((list) => [this.#keyOf(list), moved(list)]));
  }

  placementOf(list: Keyframes): Placement {
    const playhead = this.#playheadOf(list);
    return placementAt(list, playhead > 1 ? playhead % 1 : playhead);
  }

  #keyOf(list: Keyframes): string {
    if (!this.#keys.has(list)) this.#keys.set(list, JSON.stringify(list));
    return this.#keys.get(list)!;
  }

  #playheadOf(list: Keyframes): number {
    return this.playheads.get(this.#keyOf(list)) ?? 0;
  }

  #endOf({ followsScroll, loops }: Keyframes): number {
    return followsScroll ? this.scroll : loops ? Infinity : 1;
  }
}
