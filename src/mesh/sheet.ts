import { ClothError } from '../scene/errors.ts';
import type { Mesh } from './mesh.ts';

/** `auto` puts this many edges along the side of a square sheet, and as many vertices in any. */
const AUTO_EDGES = 40;
/** Far more than any device holds. */
const MAX_VERTICES = 2_000_000;

/** Refuses an edge length before the mesh that it asks for is made. `what` is the cloth. */
export function checkVertices(
  what: string,
  edge: number,
  count: number,
  most = MAX_VERTICES,
): void {
  if (count <= most) return;
  throw new ClothError(
    'too-large',
    `${what} with ${edge} m edges would have ${count} vertices, and the limit here is ${most}. ` +
      'Use a longer edge-length.',
  );
}

/**
 * A rectangle in the XY plane, centred on the origin and facing +Z. Every other row is shifted by
 * half an edge: equilateral triangles need no guards at rest, and a square grid needs dozens.
 */
export function makeSheet(
  [width, height]: readonly [number, number],
  edgeLength: number | 'auto',
  mostVertices?: number,
): Mesh {
  const edge = edgeLength === 'auto' ? Math.sqrt(width * height) / AUTO_EDGES : edgeLength;
  const columns = Math.max(1, Math.round(width / edge));
  const rows = Math.max(1, Math.round(height / (edge * Math.sqrt(0.75))));
  const vertexCount = (columns + 1) * (rows + 1) + Math.ceil(rows / 2);
  checkVertices(`A ${width} m × ${height} m sheet`, edge, vertexCount, mostVertices);

  const positions = new Float64Array(3 * vertexCount);
  const indices = new Uint32Array(3 * rows * (2 * columns + 1));
  let [above, start, corners] = [0, 0, 0];
  const addTriangle = (a: number, b: number, c: number) => {
    indices[corners++] = a;
    indices[corners++] = b;
    indices[corners++] = c;
  };
  for (let row = 0; row <= rows; row++) {
    const shifted = row % 2;
    for (let n = 0; n <= columns + shifted; n++) {
      const across = Math.min(Math.max(n - shifted / 2, 0), columns) / columns;
      positions[3 * (start + n)] = width * (across - 0.5);
      positions[3 * (start + n) + 1] = height * (0.5 - row / rows);
    }
    for (let n = 0; row > 0 && n <= columns; n++) {
      if (shifted) {
        addTriangle(above + n, start + n, start + n + 1);
        if (n < columns) addTriangle(above + n, start + n + 1, above + n + 1);
      } else {
        addTriangle(above + n, start + n, above + n + 1);
        if (n < columns) addTriangle(above + n + 1, start + n, start + n + 1);
      }
    }
    above = start;
    start += columns + shifted + 1;
  }
  const uvs = new Float32Array(2 * indices.length);
  for (let c = 0; c < indices.length; c++) {
    uvs[2 * c] = positions[3 * indices[c]] / width + 0.5;
    uvs[2 * c + 1] = positions[3 * indices[c] + 1] / height + 0.5;
  }
  return { positions, indices, uvs };
}
