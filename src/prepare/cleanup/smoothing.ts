import { dot, length, pointAt } from '../../geometry/vector.ts';
import { next, triangleOf } from '../../mesh/half-edges.ts';
import { DisjointSets } from '../../geometry/disjoint-sets.ts';
import { SMOOTH_COSINE } from './tuning.ts';

/** Numbers the regions between the edges at which a file's `normals` jump. There is one for each corner. */
export function smoothingOf(indices: Uint32Array, mates: Int32Array, normals: Float32Array) {
  const regions = new DisjointSets(indices.length / 3);
  const jumps = (a: number, b: number) => {
    const [first, second] = [pointAt(normals, a), pointAt(normals, b)];
    return dot(first, second) < SMOOTH_COSINE * length(first) * length(second);
  };
  mates.forEach((mate, c) => {
    const [start, end] = indices[c] === indices[mate] ? [mate, next(mate)] : [next(mate), mate];
    if (!jumps(c, start) || !jumps(next(c), end)) regions.union(triangleOf(c), triangleOf(mate));
  });
  return new Uint32Array(indices.length / 3).map((_, t) => regions.find(t));
}
