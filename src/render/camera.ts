import { mat4, vec3 } from 'wgpu-matrix';
import { addScaled, distance, normalize, subtract } from '../mesh/vector.ts';
import type { Vector } from '../scene/scene.ts';
import type { Stage } from './framing.ts';

const FIELD_OF_VIEW = (30 * Math.PI) / 180;
const TO_EYE = normalize([0.35, 0.38, 1]);
const UP = [0, 1, 0];
/** The share of the picture that the scene's box may fill. */
const FILL = 0.92;

/** Where a picture is taken from. */
export interface Lens {
  toScreen: Float32Array;
  eye: Vector;
}

/** Fits a stage into a picture of the given aspect ratio. */
export function lensFor({ box }: Stage, aspect: number): Lens {
  const centre = addScaled(box.low, subtract(box.high, box.low), 0.5);
  const lookFrom = (away: number) =>
    mat4.lookAt([...addScaled(centre, TO_EYE, away)], [...centre], UP);

  const atCentre = lookFrom(1);
  const slope = FILL * Math.tan(FIELD_OF_VIEW / 2);
  let away = 0.75 * distance(box.low, box.high);
  for (let corner = 0; corner < 8; corner++) {
    const point = [0, 1, 2].map((k) => (corner & (1 << k) ? box.high : box.low)[k]);
    const [x, y, z] = vec3.transformMat4(point, atCentre);
    away = Math.max(away, z + 1 + Math.max(Math.abs(x) / aspect, Math.abs(y)) / slope);
  }
  const projection = mat4.perspective(FIELD_OF_VIEW, aspect, away / 20, 20 * away);
  return {
    toScreen: mat4.multiply(projection, lookFrom(away)),
    eye: addScaled(centre, TO_EYE, away),
  };
}
