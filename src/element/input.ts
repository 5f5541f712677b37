import type { Gesture, Pair } from '../scene/viewing.ts';

/** What pointers, keys and the wheel act on. */
export interface InputTarget {
  readonly host: { surface: HTMLElement; announce: (text: string) => void };
  /** Whether the user may move the camera. */
  readonly camera: boolean;
  /** Whether the user may drag the cloth. */
  readonly cloth: boolean;
  /** `stepwise` input, as from keys and wheels, is smoothed. */
  move(gesture: Gesture, stepwise?: boolean): void;
  /** Takes the cloth at `place`, or within `reach` picture heights of it. */
  grab(place: Pair, reach: number): void;
  /** Calls `act` once it is known whether the cloth is held. */
  whenKnown(act: (held: boolean) => void): void;
  /** `by` is the whole way since the grab. */
  drag(by: Pair): void;
  release(): void;
}
