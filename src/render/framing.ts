import { boxAround, type Box } from '../geometry/surface.ts';
import {
  addScaled,
  distance,
  length,
  normalize,
  pointAt,
  subtract,
  type Vector,
} from '../geometry/vector.ts';
import type { Cloth } from '../mesh/cloth.ts';

/** What the camera has to show. */
export interface SceneBounds {
  box: Box;
  /** The height at which the floor is drawn, if there is one. */
  floor?: number;
}

/** How far beyond the cloth colliders are shown, in its own sizes. A ground plane is not the subject. */
const SURROUNDINGS = 1;

/** What the bounds depend on. */
export interface BoundsInputs {
  cloth: Cloth;
  /** Not 0 at the pinned vertices. */
  owners: Uint16Array;
  /** The boxes of the colliders that are drawn. */
  obstacles: readonly Box[];
  gravity: Vector;
  wind: Vector;
  floor: number | undefined;
}

/** The box that the scene starts in, together with where gravity and wind will take the cloth. */
export function boundsFor({
  cloth,
  owners,
  obstacles,
  gravity,
  wind,
  floor,
}: BoundsInputs): SceneBounds {
  const { low, high } = boxAround(cloth.positions);
  const margin = SURROUNDINGS * distance(low, high);
  const nearCloth = (point: Vector) =>
    pointAt(
      point.map((x, k) => Math.min(Math.max(x, low[k] - margin), high[k] + margin)),
      0,
    );
  const points = [low, high, ...obstacles.flatMap((box) => [box.low, box.high].map(nearCloth))];
  const pins = [...owners.keys()].filter((i) => owners[i]).map((i) => pointAt(cloth.positions, i));
  if (pins.length > 0) {
    const held = boxAround(pins.flat());
    let reach = 0;
    for (let i = 0; i < owners.length; i++) {
      const outside = pointAt(cloth.positions, i).map((value, k) =>
        Math.max(held.low[k] - value, value - held.high[k], 0),
      );
      reach = Math.max(reach, Math.hypot(...outside));
    }
    // Cloth flies out in a wind that presses about as hard as it weighs.
    const pulls = [addScaled(gravity, wind, length(wind)), wind].filter((pull) => length(pull) > 0);
    for (const way of pulls.map(normalize)) {
      points.push(addScaled(held.low, way, reach), addScaled(held.high, way, reach));
    }
  } else if (floor !== undefined) {
    // Tall cloth spreads out as it lands.
    const [width, height, depth] = subtract(high, low);
    const [x, z] = [width, depth].map((side) => Math.max(0.85 * height - side, 0) / 2);
    points.push([low[0] - x, floor, low[2] - z], [high[0] + x, floor, high[2] + z]);
  }
  const box = boxAround(points.flatMap(([x, y, z]) => [x, Math.max(y, floor ?? y), z]));
  // Cloth lies exactly on the floor, so the floor is drawn a little lower, clear of it in depth.
  return { box, floor: floor === undefined ? floor : floor - 1e-3 * distance(box.low, box.high) };
}
