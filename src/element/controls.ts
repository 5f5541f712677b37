import type { Gesture, Pair } from '../scene/viewing.ts';
import type { Connection } from './connection.ts';
import { make, setAttribute, setText } from './dom.ts';
import type { InputTarget } from './input.ts';
import { CAMERA_KEYS, CLOTH_KEYS, listenToKeys } from './keys.ts';
import { listenToPointers } from './pointers.ts';
import { listenToWheel } from './wheel.ts';

export interface ControlsHost {
  surface: HTMLElement;
  connection: () => Connection | undefined;
  /** Whether the camera may glide. */
  eases: () => boolean;
  announce: (text: string) => void;
}

/** What the user can do to the camera and the cloth. With neither allowed, no input is listened to. */
export class Controls implements InputTarget {
  readonly help = make('div', { id: 'help', hidden: '' });
  camera = false;
  cloth = false;
  #listening?: AbortController;
  /** Whether the cloth is held. What follows a grab waits for its answer, and so stays in order. */
  #held = Promise.resolve(false);

  constructor(readonly host: ControlsHost) {}

  allow(camera: boolean, cloth: boolean): void {
    if (camera === this.camera && cloth === this.cloth) return;
    [this.camera, this.cloth] = [camera, cloth];
    this.#listening?.abort();
    this.release();
    const { surface } = this.host;
    const any = camera || cloth;
    setAttribute(surface, 'tabindex', any && '0');
    setAttribute(surface, 'aria-describedby', any && this.help.id);
    setText(this.help, [camera && CAMERA_KEYS, cloth && CLOTH_KEYS].filter(Boolean).join(' '));
    if (!any) return;
    const { signal } = (this.#listening = new AbortController());
    listenToPointers(this, signal);
    listenToKeys(this, signal);
    if (camera) listenToWheel(this, signal);
  }

  move(gesture: Gesture, stepwise = false): void {
    if (this.camera)
      void this.host.connection()?.api.moveCamera(gesture, stepwise && this.host.eases());
  }

  grab(place: Pair, reach: number): void {
    if (!this.cloth) return;
    this.#held = this.#held
      .then(() => this.host.connection()?.call((api) => api.grab(place, reach)) ?? false)
      .catch(() => false); // Whatever went wrong has its own `error` event.
  }

  whenKnown(act: (held: boolean) => void): void {
    void this.#held.then(act);
  }

  drag(by: Pair): void {
    void this.host.connection()?.api.drag(by);
  }

  release(): void {
    this.#held = this.#held.then((held) => {
      if (held) void this.host.connection()?.api.release();
      return false;
    });
  }
}
