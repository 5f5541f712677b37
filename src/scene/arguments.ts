/** Checks the arguments of the methods that the element and the engine both have. */
import type { ExportOptions, SnapshotOptions } from './reports.ts';
import { keyword } from './values.ts';

export function checkStepCount(count: number): void {
  if (!Number.isInteger(count) || count < 0) {
    throw new RangeError(`step() takes a whole number of steps, not ${count}.`);
  }
}

export function snapshotOptionsOf(options?: SnapshotOptions): SnapshotOptions {
  const layout = keyword('simulated', 'render')(String(options?.layout ?? 'simulated'));
  if (layout) return { layout, colliders: Boolean(options?.colliders) };
  throw new RangeError(
    `snapshot() takes the layout 'simulated' or 'render', not ${options?.layout}.`,
  );
}

/** A `duration` of 0 is a still. */
export type ExportRequest = Required<ExportOptions> & { format: 'glb' | 'obj' };

export function exportRequestOf(given: unknown, options?: ExportOptions): ExportRequest {
  const { duration = 0, fps = 50, loop = false, colliders = false, ...others } = options ?? {};
  const format = keyword('glb', 'obj')(String(given));
  const [unknown] = Object.keys(others);
  const fault = [
    !format && `'glb' or 'obj', not ${String(given)}`,
    unknown && `duration, fps, loop and colliders, not ${unknown}`,
    !(Number.isFinite(duration) && duration >= 0) && `a duration in seconds, not ${duration}`,
    !(fps >= 1 && fps <= 240) && `an fps from 1 to 240, not ${fps}`,
    duration > 0 && format === 'obj' && "a duration only with 'glb'",
    duration === 0 && (loop || options?.fps) && 'fps and loop only with a duration',
  ].find(Boolean);
  if (fault) throw new RangeError(`export() takes ${fault}.`);
  return {
    format: format!,
    duration,
    fps: Number(fps),
    loop: Boolean(loop),
    colliders: Boolean(colliders),
  };
}
