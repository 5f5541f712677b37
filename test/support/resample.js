import { selectors } from '../../src/scene/selectors.ts';
import { cornersOf, triangleArea } from '../../src/geometry/surface.ts';
import { resamplePieces } from '../../src/prepare/resample/pieces.ts';
import { IDENTITY } from '../../src/scene/scene.ts';
import { pointsOf } from './meshes.js';

export { guardsPerVertex, leastAngle, meanDistance, meanEdge } from '../../bench/evenness.mjs';

/** Resamples one piece, and throws if that gives up, unless there is a `warn`. */
export async function resampled(mesh, edgeLength, options = {}) {
  const { transform, pins = '', colliders, textured, ...listeners } = options;
  const piece = { mesh, edgeLength, textured, transform: { ...IDENTITY, ...transform } };
  const warn = ({ message }) => {
    throw new Error(message);
  };
  const requests = [{ ...piece, selectors: selectors(pins) }];
  return (await resamplePieces(requests, colliders, { warn, ...listeners }))[0];
}

/** Quads over u and v from 0 to 1, which are also their texture coordinates. */
export function grid(columns, rows, place = (u, v) => [u, v, 0]) {
  const [uvs, indices] = [[], []];
  for (let row = 0; row <= rows; row++) {
    for (let column = 0; column <= columns; column++) {
      const i = uvs.push([column / columns, row / rows]) - 1;
      const above = i + columns + 1;
      if (row < rows && column < columns) indices.push(i, i + 1, above + 1, i, above + 1, above);
    }
  }
  // Rounding lets the ends of a tube weld.
  const rounded = (x) => Math.round(x * 1e9) / 1e9;
  return {
    positions: Float64Array.from(uvs.flatMap((uv) => place(...uv).map(rounded))),
    indices: Uint32Array.from(indices),
    uvs: Float32Array.from(indices.flatMap((i) => uvs[i])),
  };
}

/** Around the Y axis, from y = 0 up. */
export const tube = (columns, rows, radius, height) =>
  grid(columns, rows, (u, v) => {
    const angle = 2 * Math.PI * u;
    return [radius * Math.cos(angle), height * v, radius * Math.sin(angle)];
  });

/** Each triangle's number, `corners`, `centre` and `area`. */
export const facesOf = (mesh) =>
  Array.from({ length: mesh.indices.length / 3 }, (_, t) => {
    const corners = cornersOf(mesh, t);
    const centre = corners[0].map((x, k) => (x + corners[1][k] + corners[2][k]) / 3);
    return { t, corners, centre, area: triangleArea(mesh, t) };
  });

export const hasVertexAt = ({ positions }, point) =>
  pointsOf(positions).some((p) => p.every((x, k) => Math.abs(x - point[k]) < 1e-12));

/** What no resampling may change: the Euler characteristic and the number of parts. */
export const topologyOf = ({ positions, indices, topology }) => [
  positions.length / 3 - topology.edges.length / 2 + indices.length / 3,
  topology.partCount,
];
