/** A part's vertices where the file shows them at rest: morphed, and then skinned or placed. */
import { mat4d } from 'wgpu-matrix';
import { compose, unit, type Matrix } from '../../geometry/matrix.ts';
import { addScaled, cross, length, pointAt, scaled, type Vector } from '../../geometry/vector.ts';
import type { AccessorOf } from './accessors.ts';
import { fault } from './container.ts';
import type { Part } from './plan.ts';

/** `size` numbers for each of `count` elements. Normalized integers become fractions. */
export function valuesOf(
  accessor: ReturnType<AccessorOf>,
  size: number,
  count: number,
  what: string,
) {
  if (accessor.getCount() < count || accessor.getElementSize() < size) {
    throw fault(`has too few values for the ${what}`);
  }
  const values = new Float64Array(size * count);
  const element: number[] = [];
  for (let i = 0; i < count; i++) {
    accessor.getElement(i, element);
    for (let k = 0; k < size; k++) values[size * i + k] = element[k];
  }
  return values;
}

/** One attribute of each vertex, with the default weights of the morph targets. */
export function attributeOf(part: Part, name: string, size: number, accessorOf: AccessorOf) {
  if (part.attributes[name] === undefined) return undefined;
  const count = accessorOf(part.attributes.POSITION).getCount();
  const read = (n: number) => valuesOf(accessorOf(n), size, count, `${name} of ${part.label}`);
  const values = read(part.attributes[name]);
  for (const { weight, attributes } of part.morphs) {
    if (attributes[name] === undefined) continue;
    read(attributes[name]).forEach((offset, n) => (values[n] += weight * offset));
  }
  return values;
}

/** The matrix of each vertex of each copy. It is only good until the next call. */
type MatrixOf = (copy: number, vertex: number) => Matrix;

type Skin = NonNullable<Part['skin']>;

export function bindsOf(part: Part, skin: Skin, accessorOf: AccessorOf): Matrix[] {
  const { joints, inverseBindMatrices: n } = skin;
  const what = `inverse bind matrices of ${part.label}`;
  const binds = n === undefined ? undefined : valuesOf(accessorOf(n), 16, joints.length, what);
  return joints.map((_, j) => binds?.slice(16 * j, 16 * j + 16) ?? mat4d.identity());
}

/** For a vertex, its joints with their weights, which are made to add up to 1. It may have none. */
export function influencesOf(part: Part, { joints }: Skin, accessorOf: AccessorOf) {
  const sets: [joints: Float64Array, weights: Float64Array][] = [];
  for (let set = 0; ; set++) {
    const numbers = attributeOf(part, `JOINTS_${set}`, 4, accessorOf);
    const weights = attributeOf(part, `WEIGHTS_${set}`, 4, accessorOf);
    if (!numbers || !weights) break;
    sets.push([numbers, weights]);
  }
  return (vertex: number): [joint: number, weight: number][] => {
    const found: [number, number][] = [];
    let total = 0;
    for (const [numbers, weights] of sets) {
      for (let at = 4 * vertex; at < 4 * vertex + 4; at++) {
        if (weights[at] === 0) continue;
        if (!joints[numbers[at]])
          throw fault(`refers to joint ${numbers[at]}, but its skin has ${joints.length}`);
        found.push([numbers[at], weights[at]]);
        total += weights[at];
      }
    }
    return total === 0 ? [] : found.map(([joint, weight]) => [joint, weight / total]);
  };
}

function skinning(part: Part, skin: Skin, accessorOf: AccessorOf): MatrixOf {
  const matrices = bindsOf(part, skin, accessorOf).map((bind, j) =>
    mat4d.multiply(skin.joints[j], bind),
  );
  const influences = influencesOf(part, skin, accessorOf);
  const blend = new Float64Array(16);
  return (_, vertex) => {
    const own = influences(vertex);
    blend.fill(0);
    for (const [joint, weight] of own) {
      for (let k = 0; k < 16; k++) blend[k] += weight * matrices[joint][k];
    }
    return own.length > 0 ? blend : part.world;
  };
}

/** For a copy, its matrix in the frame of its node. */
export function instancesOf(part: Part, copies: number, accessorOf: AccessorOf) {
  const [translation, rotation, scale] = ['TRANSLATION', 'ROTATION', 'SCALE'].map((name) => {
    const n = part.instances?.[name];
    if (n === undefined) return undefined;
    const size = name === 'ROTATION' ? 4 : 3;
    const values = valuesOf(accessorOf(n), size, copies, `instances of ${part.label}`);
    return (copy: number) => values.subarray(size * copy, size * (copy + 1));
  });
  return (copy: number) => compose(translation?.(copy), unit(rotation?.(copy)), scale?.(copy));
}

function instancing(part: Part, copies: number, accessorOf: AccessorOf): MatrixOf {
  const instanceOf = instancesOf(part, copies, accessorOf);
  let [current, matrix] = [-1, part.world];
  return (copy) => {
    if (copy === current) return matrix;
    current = copy;
    return (matrix = mat4d.multiply(part.world, instanceOf(copy)));
  };
}

/** The cofactors of a matrix turn a normal, and a mirror's turn it inside out. */
function turnNormal(m: Matrix, normal: Vector, isMirror: boolean): Vector {
  const axes = [0, 4, 8].map((at): Vector => [m[at], m[at + 1], m[at + 2]]);
  let turned: Vector = [0, 0, 0];
  for (let k = 0; k < 3; k++) {
    turned = addScaled(turned, cross(axes[(k + 1) % 3], axes[(k + 2) % 3]), normal[k]);
  }
  const factor = (isMirror ? -1 : 1) / length(turned);
  return Number.isFinite(factor) && factor !== 0 ? scaled(turned, factor) : [0, 0, 0];
}

/** Fills `positions` with the vertices of each copy, and gives their normals. */
export function pose(part: Part, copies: number, accessorOf: AccessorOf, positions: Float64Array) {
  // The joints alone place a skinned mesh. Its node's transform does not count.
  const matrixOf = part.skin
    ? skinning(part, part.skin, accessorOf)
    : instancing(part, copies, accessorOf);
  const points = attributeOf(part, 'POSITION', 3, accessorOf) ?? [];
  const own = attributeOf(part, 'NORMAL', 3, accessorOf);
  const normals = own && new Float32Array(positions.length);
  const mirrored = new Uint8Array(copies);
  for (let at = 0; at < positions.length; at += 3) {
    const copy = Math.floor(at / points.length);
    const i = (at % points.length) / 3;
    const m = matrixOf(copy, i);
    if (i === 0) mirrored[copy] = Number(mat4d.determinant(m) < 0);
    const [x, y, z] = pointAt(points, i);
    for (let k = 0; k < 3; k++) {
      positions[at + k] = m[k] * x + m[4 + k] * y + m[8 + k] * z + m[12 + k];
      if (Number.isFinite(positions[at + k])) continue;
      throw fault(`has a coordinate that is not a number, at vertex ${i} of ${part.label}`);
    }
    if (own) normals?.set(turnNormal(m, pointAt(own, i), mirrored[copy] > 0), at);
  }
  return { normals, mirrored };
}
