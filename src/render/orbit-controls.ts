import { addScaled, length, pointAt, scaled, type Vector } from '../geometry/vector.ts';
import { anglesOf, axesAt, slopeOf, UNMOVED, type Viewpoint } from './camera.ts';
import { same } from '../scene/scene.ts';
import { DEFAULT_VIEWING, type Gesture, type Viewing } from '../scene/viewing.ts';

/** A drag over the picture's height turns the camera by this many degrees. */
const TURN = 180;
const [NEAREST, FARTHEST] = [0.1, 5].map(Math.log);
/** An eased move covers all but 1/e of its way in this time, and ends after seven times that. */
const EASING_MS = 50;

/** `auto-rotate` takes this long for a turn, and waits for the user this long, both as in `<model-viewer>`. */
const TURNTABLE = { turnMs: 64_000, delayMs: 3000 };
/** It counts no more than this between two pictures, so that it does not jump after being hidden. */
const LONGEST_FRAME_MS = 250;

const clamp = (value: number, least: number, most: number) =>
  Math.min(Math.max(value, least), most);

/** Carries one element's camera, from load to load: where the page puts it, and the user moves it. */
export class OrbitControls {
  #viewing = DEFAULT_VIEWING;
  #from = UNMOVED;
  #goal = UNMOVED;
  #movedAt = -Infinity;
  #turntable = 0;
  /** The time up to which the turntable has turned, or until which it waits. */
  #turnedAt = 0;

  /** Whether the next picture will differ. */
  get moving(): boolean {
    return this.#isEasing || this.#viewing.rotates;
  }

  /** With its target relative to `origin`. */
  viewpoint(origin: Vector): Viewpoint {
    const { target, rotates } = this.#viewing;
    const elapsed = performance.now() - this.#turnedAt;
    if (elapsed > 0) {
      if (rotates) this.#turntable -= Math.min(elapsed, LONGEST_FRAME_MS) / TURNTABLE.turnMs;
      this.#turnedAt += elapsed;
    }
    const relative = target.map((value, k) => (value === 'auto' ? value : value - origin[k]));
    return { ...this.#viewing, target: relative, moved: this.#moved, turntable: this.#turntable };
  }

  /** A new orbit undoes the user's turns and zoom, and a new target the pan. Returns whether the picture changes. */
  place(viewing: Viewing): boolean {
    const keepsOrbit = same(viewing.orbit, this.#viewing.orbit);
    const keepsTarget = same(viewing.target, this.#viewing.target);
    const keepsLens = (['fieldOfView', 'rotates'] as const).every(
      (key) => viewing[key] === this.#viewing[key],
    );
    this.#viewing = viewing;
    if (keepsOrbit && keepsTarget) return !keepsLens;
    if (!keepsOrbit) this.#turntable = 0;
    this.#goal = this.#goal.map((value, n) => ((n < 3 ? keepsOrbit : keepsTarget) ? value : 0));
    this.settle();
    return true;
  }

  move({ turn = [0, 0], pan = [0, 0], zoom = 1, home }: Gesture, eased: boolean): void {
    const [theta, phi] = anglesOf(this.#viewing.orbit);
    const [turned, tilted, zoomed] = this.#goal;
    const { right, up } = axesAt(theta + turned + 360 * this.#turntable, phi + tilted);
    const height = 2 * slopeOf(this.#viewing) * Math.exp(zoomed);
    const across = addScaled(scaled(right, pan[0]), up, pan[1]);
    const panned = addScaled(pointAt(this.#goal, 1), across, -height);
    this.interact();
    this.#from = this.#moved;
    this.#movedAt = eased ? performance.now() : -Infinity;
    this.#goal = home
      ? [360 * Math.round(turned / 360), ...UNMOVED.slice(1)]
      : [
          turned - TURN * turn[0],
          clamp(tilted + TURN * turn[1], -phi, 180 - phi),
          clamp(zoomed + Math.log(zoom), NEAREST, FARTHEST),
          ...scaled(panned, 1 / Math.max(length(panned), 1)),
        ];
  }

  /** The user is at work, so `auto-rotate` waits. */
  interact(): void {
    this.#turnedAt = performance.now() + TURNTABLE.delayMs;
  }

  /** Ends an eased move at its goal. */
  settle(): void {
    this.#movedAt = -Infinity;
  }

  get #isEasing(): boolean {
    return performance.now() - this.#movedAt < 7 * EASING_MS;
  }

  get #moved(): readonly number[] {
    const left = this.#isEasing ? Math.exp((this.#movedAt - performance.now()) / EASING_MS) : 0;
    return this.#goal.map((value, n) => value + left * (this.#from[n] - value));
  }
}
