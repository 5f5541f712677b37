import { nearestOnSegments, nearestWeights } from '../../geometry/proximity.ts';
import { cornersOf, type Surface } from '../../geometry/surface.ts';
import {
  addScaled,
  areaNormal,
  length,
  normalize,
  pointAt,
  scaled,
  type Vector,
} from '../../geometry/vector.ts';

/** Moves four vertices, by the least, so that Σ weight × position is `gap` long. */
function widen(
  { positions }: Surface<Float64Array>,
  vertices: readonly number[],
  weights: readonly number[],
  { gap, normal, isFree }: { gap: number; normal: Vector; isFree: (i: number) => boolean },
): void {
  const away = vertices.reduce(
    (sum: Vector, i, n) => addScaled(sum, pointAt(positions, i), weights[n]),
    [0, 0, 0],
  );
  const lacking = gap - length(away);
  const shares = weights.map((weight, n) => (isFree(vertices[n]) ? weight : 0));
  // Where only a corner that is far from the touch may move, it would have to move a long way.
  const total = Math.max(Math.hypot(...shares) ** 2, 0.25);
  const push = scaled(normalize(length(away) > 1e-6 * gap ? away : normal), lacking / total);
  if (!(lacking > 0) || !push.every(Number.isFinite)) return;
  vertices.forEach((i, n) =>
    positions.set(addScaled(pointAt(positions, i), push, shares[n]), 3 * i),
  );
}

/** Moves two triangles that touch but do not cross to `gap` apart, on the sides where they are. */
export function separateTriangles(
  surface: Surface<Float64Array>,
  triangles: readonly [number, number],
  gap: number,
  isFree: (vertex: number) => boolean,
): void {
  const [first, second] = triangles.map((t) => pointAt(surface.indices, t));
  const rule = { gap, isFree, normal: areaNormal(...cornersOf(surface, triangles[1])) };
  const at = (i: number) => pointAt(surface.positions, i);
  for (const side of [0, 1]) {
    const [own, face] = side ? [second, first] : [first, second];
    const normal = scaled(rule.normal, side ? -1 : 1);
    for (const i of own.filter((i) => !face.includes(i))) {
      const weights = scaled(nearestWeights(at(i), cornersOf(surface, triangles[1 - side])), -1);
      widen(surface, [i, ...face], [1, ...weights], { ...rule, normal });
    }
  }
  for (let n = 0; n < 9; n++) {
    const [j, m] = [n % 3, Math.floor(n / 3)];
    const ends = [first[j], first[(j + 1) % 3], second[m], second[(m + 1) % 3]];
    if (new Set(ends).size < 4) continue;
    const [s, t] = nearestOnSegments(at(ends[0]), at(ends[1]), at(ends[2]), at(ends[3]));
    widen(surface, ends, [1 - s, s, t - 1, -t], rule);
  }
}
