import { mat4, vec3 } from 'wgpu-matrix';
import { SHADOW_TEXELS } from '../generated/shaders.ts';
import type { Cloth } from '../mesh/cloth.ts';
import { boxAround, type Box } from '../mesh/surface.ts';
import { addScaled, distance, length, normalize, pointAt, subtract } from '../mesh/vector.ts';
import type { Vector } from '../scene/scene.ts';

const FIELD_OF_VIEW = (30 * Math.PI) / 180;
const TO_EYE = normalize([0.35, 0.38, 1]);
const TO_LIGHT = normalize([-0.45, 1, 0.6]);
const UP = [0, 1, 0];
/** The share of the picture that the scene's box may fill. */
const FILL = 0.92;

/** What the camera has to show. */
export interface Stage {
  box: Box;
  /** The height at which the floor is drawn, if there is one. */
  floor?: number;
}

/** How far beyond the cloth colliders are shown, in its own sizes. A ground plane is not the subject. */
const SURROUNDINGS = 1;

/** What a stage depends on. */
export interface Setting {
  cloth: Cloth;
  /** Not 0 at the pinned vertices. */
  holders: Uint16Array;
  /** The boxes of the colliders that are drawn. */
  obstacles: readonly Box[];
  gravity: Vector;
  wind: Vector;
  floor: number | undefined;
}

/** The box that the scene starts in, together with where gravity and wind will take the cloth. */
export function stageFor({ cloth, holders, obstacles, gravity, wind, floor }: Setting): Stage {
  const { low, high } = boxAround(cloth.positions);
  const margin = SURROUNDINGS * distance(low, high);
  const nearCloth = (point: Vector) =>
    pointAt(
      point.map((x, k) => Math.min(Math.max(x, low[k] - margin), high[k] + margin)),
      0,
    );
  const points = [low, high, ...obstacles.flatMap((box) => [box.low, box.high].map(nearCloth))];
  const pins = [...holders.keys()]
    .filter((i) => holders[i])
    .map((i) => pointAt(cloth.positions, i));
  if (pins.length > 0) {
    const held = boxAround(pins.flat());
    let reach = 0;
    for (let i = 0; i < holders.length; i++) {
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

/** The fields of the `View` uniform that fit a stage into a picture of the given aspect ratio. */
export function viewOf({ box, floor }: Stage, aspect: number) {
  const centre = addScaled(box.low, subtract(box.high, box.low), 0.5);
  const radius = distance(box.low, box.high) / 2;
  const lookFrom = (direction: Vector, away: number) =>
    mat4.lookAt([...addScaled(centre, direction, away)], [...centre], UP);

  const atCentre = lookFrom(TO_EYE, 1);
  const slope = FILL * Math.tan(FIELD_OF_VIEW / 2);
  let away = 1.5 * radius;
  for (let corner = 0; corner < 8; corner++) {
    const point = [0, 1, 2].map((k) => (corner & (1 << k) ? box.high : box.low)[k]);
    const [x, y, z] = vec3.transformMat4(point, atCentre);
    away = Math.max(away, z + 1 + Math.max(Math.abs(x) / aspect, Math.abs(y)) / slope);
  }

  const lit = 1.5 * radius;
  return {
    toScreen: mat4.multiply(
      mat4.perspective(FIELD_OF_VIEW, aspect, away / 20, 20 * away),
      lookFrom(TO_EYE, away),
    ),
    toShadow: mat4.multiply(
      mat4.ortho(-lit, lit, -lit, lit, 0, 4 * lit),
      lookFrom(TO_LIGHT, 2 * lit),
    ),
    eye: addScaled(centre, TO_EYE, away),
    texel: (2 * lit) / SHADOW_TEXELS,
    toLight: TO_LIGHT,
    floorCentre: [centre[0], floor ?? 0, centre[2]],
    floorRadius: 1.35 * radius,
  };
}
