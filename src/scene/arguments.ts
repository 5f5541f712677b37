/** Checks the arguments of the methods that the element and the engine both have. */
import { keyword } from './values.ts';

export function checkStepCount(count: number): void {
  if (!Number.isInteger(count) || count < 0) {
    throw new RangeError(`step() takes a whole number of steps, not ${count}.`);
  }
}

export function exportFormatOf(format: unknown): 'glb' | 'obj' {
  const known = keyword('glb', 'obj')(String(format));
  if (!known) throw new RangeError(`export() takes 'glb' or 'obj', not ${String(format)}.`);
  return known;
}
