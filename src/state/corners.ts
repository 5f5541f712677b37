/** Packs a mesh into the `Corner`s of `shaders/state/corner.wgsl`. */
import { CornerLayout } from '../generated/shaders.ts';
import { pointAt, type Vector } from '../geometry/vector.ts';
import { inTurn, type Work } from '../geometry/work.ts';
import { StructArray } from '../gpu/struct.ts';
import { packColor } from '../mesh/attributes.ts';
import type { Mesh } from '../mesh/mesh.ts';

export interface PackedCorners {
  corners: StructArray<typeof CornerLayout>;
  /** The mesh's vertex at each of those. */
  vertices: number[];
  /** For each corner of each triangle, its place among them. */
  indices: Uint32Array<ArrayBuffer>;
}

const SNORM = 32767;

const packNormal = (normal: Vector) =>
  new Uint32Array(Int16Array.from([...normal, 0], (x) => Math.round(SNORM * x)).buffer);

export const unpackNormal = (...words: number[]): Vector =>
  pointAt(
    Float32Array.from(new Int16Array(Uint32Array.from(words).buffer), (x) => x / SNORM),
    0,
  );

export const colorAt = ({ colors }: Pick<Mesh, 'colors'>, corner: number): number =>
  packColor(colors ? pointAt(colors, corner) : [1, 1, 1]);

/** Corners that agree in everything become one. */
export function* packCorners(mesh: Mesh & { normals: Float32Array }): Work<PackedCorners> {
  const { positions, normals, uvs, flat, colors } = mesh;
  const layers = [normals, uvs, flat, colors].filter((layer) => layer !== undefined);
  const agree = (a: number, b: number) =>
    layers.every((layer) => {
      const size = layer.length / mesh.indices.length;
      for (let k = 0; k < size; k++) if (layer[size * a + k] !== layer[size * b + k]) return false;
      return true;
    });
  const firsts: number[] = [];
  const atVertex = Array.from({ length: positions.length / 3 }, (): number[] => []);
  const indices = new Uint32Array(mesh.indices.length);
  yield* inTurn(mesh.indices, (i, corner) => {
    const known = atVertex[i].find((n) => agree(firsts[n], corner));
    if (known === undefined) atVertex[i].push(firsts.push(corner) - 1);
    indices[corner] = known ?? firsts.length - 1;
  });
  const corners = new StructArray(CornerLayout, firsts.length);
  yield* inTurn(firsts, (corner, n) => {
    const [uv, onCloth] = [uvs, flat].map((layer) => layer?.subarray(2 * corner, 2 * corner + 2));
    const position = pointAt(positions, mesh.indices[corner]);
    const normal = packNormal(pointAt(normals, corner));
    corners.set(n, { position, normal, uv, flat: onCloth, color: colorAt(mesh, corner) });
  });
  return { corners, vertices: firsts.map((corner) => mesh.indices[corner]), indices };
}
