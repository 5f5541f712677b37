import type { ReactiveController, ReactiveElement } from 'lit';

/** The nearest box that the user scrolls the element in, if that is not the page. */
function scrollerOf(element: Element): Element | undefined {
  const parent =
    element.assignedSlot ?? element.parentElement ?? (element.getRootNode() as ShadowRoot).host;
  if (!parent || parent === element.ownerDocument.documentElement) return undefined;
  const scrolls =
    /auto|scroll/.test(getComputedStyle(parent).overflowY) &&
    parent.scrollHeight > parent.clientHeight;
  return scrolls ? parent : scrollerOf(parent);
}

/** From 0, as the element comes in at the bottom, to 1, as it leaves at the top. Only the part of that way counts which can be scrolled. */
function progressOf(element: Element): number {
  const scroller = scrollerOf(element);
  const { scrollTop, scrollHeight, clientHeight } =
    scroller ?? element.ownerDocument.scrollingElement!;
  const portTop = scroller?.getBoundingClientRect().top ?? 0;
  const { top, bottom } = element.getBoundingClientRect();
  const passed = Math.max(Math.min(portTop + clientHeight - top, scrollTop), 0);
  const left = Math.max(Math.min(bottom - portTop, scrollHeight - clientHeight - scrollTop), 0);
  return passed && passed / (passed + left);
}

/** Drives `timeline="scroll"`. It listens only while a list needs it. */
export class ScrollProgress implements ReactiveController {
  #listening?: AbortController;

  constructor(private readonly host: ReactiveElement) {
    host.addController(this);
  }

  /** Returns the progress, and updates the host whenever that may have changed. */
  follow(isWanted: boolean): number {
    const { host } = this;
    if (!isWanted) {
      this.hostDisconnected();
      return 0;
    }
    if (!this.#listening) {
      const { signal } = (this.#listening = new AbortController());
      const update = () => host.requestUpdate();
      for (const target of [host.ownerDocument.defaultView, scrollerOf(host)]) {
        for (const type of ['scroll', 'resize'])
          target?.addEventListener(type, update, { signal, capture: true });
      }
    }
    return progressOf(host);
  }

  hostDisconnected(): void {
    this.#listening?.abort();
    this.#listening = undefined;
  }
}
