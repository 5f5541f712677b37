import { mat4, vec3 } from 'wgpu-matrix';
import type { Box } from '../geometry/surface.ts';
import { addScaled, distance, dot, pointAt, subtract, type Vector } from '../geometry/vector.ts';
import { DEFAULT_VIEWING, type Orbit, type Viewing } from '../scene/viewing.ts';
import type { SceneBounds } from './framing.ts';

const RADIANS = Math.PI / 180;
const AUTO_FIELD = 30;
const [AUTO_THETA, AUTO_PHI] = [20, 70];
/** The share of the picture that the scene's box may fill. */
const FILL = 0.92;
const ALL_AROUND = Array.from({ length: 12 }, (_, n) => 15 + 30 * n);

/** Where a picture is taken from. */
export interface Lens {
  toScreen: Float32Array;
  eye: Vector;
  /** The turns that `auto-rotate` has made. */
  turntable?: number;
}

/** What the page has asked for, and how far the user has moved from there. */
export interface Viewpoint extends Pick<Viewing, 'orbit' | 'target' | 'fieldOfView' | 'rotates'> {
  turntable: number;
  /** Degrees added to theta and phi, the logarithm of the zoom, and the target's move over the radius. */
  moved: readonly number[];
}

export const UNMOVED: readonly number[] = [0, 0, 0, 0, 0, 0];

/** Half the picture's height, over the distance. */
export const slopeOf = ({ fieldOfView }: Pick<Viewing, 'fieldOfView'>): number =>
  Math.tan(((fieldOfView === 'auto' ? AUTO_FIELD : fieldOfView) * RADIANS) / 2);

export const anglesOf = ([theta, phi]: Orbit): [theta: number, phi: number] => [
  theta === 'auto' ? AUTO_THETA : theta,
  phi === 'auto' ? AUTO_PHI : Math.min(Math.max(phi, 0), 180),
];

/** The picture's axes. They stay defined straight above and below the target. */
export function axesAt(theta: number, phi: number): Record<'right' | 'up' | 'back', Vector> {
  const [sinTheta, sinPhi] = [theta, phi].map((angle) => Math.sin(angle * RADIANS));
  const [cosTheta, cosPhi] = [theta, phi].map((angle) => Math.cos(angle * RADIANS));
  return {
    right: [cosTheta, 0, -sinTheta],
    up: [-cosPhi * sinTheta, sinPhi, -cosPhi * cosTheta],
    back: [sinPhi * sinTheta, cosPhi, sinPhi * cosTheta],
  };
}

/** The distance from which the box fits. A page that sets theta may animate it, so then it fits from all around, as it does under `auto-rotate`. */
function framingDistance({ low, high }: Box, aspect: number, viewpoint: Viewpoint): number {
  const { orbit, rotates } = viewpoint;
  const [theta, phi] = anglesOf(orbit);
  const size = subtract(high, low);
  let away = 0.75 * distance(low, high);
  for (const angle of orbit[0] === 'auto' && !rotates ? [theta] : ALL_AROUND) {
    const { right, up, back } = axesAt(angle, phi);
    for (let corner = 0; corner < 8; corner++) {
      const point = pointAt(
        size.map((side, k) => (corner & (1 << k) ? side : -side) / 2),
        0,
      );
      const across = Math.max(Math.abs(dot(point, right)) / aspect, Math.abs(dot(point, up)));
      away = Math.max(away, dot(point, back) + across / (FILL * slopeOf(viewpoint)));
    }
  }
  return away;
}

/** By default it fits the bounds into a picture of the given aspect ratio. */
export function lensFor(
  { box }: SceneBounds,
  aspect: number,
  viewpoint: Viewpoint = { ...DEFAULT_VIEWING, moved: UNMOVED, turntable: 0 },
): Lens {
  const { orbit, target, moved, turntable } = viewpoint;
  const [turn, tilt, zoom, ...pan] = moved;
  const [theta, phi] = anglesOf(orbit);
  const { up, back } = axesAt(theta + turn + 360 * turntable, phi + tilt);
  const framing = framingDistance(box, aspect, viewpoint);
  const [, , asked] = orbit;
  const radius =
    asked === 'auto' ? framing : 'share' in asked ? asked.share * framing : asked.metres;
  const middle = addScaled(box.low, subtract(box.high, box.low), 0.5);
  const centre = target.map((value, k) => (value === 'auto' ? middle[k] : value) + radius * pan[k]);
  const away = radius * Math.exp(zoom);
  const eye = addScaled(pointAt(centre, 0), back, away);
  const far = 20 * Math.max(framing, distance(eye, middle));
  const projection = mat4.perspective(2 * Math.atan(slopeOf(viewpoint)), aspect, away / 20, far);
  return {
    toScreen: mat4.multiply(projection, mat4.lookAt([...eye], centre, [...up])),
    eye,
    turntable,
  };
}

/** A point's place in the picture, and its depth there. */
export const project = ({ toScreen }: Lens, point: Vector): Vector =>
  pointAt(vec3.transformMat4([...point], toScreen), 0);

export const unproject = ({ toScreen }: Lens, place: Vector): Vector =>
  pointAt(vec3.transformMat4([...place], mat4.inverse(toScreen)), 0);
