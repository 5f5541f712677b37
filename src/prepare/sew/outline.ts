/** Lines through points in a plane. */
import { orient2d } from 'robust-predicates';
import type { Point } from '../../mesh/pattern.ts';

type Line = readonly Point[];

export const apart = (a: Point, b: Point): number => Math.hypot(b[0] - a[0], b[1] - a[1]);

/** Positive if they run anticlockwise. */
export const turnOf = (a: Point, b: Point, c: Point): number => -orient2d(...a, ...b, ...c);

export const lengthOf = (line: Line): number =>
  line.reduce((sum, point, n) => sum + apart(line[n - 1] ?? point, point), 0);

/** Positive if the loop runs anticlockwise. */
export const areaOf = (loop: Line): number =>
  loop.reduce((sum, point, n) => sum + turnOf(loop[0], loop.at(n - 1)!, point), 0) / 2;

/** The start of each of `count` segments of equal length. */
export function divide(line: Line, count: number): Point[] {
  const step = lengthOf(line) / count;
  let [n, passed] = [0, 0];
  return Array.from({ length: count }, (_, k) => {
    while (n < line.length - 2 && passed + apart(line[n], line[n + 1]) <= k * step)
      passed += apart(line[n], line[++n]);
    const [a, b] = [line[n], line[n + 1]];
    const share = (k * step - passed) / apart(a, b);
    return [a[0] + share * (b[0] - a[0]), a[1] + share * (b[1] - a[1])];
  });
}

const isBeside = (a: Point, b: Point, c: Point, d: Point) =>
  [0, 1].some(
    (k) =>
      Math.max(a[k], b[k]) < Math.min(c[k], d[k]) || Math.max(c[k], d[k]) < Math.min(a[k], b[k]),
  );

const meet = (a: Point, b: Point, c: Point, d: Point) =>
  !isBeside(a, b, c, d) &&
  turnOf(a, b, c) * turnOf(a, b, d) <= 0 &&
  turnOf(c, d, a) * turnOf(c, d, b) <= 0;

/** The numbers of two edges at which a closed outline crosses or touches itself, if it does. */
export function crossingIn(edges: readonly Line[]): [number, number] | undefined {
  const segments = edges.flatMap((line, edge) =>
    line.slice(1).map((end, n) => ({ edge, start: line[n], end })),
  );
  const last = segments.length - 1;
  for (const [n, a] of segments.entries()) {
    const before = segments.at(n - 1)!;
    const doublesBack =
      turnOf(before.start, a.start, a.end) === 0 &&
      [0, 1].some((k) => (a.start[k] - before.start[k]) * (a.end[k] - a.start[k]) < 0);
    if (doublesBack) return [before.edge, a.edge];
    for (let m = n + 2; m <= last - Number(n === 0); m++) {
      if (meet(a.start, a.end, segments[m].start, segments[m].end))
        return [a.edge, segments[m].edge];
    }
  }
  return undefined;
}
