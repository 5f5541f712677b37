import { mat4 } from 'wgpu-matrix';
import { SHADOW_TEXELS } from '../generated/shaders.ts';
import { addScaled, distance, normalize, subtract } from '../mesh/vector.ts';
import type { Stage } from './framing.ts';

const TO_LIGHT = normalize([-0.45, 1, 0.6]);

/** The fields of the `View` uniform that place the light, its shadow map and the floor. */
export function lightingFor({ box, floor }: Stage) {
  const centre = addScaled(box.low, subtract(box.high, box.low), 0.5);
  const radius = distance(box.low, box.high) / 2;
  const lit = 1.5 * radius;
  return {
    toShadow: mat4.multiply(
      mat4.ortho(-lit, lit, -lit, lit, 0, 4 * lit),
      mat4.lookAt([...addScaled(centre, TO_LIGHT, 2 * lit)], [...centre], [0, 1, 0]),
    ),
    texel: (2 * lit) / SHADOW_TEXELS,
    toLight: TO_LIGHT,
    floorCentre: [centre[0], floor ?? 0, centre[2]],
    floorRadius: 1.35 * radius,
  };
}
