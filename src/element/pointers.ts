import type { Pair } from '../scene/viewing.ts';
import type { InputTarget } from './input.ts';

/** How far from the cloth a mouse and a finger may take it, in CSS pixels. */
const [MOUSE_REACH, FINGER_REACH] = [6, 16];
/** A finger that has rested this long on the cloth is not about to scroll. */
const HOLD_MS = 250;

type Point = { clientX: number; clientY: number };

/** One pointer drags the cloth, or else orbits or pans. Two fingers pan and zoom. */
export function listenToPointers(controls: InputTarget, signal: AbortSignal): void {
  const { surface } = controls.host;
  const pointers = new Map<number, Point>();
  let first: PointerEvent;
  let box: DOMRect;
  let pans = false;
  let holdsCloth = false;
  let turned: Pair = [0, 0];

  /** In picture heights. */
  const way = (from: Point, to: Point): Pair => [
    (to.clientX - from.clientX) / box.height,
    (from.clientY - to.clientY) / box.height,
  ];
  const inPicture = ([x, y]: Pair): Pair => [(2 * x * box.height) / box.width, 2 * y];

  function down(event: PointerEvent): void {
    const { button, isPrimary, pointerId, shiftKey, ctrlKey, metaKey } = event;
    if (button !== 0 && !(button === 2 && controls.camera)) return;
    // A pointer that was down as the element was moved has never come up.
    if (isPrimary) pointers.clear();
    pointers.set(pointerId, event);
    if (event.isTrusted) surface.setPointerCapture(pointerId);
    controls.release();
    holdsCloth = false;
    if (pointers.size > 1) return;
    [first, box, turned] = [event, surface.getBoundingClientRect(), [0, 0]];
    pans = button === 2 || shiftKey || ctrlKey || metaKey;
    if (pans) return;
    const middle = { clientX: box.x + box.width / 2, clientY: box.y + box.height / 2 };
    const reach = event.pointerType === 'touch' ? FINGER_REACH : MOUSE_REACH;
    controls.grab(inPicture(way(middle, event)), reach / box.height);
    controls.whenKnown((held) => (holdsCloth = held));
  }

  function move(event: PointerEvent): void {
    const last = pointers.get(event.pointerId);
    if (!last) return;
    const other = [...pointers.values()].find((pointer) => pointer !== last);
    pointers.set(event.pointerId, event);
    const [x, y] = way(last, event);
    if (other) {
      const [before, after] = [last, event].map((to) => Math.hypot(...way(other, to)) + 0.01);
      return controls.move({ pan: [x / 2, y / 2], zoom: before / after });
    }
    if (pans) return controls.move({ pan: [x, y] });
    turned = [turned[0] + x, turned[1] + y];
    const by = inPicture(way(first, event));
    controls.whenKnown((held) => (held ? controls.drag(by) : controls.move({ turn: [x, y] })));
  }

  function up({ pointerId, type }: PointerEvent): void {
    if (!pointers.delete(pointerId)) return;
    // The browser cancels a finger that turns out to scroll, after its first moves.
    const back: Pair = [-turned[0], -turned[1]];
    if (type === 'pointercancel')
      controls.whenKnown((held) => held || controls.move({ turn: back }));
    turned = [0, 0];
    holdsCloth = false;
    controls.release();
  }

  function keepFromScrolling(event: TouchEvent): void {
    if (holdsCloth && event.cancelable && event.timeStamp - first.timeStamp > HOLD_MS) {
      event.preventDefault();
    }
  }

  const options = { signal, passive: false };
  surface.addEventListener('pointerdown', down, options);
  surface.addEventListener('pointermove', move, options);
  for (const type of ['pointerup', 'pointercancel', 'lostpointercapture'] as const) {
    surface.addEventListener(type, up, options);
  }
  if (controls.cloth) surface.addEventListener('touchmove', keepFromScrolling, options);
  surface.addEventListener(
    'contextmenu',
    (event) => (controls.camera || pointers.size > 0) && event.preventDefault(),
    options,
  );
}
