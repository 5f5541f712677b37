import type { ReactiveController, ReactiveElement } from 'lit';
import { make } from './dom.ts';

type Playable = ReactiveElement & { paused: boolean };

/** For a user who prefers reduced motion, pauses an element that nobody has asked to play. */
export class ReducedMotion implements ReactiveController {
  /** Shown while that is why it is paused, since the page may have no controls. */
  readonly button = make('button', { part: 'play-button', type: 'button' }, 'Play');
  readonly #query = matchMedia('(prefers-reduced-motion: reduce)');
  #holding = false;
  #asked = false;

  constructor(private readonly host: Playable) {
    host.addController(this);
  }

  get preferred(): boolean {
    return this.#query.matches;
  }

  /** The page or the user has chosen to play, or to pause. */
  choose(playing: boolean): void {
    this.#asked = playing;
    this.#holding = false;
    this.host.requestUpdate();
  }

  offer(canPlay: boolean): void {
    this.button.hidden = !(canPlay && this.#holding);
  }

  hostConnected(): void {
    this.#query.onchange = () => this.host.requestUpdate();
  }

  hostDisconnected(): void {
    this.#query.onchange = null;
  }

  hostUpdate(): void {
    const { host, preferred } = this;
    if (preferred ? !host.paused && !this.#asked : this.#holding) {
      host.paused = preferred;
      this.#asked = false;
      this.#holding = preferred;
    }
  }
}
