/** A draped piece as the writers take it: with normals, and with the look that the page shows. */
import { cornersOf } from '../geometry/surface.ts';
import { addScaled, areaNormal, dot, length, normalize, type Vector } from '../geometry/vector.ts';
import { defaultColorOf, PLAIN, type Material, type Picture } from '../mesh/material.ts';
import type { Mesh } from '../mesh/mesh.ts';

/** The page's `color` and `texture`. */
export interface Overrides {
  color?: Vector;
  picture?: Picture;
}

export interface ExportMesh extends Pick<Mesh, 'positions' | 'indices' | 'uvs' | 'colors'> {
  name: string;
  /** For each corner. */
  normals: Float32Array;
  /** The corners of the triangles of each material. */
  parts: { material: Material; corners: number[] }[];
}

const NONE: Vector = [0, 0, 0];

/** Smooth among the triangles of one smoothing number. One that faces away keeps its own. */
function normalsOf(mesh: Mesh): Float32Array {
  const { indices, smoothing } = mesh;
  const keyOf = (corner: number) =>
    indices[corner] + (mesh.positions.length / 3) * (smoothing?.[Math.floor(corner / 3)] ?? 0);
  const facetOf = (corner: number) => areaNormal(...cornersOf(mesh, Math.floor(corner / 3)));
  const sums = new Map<number, Vector>();
  indices.forEach((_, corner) => {
    sums.set(keyOf(corner), addScaled(sums.get(keyOf(corner)) ?? NONE, facetOf(corner), 1));
  });
  const normals = new Float32Array(3 * indices.length);
  indices.forEach((_, corner) => {
    const sum = sums.get(keyOf(corner)) ?? NONE;
    const facet = facetOf(corner);
    const normal = dot(sum, facet) > 0 ? sum : facet;
    normals.set(length(normal) > 0 ? normalize(normal) : [0, 1, 0], 3 * corner);
  });
  return normals;
}

export function exportMeshOf(mesh: Mesh, piece: number, { color, picture }: Overrides): ExportMesh {
  const name = `piece-${piece + 1}`;
  const corners = new Map<Material | undefined, number[]>();
  mesh.indices.forEach((_, corner) => {
    const own = mesh.palette?.[mesh.materials?.[Math.floor(corner / 3)] ?? 0];
    if (!corners.has(own)) corners.set(own, []);
    corners.get(own)?.push(corner);
  });
  const withOverrides = (own?: Material): Material => {
    const material = own ?? PLAIN;
    const isPainted = picture ?? (!own && mesh.colors);
    const { maps } = material;
    return {
      ...material,
      name: material.name || name,
      color: color ?? (isPainted ? PLAIN.color : (own?.color ?? defaultColorOf(piece))),
      maps: picture
        ? { ...maps, color: { wrap: ['repeat', 'repeat'], ...maps.color, picture } }
        : maps,
    };
  };
  const parts = [...corners].map(([own, corners]) => ({ material: withOverrides(own), corners }));
  const isMapped = parts.some(({ material }) => Object.keys(material.maps).length > 0);
  const uvs = mesh.uvs ?? (isMapped ? new Float32Array(2 * mesh.indices.length) : undefined);
  const { positions, indices, colors } = mesh;
  return { name, positions, indices, uvs, colors, normals: normalsOf(mesh), parts };
}

/** The values that a layer with `size` for each corner has at one corner. */
export const valuesAt = (layer: Float32Array | undefined, size: number, corner: number) => [
  ...(layer?.subarray(size * corner, size * (corner + 1)) ?? []),
];

/** Numbers keys from 0 as they first appear. */
export class Numbering {
  readonly numbers = new Map<string, number>();

  of(key: string): number {
    const number = this.numbers.get(key) ?? this.numbers.size;
    this.numbers.set(key, number);
    return number;
  }
}
