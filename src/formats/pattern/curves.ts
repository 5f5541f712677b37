/** The curves of a pattern's edges, as lines through enough points. */
import type { Point } from '../../mesh/pattern.ts';

const SEGMENTS = 32;

const sampled = (pointAt: (share: number) => Point): Point[] =>
  Array.from({ length: SEGMENTS - 1 }, (_, n) => pointAt((n + 1) / SEGMENTS));

/** The point `u` of the way from `a` to `b`, and `v` of that length to its left. */
export function beside([ax, ay]: Point, [bx, by]: Point, [u, v]: Point): Point {
  return [ax + u * (bx - ax) - v * (by - ay), ay + u * (by - ay) + v * (bx - ax)];
}

/** By de Casteljau's rule. */
function onBezier(points: readonly Point[], share: number): Point {
  if (points.length === 1) return points[0];
  return onBezier(
    points.slice(1).map((point, n) => beside(points[n], point, [share, 0])),
    share,
  );
}

/** The points between the ends of a Bézier curve. */
export const bezier = (points: readonly Point[]): Point[] =>
  sampled((share) => onBezier(points, share));

/** The points between `a` and `b` on a circle. An arc that `bulgesRight` runs anticlockwise. */
export function arc(
  a: Point,
  b: Point,
  radius: number,
  isLarge: boolean,
  bulgesRight: boolean,
): Point[] {
  const least = Math.asin(Math.min(Math.hypot(b[0] - a[0], b[1] - a[1]) / 2 / radius, 1));
  const half = isLarge ? Math.PI - least : least;
  return sampled((share) => {
    const angle = (2 * share - 1) * half;
    const [along, out] = [Math.sin(angle), Math.cos(angle) - Math.cos(half)].map(
      (x) => x / (2 * Math.sin(half)),
    );
    return beside(a, b, [0.5 + along, bulgesRight ? -out : out]);
  });
}
