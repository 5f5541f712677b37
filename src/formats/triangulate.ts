import earcut from 'earcut';
import { addScaled, areaNormal, dot, pointAt, type Vector } from '../geometry/vector.ts';

/** Triangles of the same winding, as places in the polygon. A convex one becomes a fan. */
export function triangulate(polygon: readonly number[], positions: ArrayLike<number>): number[] {
  if (polygon.length === 3) return [0, 1, 2];
  const points = polygon.map((i) => pointAt(positions, i));
  const fan = polygon.slice(2).flatMap((_, n) => [0, n + 1, n + 2]);
  const normalOf = (corners: number[], t: number): Vector =>
    areaNormal(points[corners[3 * t]], points[corners[3 * t + 1]], points[corners[3 * t + 2]]);
  const facets = polygon.slice(2).map((_, t) => normalOf(fan, t));
  const normal = facets.reduce((sum, facet) => addScaled(sum, facet, 1));
  if (facets.every((facet) => dot(facet, normal) > 0)) return fan;

  const sizes = normal.map(Math.abs);
  const axis = sizes.indexOf(Math.max(...sizes));
  const ears = earcut(points.flatMap((p) => [p[(axis + 1) % 3], p[(axis + 2) % 3]]));
  if (ears.length === 0) return fan;
  if (dot(normalOf(ears, 0), normal) < 0) ears.reverse();
  return ears;
}
