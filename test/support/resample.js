import { selectors } from '../../src/scene/selectors.ts';
import { cornersOf, triangleArea } from '../../src/geometry/surface.ts';
import { atOnce } from '../../src/geometry/work.ts';
import { cleanUp } from '../../src/prepare/cleanup/cleanup.ts';
import { resamplePieces } from '../../src/prepare/resample/pieces.ts';
import { IDENTITY } from '../../src/scene/scene.ts';
import { grid } from '../../bench/formats/garments.mjs';
import { pointsOf } from './meshes.js';

export { grid };
export { guardsPerVertex, leastAngle, meanDistance, meanEdge } from '../../bench/evenness.mjs';

export const cleaned = (...given) => atOnce(cleanUp(...given));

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
