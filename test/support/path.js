/** Continuous collision detection on the CPU, by brute force and in double precision. */
import { pointToTriangle, segmentToSegment } from '../../src/geometry/proximity.ts';
import { addScaled, distance, pointAt, subtract } from '../../src/geometry/vector.ts';
import { buildTopology } from '../../src/mesh/topology.ts';
import { pointsOf } from './meshes.js';

/** Nearer than this many metres is a touch. */
const TOUCH = 1e-9;

const groups = (list, size) =>
  Array.from({ length: list.length / size }, (_, n) => [...list.slice(size * n, size * (n + 1))]);

/** Conservative advancement: a gap cannot close faster than its fastest two vertices approach. */
function touches(first, second, gapOf, points, moves) {
  const speed = Math.max(...first.flatMap((a) => second.map((b) => distance(moves[a], moves[b]))));
  const corners = [...first, ...second];
  for (let time = 0; time <= 1;) {
    const gap = gapOf(...corners.map((i) => addScaled(points[i], moves[i], time)));
    if (!(gap > TOUCH)) return true;
    time += (0.99 * gap) / speed;
  }
  return false;
}

/** How many primitive pairs that share no vertex touch on the straight path between two states. */
export function touchesOnPath(indices, before, after) {
  const points = pointsOf(before);
  const moves = points.map((point, i) => subtract(pointAt(after, i), point));
  const swept = (corners) => {
    const along = (k) => corners.flatMap((i) => [before[3 * i + k], after[3 * i + k]]);
    const axes = [0, 1, 2].map(along);
    return { corners, low: axes.map((a) => Math.min(...a)), high: axes.map((a) => Math.max(...a)) };
  };
  const test = (a, b, gapOf) =>
    a.low.every((low, k) => low <= b.high[k] && b.low[k] <= a.high[k]) &&
    !a.corners.some((i) => b.corners.includes(i)) &&
    touches(a.corners, b.corners, gapOf, points, moves);

  const vertices = [...new Set(indices)].map((i) => swept([i]));
  const edges = groups(buildTopology(indices, points.length).edges, 2).map(swept);
  let count = 0;
  for (const triangle of groups(indices, 3).map(swept)) {
    for (const vertex of vertices) count += test(vertex, triangle, pointToTriangle);
  }
  edges.forEach((edge, n) => {
    for (let m = 0; m < n; m++) count += test(edge, edges[m], segmentToSegment);
  });
  return count;
}
