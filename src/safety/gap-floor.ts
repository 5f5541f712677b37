import { boxAround } from '../geometry/surface.ts';
import { length } from '../geometry/vector.ts';
import type { Cloth } from '../mesh/cloth.ts';

/** The gap floor over the median edge length: 20 µm at 10 mm edges. */
const GAP_FLOOR_OVER_EDGE = 2e-3;

/** The gap floor is also above the rounding of world coordinates, so a snapshot keeps every gap. */
export function gapFloorOf(cloth: Cloth): number {
  const { low, high } = boxAround(cloth.positions);
  const farthest = Math.max(length(low), length(high));
  return Math.max(
    GAP_FLOOR_OVER_EDGE * cloth.medianEdge,
    2 ** -16 * farthest,
    2 ** -21 * length(cloth.origin),
  );
}
