/** What poses a mesh: a tree of nodes with its clips, and the joints and morph targets of each vertex. */
import { mat4d } from 'wgpu-matrix';
import { apply, compose, type Matrix } from '../geometry/matrix.ts';
import { addScaled, pointAt, type Vector } from '../geometry/vector.ts';
import { runOf, type Clip, type Track } from './clips.ts';

/** The values that animation changes: `NODE_VALUES` for each node, and then the weights of the morph targets. */
export type Posture = Float64Array;

export const NODE_VALUES = 10;

export const tracksOf = (node: number) =>
  ({
    translation: { node, at: NODE_VALUES * node, size: 3, isRotation: false },
    rotation: { node, at: NODE_VALUES * node + 3, size: 4, isRotation: true },
    scale: { node, at: NODE_VALUES * node + 7, size: 3, isRotation: false },
  }) satisfies Record<string, Track>;

/** That of a whole file. All meshes from the file have the same. */
export interface Skeleton {
  /** A `matrix` may have shear, so it stands for the node's values until those change. */
  nodes: { name: string; parent?: number; matrix?: Matrix }[];
  /** The nodes, each after its parent. */
  order: number[];
  rest: Posture;
  clips: Clip[];
}

/** A list for each vertex. Its entries are from `starts[i]` up to `starts[i + 1]`. */
export interface Terms {
  starts: Uint32Array;
  numbers: Uint32Array;
  values: Float32Array;
}

export interface Rig {
  /** The address that its file has in a scene. */
  url?: string;
  skeleton: Skeleton;
  /** A node, and the map from the vertices to its frame. A mesh with no skin has its own node as its one joint. */
  joints: { node: number; bind: Matrix }[];
  /** From the file's coordinates to those of the mesh. */
  frame: Matrix;
  /** The vertices as the file stores them. */
  points: Float64Array;
  /** A joint and its weight. Those of a vertex add up to 1. */
  influences: Terms;
  /** The place of a morph target's weight in a posture, and its offset. */
  morphs: Terms;
}

export const entriesOf = ({ starts }: Terms, i: number): number[] =>
  Array.from({ length: starts[i + 1] - starts[i] }, (_, n) => starts[i] + n);

export const reframed = (rig: Rig, by: Matrix): Rig => ({
  ...rig,
  frame: mat4d.multiply(by, rig.frame),
});

/** The matrix of each node, with the roots in `frame`. */
export function worldsOf({ nodes, order, rest }: Skeleton, posture: Posture, frame: Matrix) {
  const worlds: Matrix[] = [];
  for (const n of order) {
    const { parent, matrix } = nodes[n];
    const tracks = Object.values(tracksOf(n));
    const values = tracks.map((track) => runOf(posture, track));
    const isKept =
      matrix && values.every((run, k) => run.every((x, m) => x === rest[tracks[k].at + m]));
    const local = isKept ? matrix : compose(values[0], values[1], values[2]);
    worlds[n] = mat4d.multiply(parent === undefined ? frame : worlds[parent], local);
  }
  return worlds;
}

export const jointsIn = ({ joints }: Pick<Rig, 'joints'>, worlds: readonly Matrix[]): Matrix[] =>
  joints.map(({ node, bind }) => mat4d.multiply(worlds[node], bind));

/** What the morph targets add to vertex `i`. */
export function morphOf({ morphs }: Rig, i: number, posture: Posture): Vector {
  return entriesOf(morphs, i).reduce<Vector>(
    (sum, n) => addScaled(sum, pointAt(morphs.values, n), posture[morphs.numbers[n]]),
    [0, 0, 0],
  );
}

/** Adds `share` of the matrix of vertex `i` to `sum`. */
export function addSkinning(
  sum: Matrix,
  { influences: { starts, numbers, values } }: Rig,
  i: number,
  joints: readonly Matrix[],
  share: number,
): void {
  for (let n = starts[i]; n < starts[i + 1]; n++) {
    for (let k = 0; k < 16; k++) sum[k] += share * values[n] * joints[numbers[n]][k];
  }
}

/** All vertices, on the CPU. Tests and experiments hold the skin on the GPU against these. */
export function posedSurface(rig: Rig, worlds: readonly Matrix[], posture: Posture): Float64Array {
  const [joints, posed] = [jointsIn(rig, worlds), new Float64Array(rig.points.length)];
  for (let i = 0; i < posed.length / 3; i++) {
    const matrix = new Float64Array(16);
    addSkinning(matrix, rig, i, joints, 1);
    posed.set(apply(matrix, addScaled(pointAt(rig.points, i), morphOf(rig, i, posture), 1)), 3 * i);
  }
  return posed;
}

/** A node is the root of a body if this share of the weights is under it, and under none of its children. */
const ROOT_SHARE = 0.85;

/** The node that takes the body as a whole through the scene, such as the hips. Separate things have none. */
export function rootOf({ skeleton: { nodes, order }, joints, influences, points }: Rig) {
  const weights = new Float64Array(nodes.length);
  influences.numbers.forEach((joint, n) => (weights[joints[joint].node] += influences.values[n]));
  for (const n of order.toReversed()) {
    if (weights[n] >= (ROOT_SHARE * points.length) / 3) return n;
    const { parent } = nodes[n];
    if (parent !== undefined) weights[parent] += weights[n];
  }
  return undefined;
}

/** Whether `node` is a descendant of `top`. */
export function isUnder({ nodes }: Skeleton, node: number, top: number): boolean {
  let { parent } = nodes[node];
  while (parent !== undefined && parent !== top) ({ parent } = nodes[parent]);
  return parent === top;
}
