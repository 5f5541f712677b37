import { dot, length, pointAt } from '../../geometry/vector.ts';
import { next, triangleOf } from '../../mesh/half-edges.ts';
import { Groups } from './groups.ts';

/** Normals that differ by less are taken for one, so cloth that was exported flat-shaded is smooth. */
const SMOOTH = Math.cos((40 * Math.PI) / 180);

/** Numbers the regions between the edges at which a file's `normals` jump. There is one for each corner. */
export function smoothingOf(indices: Uint32Array, mates: Int32Array, normals: Float32Array) {
  const regions = new Groups(indices.length / 3);
  const jumps = (a: number, b: number) => {
    const [first, second] = [pointAt(normals, a), pointAt(normals, b)];
    return dot(first, second) < SMOOTH * length(first) * length(second);
  };
  mates.forEach((mate, c) => {
    const [start, end] = indices[c] === indices[mate] ? [mate, next(mate)] : [next(mate), mate];
    if (!jumps(c, start) || !jumps(next(c), end)) regions.join(triangleOf(c), triangleOf(mate));
  });
  return new Uint32Array(indices.length / 3).map((_, t) => regions.of(t));
}
