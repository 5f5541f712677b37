/** Values that a file has painted on its vertices, read off at the vertices of the simulated mesh. */
import { Feet } from '../geometry/feet.ts';
import { dot, pointAt } from '../geometry/vector.ts';
import type { Mesh } from './mesh.ts';

/** Exporters change the case of a name, and put an underscore before it. */
export const paintKey = (name: string): string =>
  name
    .toLowerCase()
    .replace(/^_+/, '')
    .replace(/^colou?r(_0)?$/, 'color');

/** At each of `points`, from 0 to 1, if the `file` has a paint of that name. */
export function paintAt(file: Mesh | undefined, name: string, points: Float64Array) {
  const [, paint] =
    Object.entries(file?.paints ?? {}).find(([key]) => paintKey(key) === paintKey(name)) ?? [];
  if (!file || !paint) return undefined;
  const feet = new Feet(file);
  return Float32Array.from({ length: points.length / 3 }, (_, i) => {
    const { corners, weights } = feet.of(pointAt(points, i));
    const value = dot(weights, [paint[corners[0]], paint[corners[1]], paint[corners[2]]]);
    // To the steps of a byte, so that rounding leaves 0 and 1 as they are.
    return Math.round(255 * Math.min(Math.max(value || 0, 0), 1)) / 255;
  });
}
