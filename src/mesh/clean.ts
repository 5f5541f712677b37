import { cornersOf, type Surface } from '../geometry/surface.ts';
import { areaNormal, distance, length, pointAt } from '../geometry/vector.ts';
import { isPause, within, type Work } from '../geometry/work.ts';
import { cornersIn } from './half-edges.ts';

/** A triangle lower than this over its longest edge has no usable normal in f32. */
const FLATTEST = 1e-5;

export interface CleanSurface extends Surface<Float32Array> {
  /** The new number of each input vertex, or -1 if no triangle uses it. */
  renumbered: Int32Array;
  /** The input's number for each triangle that is left. */
  kept: number[];
}

/** For each three numbers, the first three that are equal to them. */
function* firstEqual(triples: Uint32Array): Work<Uint32Array> {
  const mask = 2 ** Math.ceil(Math.log2(triples.length + 1)) - 1;
  const table = new Int32Array(mask + 1).fill(-1);
  const firsts = new Uint32Array(triples.length / 3);
  const firstOf = (i: number) => {
    let hash = 0;
    for (let k = 0; k < 3; k++) {
      hash = Math.imul(hash ^ triples[3 * i + k], 0x9e3779b1);
      hash = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b);
      hash ^= hash >>> 13;
    }
    for (let slot = hash & mask; ; slot = (slot + 1) & mask) {
      if (table[slot] < 0) table[slot] = i;
      const first = table[slot];
      if ([0, 1, 2].every((k) => triples[3 * first + k] === triples[3 * i + k])) return first;
    }
  };
  for (let i = 0; i < firsts.length; i++) {
    if (isPause(i)) yield i / firsts.length;
    firsts[i] = firstOf(i);
  }
  return firsts;
}

/** Maps each vertex to the first one at the same position. Adding zero turns −0 into 0. */
const weld = (positions: Float32Array): Work<Uint32Array> =>
  firstEqual(new Uint32Array(positions.map((x) => x + 0).buffer));

/** The corners of each triangle in rising order. */
function sortedCorners(indices: Uint32Array): Uint32Array {
  const sorted = new Uint32Array(indices.length);
  for (let n = 0; n < indices.length; n += 3) {
    const [a, b, c] = pointAt(indices, n / 3);
    sorted[n] = Math.min(a, b, c);
    sorted[n + 2] = Math.max(a, b, c);
    sorted[n + 1] = a + b + c - sorted[n] - sorted[n + 2];
  }
  return sorted;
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
export function* clean(surface: Surface<Float32Array>): Work<CleanSurface> {
  const welded = yield* within(0, 0.2, weld(surface.positions));
  const corners = surface.indices.map((i) => welded[i]);
  const kept: number[] = [];
  const firsts = yield* within(0.2, 0.5, firstEqual(sortedCorners(corners)));
  for (let t = 0; t < firsts.length; t++) {
    if (isPause(t)) yield 0.5 + (0.5 * t) / firsts.length;
    if (firsts[t] === t && !isDegenerate(surface, t)) kept.push(t);
  }
  const keptCorners = cornersIn(kept).map((c) => corners[c]);

  const used = new Uint8Array(welded.length);
  for (const i of keptCorners) used[i] = 1;
  const renumbered = new Int32Array(welded.length).fill(-1);
  const positions = new Float32Array(3 * used.reduce((sum, is) => sum + is, 0));
  let count = 0;
  welded.forEach((first, i) => {
    if (first !== i) renumbered[i] = renumbered[first];
    else if (used[i]) positions.set(pointAt(surface.positions, i), 3 * (renumbered[i] = count++));
  });
  return {
    positions,
    indices: keptCorners.map((i) => renumbered[i]),
    renumbered,
    kept,
  };
}
