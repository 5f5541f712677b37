/** Joins the parts that a choice takes into one mesh. */
import { mat4d } from 'wgpu-matrix';
import type { Material } from '../../mesh/material.ts';
import type { Mesh } from '../../mesh/surface.ts';
import type { AccessorOf } from './accessors.ts';
import { fault } from './container.ts';
import type { Look } from './materials.ts';
import type { Matrix } from './nodes.ts';
import { MODES, sizeOf, Tally, type Part } from './plan.ts';
import { attributeOf, placingOf, valuesOf } from './pose.ts';

/** Where in a primitive's list of vertices corner `k` of triangle `t` is. */
function placeOf(mode: number, t: number, k: number): number {
  if (mode === MODES.strip) return t + (t % 2 && k ? 3 - k : k);
  if (mode === MODES.fan) return k === 2 ? 0 : t + k + 1;
  return 3 * t + k;
}

function cornersOf(part: Part, triangles: number, accessorOf: AccessorOf): Uint32Array {
  const { indices, mode = MODES.triangles } = part.primitive;
  const vertices = accessorOf(part.attributes.POSITION).getCount();
  const accessor = indices === undefined ? undefined : accessorOf(indices);
  const list = accessor && valuesOf(accessor, 1, accessor.getCount(), `indices of ${part.label}`);
  return new Uint32Array(3 * triangles).map((_, corner) => {
    const place = placeOf(mode, Math.floor(corner / 3), corner % 3);
    const i = list ? list[place] : place;
    if (i >= 0 && i < vertices) return i;
    throw fault(
      `has an index out of range: ${part.label} refers to vertex ${i}, but has ${vertices}`,
    );
  });
}

/** Normals turn with the cofactors of a matrix, which a flattened node has too. */
function turnNormal(m: Matrix, normals: Float64Array, at: number, into: Float32Array): void {
  const sum = [0, 0, 0];
  for (let axis = 0; axis < 3; axis++) {
    const [a, b] = [4 * ((axis + 1) % 3), 4 * ((axis + 2) % 3)];
    for (let k = 0; k < 3; k++) {
      const [i, j] = [(k + 1) % 3, (k + 2) % 3];
      sum[k] += normals[at + axis] * (m[a + i] * m[b + j] - m[a + j] * m[b + i]);
    }
  }
  const length = Math.hypot(sum[0], sum[1], sum[2]);
  for (let k = 0; k < 3; k++) into[at + k] = sum[k] / length || 0;
}

const finite = (value: number) => (Number.isFinite(Math.fround(value)) ? value : 0);

export function assemble(
  parts: readonly Part[],
  accessorOf: AccessorOf,
  lookOf: (part: Part) => Look | undefined,
): Mesh {
  // Draco may have given other counts than the JSON did.
  const sizes = parts.map((part) => sizeOf(part, (n) => accessorOf(n).getCount()));
  const total = new Tally();
  for (const size of sizes) total.add(size);

  const uvName = (part: Part) => `TEXCOORD_${lookOf(part)?.texCoord ?? 0}`;
  const layer = (size: number, nameOf: (part: Part) => string) =>
    parts.some((part) => nameOf(part) in part.attributes)
      ? new Float32Array(3 * size * total.triangles)
      : undefined;
  const positions = new Float64Array(3 * total.vertices);
  const indices = new Uint32Array(3 * total.triangles);
  const uvs = layer(2, uvName);
  const colors = layer(3, () => 'COLOR_0')?.fill(1);
  const normals = layer(3, () => 'NORMAL');
  const materials = new Uint32Array(total.triangles);
  const numbers = new Map<Material | undefined, number>([[undefined, 0]]);

  const starts = new Map<Part, number>();
  let [vertex, corner] = [0, 0];
  parts.forEach((part, p) => {
    const { copies, vertices, triangles } = sizes[p];
    const start = starts.get(part.twin ?? part) ?? vertex;
    starts.set(part, start);
    vertex += copies * vertices;

    const material = lookOf(part)?.material;
    if (!numbers.has(material)) numbers.set(material, numbers.size);
    materials.fill(numbers.get(material) ?? 0, corner / 3, corner / 3 + copies * triangles);

    const corners = cornersOf(part, triangles, accessorOf);
    const points = attributeOf(part, 'POSITION', 3, accessorOf) ?? [];
    const ownUvs = attributeOf(part, uvName(part), 2, accessorOf);
    const ownColors = attributeOf(part, 'COLOR_0', 3, accessorOf);
    const ownNormals = attributeOf(part, 'NORMAL', 3, accessorOf);
    const turned = new Float32Array(ownNormals?.length ?? 0);
    const matrixOf = placingOf(part, copies, accessorOf);
    const count = points.length / 3;

    for (let copy = 0; copy < copies && count > 0; copy++) {
      const first = start + copy * count;
      for (let i = 0; i < count; i++) {
        const m = matrixOf(copy, i);
        const [x, y, z] = [points[3 * i], points[3 * i + 1], points[3 * i + 2]];
        for (let k = 0; k < 3; k++) {
          const value = m[k] * x + m[4 + k] * y + m[8 + k] * z + m[12 + k];
          if (!Number.isFinite(value)) {
            throw fault(`has a coordinate that is not a number, at vertex ${i} of ${part.label}`);
          }
          positions[3 * (first + i) + k] = value;
        }
        if (ownNormals) turnNormal(m, ownNormals, 3 * i, turned);
      }
      // A mirror turns triangles inside out, and the cofactors with them.
      const side = mat4d.determinant(matrixOf(copy, corners[0] ?? 0)) < 0 ? -1 : 1;
      for (let n = 0; n < corners.length; n++, corner++) {
        const i = corners[side < 0 && n % 3 ? n + 3 - 2 * (n % 3) : n];
        indices[corner] = first + i;
        if (uvs && ownUvs) {
          uvs[2 * corner] = finite(ownUvs[2 * i]);
          uvs[2 * corner + 1] = finite(1 - ownUvs[2 * i + 1]);
        }
        for (let k = 0; k < 3; k++) {
          if (colors && ownColors) colors[3 * corner + k] = finite(ownColors[3 * i + k]);
          if (normals && ownNormals) normals[3 * corner + k] = side * turned[3 * i + k];
        }
      }
    }
  });
  return {
    positions,
    indices,
    ...(uvs && { uvs }),
    ...(colors && { colors }),
    ...(normals && { normals }),
    ...(numbers.size > 1 && { materials, palette: [...numbers.keys()] }),
  };
}
