/** Continuous collision detection on the CPU, by brute force and in double precision. */
import { quatd } from 'wgpu-matrix';
import { trianglesMeet } from '../../src/geometry/intersections.ts';
import { place } from '../../src/geometry/pose.ts';
import { pointToTriangle, segmentToSegment } from '../../src/geometry/proximity.ts';
import { addScaled, distance, pointAt, scaled, subtract } from '../../src/geometry/vector.ts';
import { buildTopology } from '../../src/mesh/topology.ts';
import { pointsOf } from './meshes.js';

/** Nearer than this many metres is a touch. */
const TOUCH = 1e-9;

const groups = (list, size) =>
  Array.from({ length: list.length / size }, (_, n) => [...list.slice(size * n, size * (n + 1))]);

/** Conservative advancement: whether a gap that shrinks at no more than `speed` closes by time 1. */
function closes(speed, gapAt) {
  for (let time = 0; time <= 1;) {
    const gap = gapAt(time);
    if (!(gap > TOUCH)) return true;
    time += (0.99 * gap) / speed;
  }
  return false;
}

function touches(first, second, gapOf, points, moves) {
  const speed = Math.max(...first.flatMap((a) => second.map((b) => distance(moves[a], moves[b]))));
  const corners = [...first, ...second];
  return closes(speed, (time) =>
    gapOf(...corners.map((i) => addScaled(points[i], moves[i], time))),
  );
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

const sidesOf = (corners) =>
  corners.map((corner, k) => [corner, corners[(k + 1) % corners.length]]);

/** From a triangle to a triangle or a segment that does not cross it. */
function gapBetween(triangle, element) {
  return Math.min(
    ...element.map((corner) => pointToTriangle(corner, ...triangle)),
    ...(element.length === 3 ? triangle.map((corner) => pointToTriangle(corner, ...element)) : []),
    ...sidesOf(triangle).flatMap((a) => sidesOf(element).map((b) => segmentToSegment(...a, ...b))),
  );
}

/** How many triangles touch an element of collider `c`, while they go straight and it turns. */
export function touchesColliderOnPath({ surface, core, size }, c, before, after) {
  const [from, to] = [before.poses[c], after.poses[c]];
  const cosine = quatd.dot(from.rotation, to.rotation);
  const end = quatd.scale(to.rotation, Math.sign(cosine) || 1);
  const shift = subtract(to.position, from.position);
  // The normalised mean of two quaternions turns at no more than 4 tan(θ/4).
  const swing =
    (4 * size * quatd.length(quatd.subtract(end, from.rotation))) /
    quatd.length(quatd.add(end, from.rotation));
  const elements = core
    ? [[core.end, scaled(core.end, -1)]]
    : groups(surface.indices, 3).map((corners) =>
        corners.map((i) => pointAt(surface.positions, i)),
      );

  const isTouched = (corners, element) => {
    const points = corners.map((i) => pointAt(before.positions, i));
    const moves = corners.map((i, k) => subtract(pointAt(after.positions, i), points[k]));
    const speed = swing + Math.max(...moves.map((move) => distance(move, shift)));
    return closes(speed, (time) => {
      const rotation = quatd.normalize(quatd.lerp(from.rotation, end, time));
      const pose = { rotation, position: addScaled(from.position, shift, time) };
      const triangle = points.map((point, k) => addScaled(point, moves[k], time));
      return (
        gapBetween(
          triangle,
          element.map((point) => place(pose, point)),
        ) - (core?.radius ?? 0)
      );
    });
  };
  return groups(before.indices, 3).filter((corners) =>
    elements.some((element) => isTouched(corners, element)),
  ).length;
}

/** Whether two triangles touch while all their corners go straight. Each has its corners `before` and `after`. */
export function touchOnPaths(first, second) {
  const [movesA, movesB] = [first, second].map(({ before, after }) =>
    after.map((point, k) => subtract(point, before[k])),
  );
  const speed = Math.max(...movesA.flatMap((a) => movesB.map((b) => distance(a, b))));
  const at = ({ before }, moves, time) =>
    before.map((point, k) => addScaled(point, moves[k], time));
  return (
    trianglesMeet(first.before, second.before) ||
    closes(speed, (time) => gapBetween(at(first, movesA, time), at(second, movesB, time)))
  );
}

/** Both kinds of touch, between two safe states. */
export const touchesInStep = (shapes, before, after) =>
  shapes.reduce(
    (sum, shape, c) => sum + touchesColliderOnPath(shape, c, before, after),
    touchesOnPath(before.indices, before.positions, after.positions),
  );
