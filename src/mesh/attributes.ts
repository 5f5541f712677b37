/** What the triangles carry for drawing and export. Corners have their own, so a seam needs no second vertex. */
import type { Vector } from '../geometry/vector.ts';

export interface SurfaceAttributes {
  /** u and v for each corner of each triangle. v points up the picture. */
  uvs: Float32Array;
  /** The same in metres of cloth, across the grain and along it. Only what is drawn has these. */
  flat?: Float32Array;
  /** Linear red, green and blue for each corner, which multiply the material's. */
  colors?: Float32Array;
  /** For each triangle, its place in the palette. */
  materials: Uint32Array;
  /** For each triangle. Shading is sharp between those of different numbers. */
  smoothing: Uint32Array;
}

/** A new triangle's corners, each as a point of an old triangle. The first decides the material. */
export type Origin = (corner: number) => { triangle: number; weights: Vector };

export const CORNER_WEIGHTS: readonly Vector[] = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];

/** The attributes of `count` triangles that are cut from, or laid over, those of `from`. */
export function transferAttributes(
  from: Partial<SurfaceAttributes>,
  count: number,
  originOf: Origin,
): SurfaceAttributes {
  const attributes: SurfaceAttributes = {
    uvs: new Float32Array(6 * count),
    ...(from.flat && { flat: new Float32Array(6 * count) }),
    ...(from.colors && { colors: new Float32Array(9 * count) }),
    materials: new Uint32Array(count),
    smoothing: new Uint32Array(count),
  };
  const layers = [
    [from.uvs, attributes.uvs, 2] as const,
    [from.flat, attributes.flat, 2] as const,
    [from.colors, attributes.colors, 3] as const,
  ];
  for (let corner = 0; corner < 3 * count; corner++) {
    const { triangle, weights } = originOf(corner);
    for (const [old, values, size] of layers) {
      for (let k = 0; old && values && k < size; k++) {
        const at = 3 * size * triangle + k;
        values[size * corner + k] =
          weights[0] * old[at] + weights[1] * old[at + size] + weights[2] * old[at + 2 * size];
      }
    }
    if (corner % 3 > 0) continue;
    attributes.materials[corner / 3] = from.materials?.[triangle] ?? 0;
    attributes.smoothing[corner / 3] = from.smoothing?.[triangle] ?? 0;
  }
  return attributes;
}

/** The attributes of triangles whose corners are the given `corners` of `from`. */
export const pickAttributes = (
  from: Partial<SurfaceAttributes>,
  corners: ArrayLike<number>,
): SurfaceAttributes =>
  transferAttributes(from, corners.length / 3, (n) => ({
    triangle: Math.floor(corners[n] / 3),
    weights: CORNER_WEIGHTS[corners[n] % 3],
  }));

/** Four bytes, as WGSL's `unpack4x8unorm` reads them. Square roots keep dark colours apart. */
export const packColor = (color: ArrayLike<number>): number =>
  [0, 1, 2].reduce(
    (word, k) =>
      word | (Math.round(255 * Math.sqrt(Math.min(Math.max(color[k], 0), 1))) << (8 * k)),
    0,
  );
