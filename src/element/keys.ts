import type { Gesture, Pair } from '../scene/viewing.ts';
import type { InputTarget } from './input.ts';

export const CAMERA_KEYS =
  'Arrow keys turn the view, and with Shift move it. Plus and minus zoom. Home resets it.';
export const CLOTH_KEYS = 'Enter takes hold of the cloth, arrow keys drag it, and Enter lets go.';

/** An arrow key is a drag of this many picture heights. */
const STEP = 1 / 12;
const ZOOM = 1.2;

const ARROWS: Partial<Record<string, Pair>> = {
  ArrowLeft: [-STEP, 0],
  ArrowRight: [STEP, 0],
  ArrowUp: [0, STEP],
  ArrowDown: [0, -STEP],
};
const [CLOSER, FARTHER] = [{ zoom: 1 / ZOOM }, { zoom: ZOOM }];
const GESTURES: Partial<Record<string, Gesture>> = {
  '+': CLOSER,
  '=': CLOSER,
  PageUp: CLOSER,
  '-': FARTHER,
  PageDown: FARTHER,
  Home: { home: true },
};

/** All that a pointer can do. Any other key, and any shortcut, is left to the page. */
export function listenToKeys(controls: InputTarget, signal: AbortSignal): void {
  const { surface, announce } = controls.host;
  /** How far the keys have dragged the cloth, while they hold it. */
  let dragged: Pair | undefined;

  function letGo(): void {
    if (!dragged) return;
    dragged = undefined;
    controls.release();
    announce('Let go of the cloth');
  }

  function takeHold(): void {
    dragged = [0, 0];
    controls.grab([0, 0], Infinity);
    controls.whenKnown((held) => {
      if (!held) dragged = undefined;
      announce(held ? 'Holding the cloth' : 'There is no free cloth to hold');
    });
  }

  /** Returns whether the key means something here. */
  function press({ key, shiftKey, repeat }: KeyboardEvent): boolean {
    const arrow = ARROWS[key];
    if (controls.cloth && (key === 'Enter' || (key === 'Escape' && dragged))) {
      if (!repeat) (dragged ? letGo : takeHold)();
      return true;
    }
    if (arrow && dragged) {
      const by = (dragged = [dragged[0] + arrow[0], dragged[1] + arrow[1]] as const);
      controls.whenKnown(() => controls.drag(by));
      return true;
    }
    const gesture = arrow ? { [shiftKey ? 'pan' : 'turn']: arrow } : GESTURES[key];
    if (!gesture || !controls.camera) return false;
    controls.move(gesture, true);
    return true;
  }

  surface.addEventListener(
    'keydown',
    (event) => {
      const isShortcut = event.ctrlKey || event.metaKey || event.altKey;
      if (!isShortcut && press(event)) event.preventDefault();
    },
    { signal },
  );
  surface.addEventListener('blur', letGo, { signal });
  surface.addEventListener('pointerdown', letGo, { signal, capture: true });
}
