import { ClothError } from '../scene/errors.ts';
import type { Mesh } from './mesh.ts';

/** `auto` puts this many edges along the side of a square sheet, and as many vertices in any. */
const AUTO_EDGES = 40;
/** Far more than a device holds. It stops a typing slip before the allocation. */
export const MAX_VERTICES = 2_000_000;

/**
 * A rectangle in the XY plane, centred on the origin and facing +Z. Every other row is shifted by
 * half an edge: equilateral triangles need no guards at rest, and a square grid needs dozens.
 */
export function makeSheet(
  [width, height]: readonly [number, number],
  edgeLength: number | 'auto',
): Mesh {
  const edge = edgeLength === 'auto' ? Math.sqrt(width * height) / AUTO_EDGES : edgeLength;
  const columns = Math.max(1, Math.round(width / edge));
  const rows = Math.max(1, Math.round(height / (edge * Math.sqrt(0.75))));
  const vertexCount = (columns + 1) * (rows + 1) + Math.ceil(rows / 2);
  if (vertexCount > MAX_VERTICES) {
    throw new ClothError(
      'too-large',
      `A ${width} m × ${height} m sheet with ${edge} m edges would have ${vertexCount} vertices. ` +
        'Use a longer edge-length.',
    );
  }

  const positions: number[] = [];
  const indices: number[] = [];
  let above = 0;
  for (let row = 0; row <= rows; row++) {
    const start = positions.length / 3;
    const shifted = row % 2;
    for (let n = 0; n <= columns + shifted; n++) {
      const across = Math.min(Math.max(n - shifted / 2, 0), columns) / columns;
      positions.push(width * (across - 0.5), height * (0.5 - row / rows), 0);
    }
    for (let n = 0; row > 0 && n <= columns; n++) {
      if (shifted) {
        indices.push(above + n, start + n, start + n + 1);
        if (n < columns) indices.push(above + n, start + n + 1, above + n + 1);
      } else {
        indices.push(above + n, start + n, above + n + 1);
        if (n < columns) indices.push(above + n + 1, start + n, start + n + 1);
      }
    }
    above = start;
  }
  const uvs = Float32Array.from({ length: 2 * indices.length }, (_, n) => {
    return positions[3 * indices[n >> 1] + (n % 2)] / (n % 2 ? height : width) + 0.5;
  });
  return { positions: Float64Array.from(positions), indices: Uint32Array.from(indices), uvs };
}
