import type { ReactiveController, ReactiveElement } from 'lit';

/** How near the viewport a lazy element starts to load. */
const NEAR = '300px';

/** Knows whether an element can be seen, and whether it is time to load it. */
export class Presence implements ReactiveController {
  #onScreen = false;
  #near = false;
  #boxless = false;
  #wanted = false;
  #leaving?: AbortController;

  constructor(private readonly host: ReactiveElement) {
    host.addController(this);
  }

  get visible(): boolean {
    return this.#onScreen && !this.host.ownerDocument.hidden;
  }

  /** The page is waiting for the cloth, wherever it is. */
  want(): void {
    this.#wanted = true;
  }

  /** Once true, it stays so. A page may hide an element until its `load`, so `auto` loads a hidden one. */
  isDue(loading: 'auto' | 'lazy' | 'eager'): boolean {
    return (this.#wanted ||=
      this.#near || loading === 'eager' || (loading === 'auto' && this.#boxless));
  }

  hostConnected(): void {
    const { host } = this;
    const { signal } = (this.#leaving = new AbortController());
    const observe = (margin: string, note: (isIntersecting: boolean) => void) => {
      const observer = new IntersectionObserver(
        (entries) => {
          note(entries[entries.length - 1].isIntersecting);
          host.requestUpdate();
        },
        { rootMargin: margin, scrollMargin: margin },
      );
      observer.observe(host);
      signal.addEventListener('abort', () => observer.disconnect());
    };
    observe('0px', (onScreen) => (this.#onScreen = onScreen));
    observe(NEAR, (near) => {
      this.#near = near;
      this.#boxless = !near && host.getClientRects().length === 0;
    });
    host.ownerDocument.addEventListener('visibilitychange', () => host.requestUpdate(), { signal });
  }

  hostDisconnected(): void {
    this.#leaving?.abort();
  }
}
