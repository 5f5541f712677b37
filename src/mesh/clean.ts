import { cornersOf, type Surface } from './surface.ts';
import { areaNormal, distance, length, pointAt } from './vector.ts';

/** A triangle lower than this over its longest edge has no usable normal in f32. */
const FLATTEST = 1e-5;

export interface CleanSurface extends Surface<Float32Array> {
  /** The new number of each input vertex, or -1 if no triangle uses it. */
  renumbered: Int32Array;
  /** The input's number for each triangle that is left. */
  kept: number[];
}

/** Maps each vertex to the first one at the same position. */
function weld(positions: Float32Array): Uint32Array {
  const firstAt = new Map<string, number>();
  return Uint32Array.from({ length: positions.length / 3 }, (_, i) => {
    const key = pointAt(positions, i).join();
    if (!firstAt.has(key)) firstAt.set(key, i);
    return firstAt.get(key) ?? i;
  });
}

function isDegenerate(surface: Surface, t: number): boolean {
  const [a, b, c] = cornersOf(surface, t);
  const longest = Math.max(distance(a, b), distance(b, c), distance(c, a));
  return length(areaNormal(a, b, c)) <= FLATTEST * longest ** 2;
}

/**
 * Welds vertices at equal positions, and drops degenerate and repeated triangles and unused
 * vertices. What is left keeps its order.
 */
export function clean(surface: Surface<Float32Array>): CleanSurface {
  const welded = weld(surface.positions);
  const kept: number[] = [];
  const keptCorners: number[] = [];
  const seen = new Set<string>();
  for (let t = 0; t < surface.indices.length / 3; t++) {
    const corners = pointAt(surface.indices, t).map((i) => welded[i]);
    const key = corners.toSorted((a, b) => a - b).join();
    if (seen.has(key) || isDegenerate(surface, t)) continue;
    seen.add(key);
    kept.push(t);
    keptCorners.push(...corners);
  }

  const used = new Set(keptCorners);
  const renumbered = new Int32Array(welded.length).fill(-1);
  const positions = new Float32Array(3 * used.size);
  let count = 0;
  welded.forEach((first, i) => {
    if (first !== i) renumbered[i] = renumbered[first];
    else if (used.has(i))
      positions.set(pointAt(surface.positions, i), 3 * (renumbered[i] = count++));
  });
  return {
    positions,
    indices: Uint32Array.from(keptCorners, (i) => renumbered[i]),
    renumbered,
    kept,
  };
}
