/** Finds the parts that a file stores twice, as some programs do to show both sides of a surface. */
import { pointToTriangle } from '../../geometry/proximity.ts';
import { cornersOf } from '../../geometry/surface.ts';
import { TriangleTree } from '../../geometry/triangle-tree.ts';
import { distance, pointAt } from '../../geometry/vector.ts';
import type { Part } from './parts.ts';
import { COPY_GAP, COPY_AREA_ERROR, MAX_COPY_CANDIDATES } from './tuning.ts';

function gapFor({ box, area, triangles }: Part): number {
  const edge = Math.sqrt((2 * area) / triangles.length);
  return Math.min(COPY_GAP.edge * edge, COPY_GAP.mesh * distance(box.low, box.high));
}

function isCopy(part: Part, original: Part, gap: number): boolean {
  const isAlike =
    (['low', 'high'] as const).every(
      (end) => distance(part.box[end], original.box[end]) < 2 * gap,
    ) && Math.abs(part.area - original.area) < COPY_AREA_ERROR * part.area;
  if (!isAlike) return false;
  const tree = new TriangleTree(original);
  return [...new Set(part.indices)].every((i) => {
    const point = pointAt(part.positions, i);
    let isOnIt = false;
    tree.near([point], gap, (t) => {
      isOnIt ||= pointToTriangle(point, ...cornersOf(original, t)) < gap;
    });
    return isOnIt;
  });
}

/** The parts that lie on an earlier one of the same extent. */
export function findCopies(parts: readonly Part[]): Set<Part> {
  // Copies have nearly the same box, so they are neighbours in this order.
  const keyOf = ({ box: { low } }: Part) => low[0] + Math.SQRT1_2 * low[1] + Math.LOG10E * low[2];
  const sorted = parts.toSorted((a, b) => keyOf(a) - keyOf(b));
  const copies = sorted.filter((part, n) =>
    sorted
      .slice(Math.max(n - MAX_COPY_CANDIDATES, 0), n + MAX_COPY_CANDIDATES + 1)
      .some((other) => other.triangles[0] < part.triangles[0] && isCopy(part, other, gapFor(part))),
  );
  return new Set(copies);
}
