/** Fills an outline with even triangles. */
import Constrainautor from '@kninnug/constrainautor';
import Delaunator from 'delaunator';
import { pointToSegment } from '../../geometry/proximity.ts';
import { pointAt } from '../../geometry/vector.ts';
import type { Point } from '../../mesh/pattern.ts';
import { areaOf, lengthOf, turnOf } from './outline.ts';
import { OUTLINE_CLEARANCE, SMOOTHING_ROUNDS } from './tuning.ts';

/** The points of a lattice of equilateral triangles that are inside the loop, and clear of it. */
function latticeIn(loop: readonly Point[], edge: number): Point[] {
  const [rise, clearance] = [(Math.sqrt(3) / 2) * edge, OUTLINE_CLEARANCE * edge];
  const segments = loop.map((end, n) => [loop.at(n - 1)!, end]);
  const [low, high] = [Math.min, Math.max].map((most) =>
    loop.reduce((y, point) => most(y, point[1]), loop[0][1]),
  );
  const points: Point[] = [];
  for (let row = 1, y = low + rise; y < high; row++, y += rise) {
    const near = segments.filter(
      ([a, b]) => Math.min(a[1], b[1]) < y + clearance && Math.max(a[1], b[1]) > y - clearance,
    );
    const crossings = near
      .filter(([a, b]) => a[1] > y !== b[1] > y)
      .map(([a, b]) => a[0] + ((y - a[1]) / (b[1] - a[1])) * (b[0] - a[0]))
      .sort((a, b) => a - b);
    for (let n = 0; n < crossings.length; n += 2) {
      const first = (Math.ceil(crossings[n] / edge - row / 2) + row / 2) * edge;
      for (let x = first; x < crossings[n + 1]; x += edge) {
        if (near.every(([a, b]) => pointToSegment([x, y, 0], [...a, 0], [...b, 0]) > clearance))
          points.push([x, y]);
      }
    }
  }
  return points;
}

/** The first `rim` points are the loop. The triangles are wound as it is. */
function trianglesOf(points: Point[], rim: number, winding: number): number[][] {
  // Inside a frame, the points along a straight edge are not on the hull, where rounding makes slivers of them.
  const far = 2 * lengthOf(points.slice(0, rim));
  const frame = [-1, 1].flatMap((x) =>
    [-1, 1].map((y): Point => [points[0][0] + far * x, points[0][1] + far * y]),
  );
  const delaunay = Delaunator.from([...points, ...frame]);
  new Constrainautor(
    delaunay,
    Array.from({ length: rim }, (_, n) => [n, (n + 1) % rim]),
  );
  return Array.from({ length: delaunay.triangles.length / 3 }, (_, t) => {
    const [a, b, c] = pointAt(delaunay.triangles, t).toSorted((i, k) => i - k);
    if (c >= points.length) return [];
    if (winding * turnOf(points[a], points[b], points[c]) > 0) return [a, b, c];
    // One with all its corners on the loop is inside only if they come in the loop's order.
    return c < rim ? [] : [a, c, b];
  }).filter(({ length }) => length > 0);
}

/** Moves each inner point to the middle of its neighbours, unless that would turn a triangle over. */
function smooth(points: Point[], rim: number, triangles: number[][], winding: number): void {
  const opposites = points.map((): number[][] => []);
  for (const [a, b, c] of triangles) {
    opposites[a].push([b, c]);
    opposites[b].push([c, a]);
    opposites[c].push([a, b]);
  }
  for (let i = rim; i < points.length; i++) {
    const around = opposites[i];
    const [x, y] = [0, 1].map(
      (k) => around.reduce((sum, [a]) => sum + points[a][k], 0) / around.length,
    );
    if (around.every(([a, b]) => winding * turnOf([x, y], points[a], points[b]) > 0))
      points[i] = [x, y];
  }
}

/** Its points start with those of the `loop`, which must not cross itself. */
export function triangulate(loop: readonly Point[], edge: number) {
  const [points, winding] = [[...loop, ...latticeIn(loop, edge)], Math.sign(areaOf(loop))];
  let triangles = trianglesOf(points, loop.length, winding);
  for (let round = 0; round < SMOOTHING_ROUNDS; round++) {
    smooth(points, loop.length, triangles, winding);
    triangles = trianglesOf(points, loop.length, winding);
  }
  return { points, indices: Uint32Array.from(triangles.flat()) };
}
