/** Places the lights of `shaders/render/light.wgsl`, and their depth maps in the atlas. */
import { mat4 } from 'wgpu-matrix';
import { GOLDEN_ANGLE, LightLayout, SKY_LIGHTS, ViewLayout } from '../generated/shaders.ts';
import { addScaled, distance, subtract, type Vector } from '../geometry/vector.ts';
import { packStruct, StructArray } from '../gpu/struct.ts';
import type { Settings } from '../scene/scene.ts';
import type { Lens } from './camera.ts';
import type { Environment } from './environment.ts';
import type { SceneBounds } from './framing.ts';

/** Radians to the left of the camera, and the sine of the height. */
const KEY = { turn: 0.85, height: 0.62 };
/** The studio's irradiance over π. With its sky's, that is 1 on cloth that faces the camera. */
const KEY_LIGHT = [0.95, 0.95, 0.95];
/** The sine of the greatest height of a panorama's key light. Its depth map needs a way that is up. */
const HIGHEST = 0.999;
/** What casts shadows, and the floor that takes them, in radii of the bounds. */
const REACH = 1.3;

/** In units of the key light's map, which comes first. The sky's stand beside it, eight high. */
export const ATLAS_WIDTH = 1 + Math.ceil(SKY_LIGHTS / 8) / 8;
export const TILES = Array.from({ length: SKY_LIGHTS + 1 }, (_, n) =>
  n < SKY_LIGHTS ? [1 + (n >> 3) / 8, (n % 8) / 8, 1 / 8] : [0, 0, 1],
);

function towards(azimuth: number, y: number): Vector {
  const level = Math.sqrt(1 - y * y);
  return [level * Math.sin(azimuth), y, level * Math.cos(azimuth)];
}

const turned = ([x, y, z]: Vector, turns: number): Vector =>
  towards(Math.atan2(x, z) + 2 * Math.PI * turns, Math.min(Math.max(y, -HIGHEST), HIGHEST));

interface Light extends Pick<Settings, 'exposure' | 'shadowIntensity'> {
  environment?: Environment;
  pixels: readonly number[];
}

/** The two uniforms. The studio goes round with the camera, as if the scene were on a turntable. A panorama does so only under `auto-rotate`. */
export function lightingFor(
  { box, floor }: SceneBounds,
  { toScreen, eye, turntable = 0 }: Lens,
  { environment, exposure, shadowIntensity, pixels }: Light,
) {
  const centre = addScaled(box.low, subtract(box.high, box.low), 0.5);
  const radius = distance(box.low, box.high) / 2;
  const reach = REACH * radius;
  const azimuth = Math.atan2(-toScreen[8], toScreen[0]);
  const projection = mat4.ortho(-reach, reach, -reach, reach, 0, 4 * reach);
  const toKey = environment
    ? turned(environment.toKey, turntable)
    : towards(azimuth - KEY.turn, KEY.height);
  const lights = new StructArray(LightLayout, TILES.length);
  TILES.forEach(([x, y, size], n) => {
    const toLight =
      n < SKY_LIGHTS ? towards(GOLDEN_ANGLE * n, 1 - (1.15 * (n + 0.5)) / SKY_LIGHTS) : toKey;
    const from = [...addScaled(centre, toLight, 2 * reach)];
    const toMap = mat4.multiply(projection, mat4.lookAt(from, [...centre], [0, 1, 0]));
    const half = size / 2;
    const tile = [(x + half) / ATLAS_WIDTH, y + half, half / ATLAS_WIDTH, -half];
    lights.set(n, { toLight, toMap, tile });
  });
  const view = packStruct(ViewLayout, {
    ...{ toScreen, eye, radius, exposure, shadowIntensity, pixels },
    keyLight: environment?.keyLight ?? KEY_LIGHT,
    hasPanorama: Number(environment !== undefined),
    turn: turntable,
    floorCentre: [centre[0], floor ?? 0, centre[2]],
    floorRadius: reach,
    toFill: towards(azimuth + 1.9, 0),
  });
  return { view, lights: lights.bytes };
}
