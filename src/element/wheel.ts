import type { InputTarget } from './input.ts';

/** By `deltaMode`: a pixel, a line and a page. */
const PIXELS = [1, 33, 400];
const ZOOM_PER_PIXEL = 0.002;
/** A touchpad's pinch comes as a wheel with Ctrl, in small steps. */
const PINCH = 5;
const MOST_ZOOM = 0.25;

/** The wheel is the page's, except with Ctrl, or from a click or focus until the pointer leaves. */
export function listenToWheel(controls: InputTarget, signal: AbortSignal): void {
  const { surface } = controls.host;
  const options = { signal, passive: false };
  let inUse = false;
  /** Coming back to the window gives the focus back too, which is no sign of use. */
  let windowLeft = false;
  surface.addEventListener('focus', () => (inUse ||= !windowLeft), options);
  surface.addEventListener('pointerdown', () => (inUse = true), options);
  surface.addEventListener('pointerleave', () => (inUse = false), options);
  surface.addEventListener(
    'blur',
    () => ([inUse, windowLeft] = [false, !surface.ownerDocument.hasFocus()]),
    options,
  );
  surface.addEventListener('keydown', ({ key }) => (inUse &&= key !== 'Escape'), options);
  surface.addEventListener(
    'wheel',
    (event) => {
      const { ctrlKey, metaKey, deltaY, deltaMode } = event;
      if (!(inUse || ctrlKey || metaKey) || deltaY === 0) return;
      event.preventDefault();
      const amount = deltaY * PIXELS[deltaMode] * ZOOM_PER_PIXEL * (ctrlKey ? PINCH : 1);
      controls.move({ zoom: Math.exp(Math.min(Math.max(amount, -MOST_ZOOM), MOST_ZOOM)) }, true);
    },
    options,
  );
}
