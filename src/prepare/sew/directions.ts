import { length, normalize, type Vector } from '../../geometry/vector.ts';

/** Towards the faces of a cube, then its edges, and then its corners. */
export const DIRECTIONS: readonly Vector[] = Array.from({ length: 27 }, (_, n): Vector => [
  (n % 3) - 1,
  (Math.floor(n / 3) % 3) - 1,
  Math.floor(n / 9) - 1,
])
  .sort((a, b) => length(a) - length(b))
  .slice(1)
  .map(normalize);
