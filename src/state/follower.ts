/** Takes points that were placed on a body at rest along with its skin, or with one of its joints. */
import { mat4d } from 'wgpu-matrix';
import { Feet, type Foot } from '../geometry/feet.ts';
import { apply, matrixOf, type Matrix } from '../geometry/matrix.ts';
import { toLocal } from '../geometry/pose.ts';
import { addScaled, pointAt, subtract, type Vector } from '../geometry/vector.ts';
import type { Cloth } from '../mesh/cloth.ts';
import { addSkinning, jointsIn, morphOf, type Posture, type Rig } from '../mesh/rig.ts';
import { ownPositions } from '../mesh/selection.ts';
import type { Body } from './body.ts';

/** For one time step: where the point goes that vertex `n` of a pin has at rest. */
export type Follower = () => (n: number, point: Vector) => Vector;

function followRigidly(matrixNow: () => Matrix, atHome: Matrix): Follower {
  const fromHome = mat4d.inverse(atHome);
  return () => {
    const move = mat4d.multiply(matrixNow(), fromHome);
    return (_, point) => apply(move, point);
  };
}

/** Each point gets the joints and morph targets that the `rig` has at its foot. */
function followSkin(body: Body, rig: Rig, feet: readonly Foot[]): Follower {
  const matrixAt = ({ corners, weights }: Foot, joints: readonly Matrix[]) => {
    const sum = new Float64Array(16);
    corners.forEach((i, k) => addSkinning(sum, rig, i, joints, weights[k]));
    return sum;
  };
  const morphAt = ({ corners, weights }: Foot, posture: Posture) =>
    corners.reduce<Vector>(
      (sum, i, k) => addScaled(sum, morphOf(rig, i, posture), weights[k]),
      [0, 0, 0],
    );
  const atHome = jointsIn(rig, body.worldsAt(body.stance.home));
  const unposed = feet.map((foot) => mat4d.inverse(matrixAt(foot, atHome)));
  const morphed = feet.map((foot) => morphAt(foot, rig.skeleton.rest));
  const hasMorphs = rig.morphs.numbers.length > 0;
  return () => {
    const joints = jointsIn(rig, body.worlds);
    return (n, point) => {
      const stored = apply(unposed[n], point);
      const morph = hasMorphs && subtract(morphAt(feet[n], body.posture), morphed[n]);
      return apply(matrixAt(feet[n], joints), morph ? addScaled(stored, morph, 1) : stored);
    };
  };
}

/** For some `vertices` of one `piece`. A garment that is in the body's own file has its own weights. */
export function followerOf(
  cloth: Cloth,
  { piece, vertices }: { piece: number; vertices: readonly number[] },
  body: Body,
  joint?: number,
): Follower {
  const { shape, stance } = body;
  if (!shape.rig)
    return followRigidly(() => matrixOf(body.stance.placement), matrixOf(stance.home));
  if (joint !== undefined) {
    return followRigidly(() => body.worlds[joint], body.worldsAt(stance.home)[joint]);
  }
  const { source, vertices: range } = cloth.pieces[piece];
  const { file } = source;
  if (file?.rig && file.rig.url === shape.rig.url) {
    const [feet, own] = [new Feet(file), ownPositions(source, range.end - range.start)];
    return followSkin(
      body,
      file.rig,
      vertices.map((i) => feet.of(pointAt(own, i - range.start))),
    );
  }
  const feet = new Feet(shape.surface, shape.tree);
  const footOf = (i: number) => feet.of(toLocal(stance.home, pointAt(cloth.positions, i)));
  return followSkin(body, shape.rig, vertices.map(footOf));
}
