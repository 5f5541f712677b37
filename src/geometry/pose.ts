/** Rigid motion in double precision, as in `shaders/geometry/pose.wgsl`. */
import { quatd, vec3d } from 'wgpu-matrix';
import { addScaled, distance, pointAt, subtract, type Vector } from './vector.ts';

export type Quaternion = Float64Array;

export interface Pose {
  rotation: Quaternion;
  position: Vector;
}

/** Degrees about the fixed X, then Y, then Z axis. */
export function quaternionOf(degrees: Vector): Quaternion {
  const [x, y, z] = degrees.map((angle) => (angle * Math.PI) / 180);
  return quatd.fromEuler(x, y, z, 'zyx');
}

export const rotate = (rotation: Quaternion, point: Vector): Vector =>
  pointAt(vec3d.transformQuat([...point], rotation), 0);

export const place = ({ rotation, position }: Pose, local: Vector): Vector =>
  addScaled(rotate(rotation, local), position, 1);

export const toLocal = ({ rotation, position }: Pose, point: Vector): Vector =>
  rotate(quatd.conjugate(rotation), subtract(point, position));

/** The turn that leads from `a` to `b`. */
export const rotationBetween = (a: Quaternion, b: Quaternion): Quaternion =>
  quatd.multiply(b, quatd.conjugate(a));

/** That `share` of the way from `a` to `b`, at an even speed. All of it is exactly `b`. */
export function poseBetween(a: Pose, b: Pose, share: number): Pose {
  if (share === 1 || travelBetween(a, b, 1) === 0) return b;
  return {
    rotation: quatd.slerp(a.rotation, b.rotation, share),
    position: addScaled(a.position, subtract(b.position, a.position), share),
  };
}

/** The most that a point within `size` of the pivot moves between two poses. */
export function travelBetween(a: Pose, b: Pose, size: number): number {
  const [x, y, z] = rotationBetween(a.rotation, b.rotation);
  return distance(a.position, b.position) + 2 * size * Math.hypot(x, y, z);
}

export function mapPoints(triples: ArrayLike<number>, map: (p: Vector) => Vector): Float64Array {
  const mapped = new Float64Array(triples.length);
  for (let i = 0; i < triples.length / 3; i++) mapped.set(map(pointAt(triples, i)), 3 * i);
  return mapped;
}
