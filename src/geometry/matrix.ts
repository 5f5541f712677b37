/** Affine maps in double precision, by columns, as glTF has them. */
import { mat4d, quatd, vec3d } from 'wgpu-matrix';
import type { Pose, Quaternion } from './pose.ts';
import { pointAt, type Vector } from './vector.ts';

export type Matrix = Float64Array;

/** The rotation is taken as it is, so it has to be of unit length. */
export function compose(
  translation: ArrayLike<number> = [0, 0, 0],
  rotation: ArrayLike<number> = [0, 0, 0, 1],
  scale: ArrayLike<number> = [1, 1, 1],
): Matrix {
  const turn = mat4d.fromQuat(Array.from(rotation));
  return mat4d.setTranslation(mat4d.scale(turn, Array.from(scale)), Array.from(translation));
}

export const unit = (rotation: ArrayLike<number> = [0, 0, 0, 1]): Quaternion =>
  quatd.normalize(Array.from(rotation));

/** The inverse of `compose`, but for any shear. A mirror goes into the first factor of the scale. */
export function decompose(matrix: Matrix): Pose & { scale: Vector } {
  const lengths = [0, 4, 8].map((at) => Math.hypot(...matrix.subarray(at, at + 3)));
  if (mat4d.determinant(matrix) < 0) lengths[0] *= -1;
  const turn = mat4d.scale(
    matrix,
    lengths.map((length) => 1 / (length || 1)),
  );
  return {
    position: pointAt(matrix.subarray(12), 0),
    rotation: quatd.normalize(quatd.fromMat(turn)),
    scale: pointAt(lengths, 0),
  };
}

export const matrixOf = ({ position, rotation }: Pose): Matrix => compose(position, rotation);

export const apply = (matrix: Matrix, point: Vector): Vector =>
  pointAt(vec3d.transformMat4([...point], matrix), 0);
