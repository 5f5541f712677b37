/** Each pass visits every edge of a draft once. */
import { next, previous } from '../../mesh/half-edges.ts';
import { FREE, type Draft } from './draft.ts';
import { collapse, flip, split } from './edits.ts';
import { cosineAt, Facet } from './shape.ts';

/** Edges are kept between these multiples of their size. */
export const LONG = 1.4;
export const SHORT = 0.68;
/** A collapse may leave edges this long, since relaxing shortens them before the next split. */
const LONG_AFTER_COLLAPSE = 1.6;
/** The share by which the number of triangles may miss what the sizes ask for. */
const COUNT_TOLERANCE = 0.02;

/** Halves the edges that are over `limit`, and returns how many. */
export function splitLong(draft: Draft, limit: number): number {
  let count = 0;
  const old = draft.vertexSlots;
  // A split hands an old edge to the new triangle, so those are visited too.
  for (let c = 0; c < draft.cornerSlots; c++) {
    if (!draft.leads(c)) continue;
    const a = draft.indices[c];
    const b = draft.indices[next(c)];
    if (a >= old || b >= old || draft.span(a, b) <= limit) continue;
    split(draft, c);
    count++;
  }
  return count;
}

export function collapseEither(draft: Draft, c: number, longest: number): boolean {
  const a = draft.indices[c];
  const b = draft.indices[next(c)];
  if (collapse(draft, c, a, longest)) return true;
  return (draft.holds[a] !== FREE || draft.holds[b] !== FREE) && collapse(draft, c, b, longest);
}

/** A vertex takes part in one collapse at most, so that none swallows a whole region. */
export function collapseShort(draft: Draft, limit: number): number {
  const { indices } = draft;
  const busy = new Uint8Array(draft.vertexSlots);
  let count = 0;
  for (let c = 0; c < draft.cornerSlots; c++) {
    if (!draft.leads(c)) continue;
    const a = indices[c];
    const b = indices[next(c)];
    const span = draft.span(a, b);
    if (span >= limit || busy[a] || busy[b]) continue;
    if (!collapseEither(draft, c, span < SHORT / 2 ? 2 : LONG_AFTER_COLLAPSE)) continue;
    busy[a] = busy[b] = 1;
    count++;
  }
  return count;
}

export function longestSpan(draft: Draft): number {
  const { indices } = draft;
  let longest = 0;
  for (let c = 0; c < draft.cornerSlots; c++) {
    if (draft.leads(c)) longest = Math.max(longest, draft.span(indices[c], indices[next(c)]));
  }
  return longest;
}

/** From 0 to 1, and always the same for one number. */
function noise(n: number): number {
  const mixed = Math.imul(n ^ (n >>> 15), 0x2c1b3c6d);
  return (Math.imul(mixed ^ (mixed >>> 13), 0x297a2d39) >>> 0) / 2 ** 32;
}

/** How many triangles there are, and how many equilateral ones of the wanted sizes would fit. */
function countTriangles(draft: Draft): { count: number; wanted: number } {
  const { positions, indices, sizes } = draft;
  const facet = new Facet();
  let [count, wanted] = [0, 0];
  for (let c = 0; c < draft.cornerSlots; c += 3) {
    if (indices[c] < 0) continue;
    const size = (sizes[indices[c]] + sizes[indices[c + 1]] + sizes[indices[c + 2]]) / 3;
    const { area } = facet.set(positions, indices[c], positions, indices[c + 1], indices[c + 2]);
    wanted += area / ((Math.sqrt(3) / 4) * size * size);
    count++;
  }
  return { count, wanted };
}

/**
 * Splits the longest edges or collapses the shortest, until the mean is right. `LONG` and `SHORT`
 * alone would let the number of vertices be off by half. Noise spreads the edits over a lattice,
 * whose edges are all alike.
 */
export function balance(draft: Draft): void {
  const { count, wanted } = countTriangles(draft);
  const sign = Math.sign(wanted - count);
  let left = Math.floor(Math.abs(wanted - count) / 2);
  if (left <= (COUNT_TOLERANCE * wanted) / 2) return;
  const urges = new Float32Array(draft.cornerSlots).map((_, c) => {
    if (!draft.leads(c)) return -Infinity;
    return sign * (draft.span(draft.indices[c], draft.indices[next(c)]) - 1) + 0.15 * noise(c);
  });
  const least = Math.max(urges.toSorted()[Math.max(urges.length - 1 - left, 0)], 0.1);
  const busy = new Uint8Array(draft.vertexSlots + left);
  for (let c = 0; c < urges.length && left > 0; c++) {
    if (urges[c] < least || draft.indices[c] < 0) continue;
    const a = draft.indices[c];
    const b = draft.indices[next(c)];
    if (busy[a] || busy[b]) continue;
    if (sign > 0) busy[split(draft, c)] = 1;
    else if (!collapseEither(draft, c, LONG_AFTER_COLLAPSE)) continue;
    busy[a] = busy[b] = 1;
    left--;
  }
}

/** Flips the edges whose opposite angles add up to more than 180°, as for a Delaunay mesh. */
export function flipForAngles(draft: Draft): void {
  const { positions, indices, curveOf } = draft;
  for (let c = 0; c < draft.cornerSlots; c++) {
    if (indices[c] < 0 || curveOf[c] >= 0) continue;
    const a = indices[c];
    const b = indices[next(c)];
    // One of the two angles is obtuse, and that half-edge does the work.
    const cosine = cosineAt(positions, indices[previous(c)], a, b);
    if (cosine >= 0) continue;
    const twin = draft.halfEdge(b, a);
    if (cosine + cosineAt(positions, indices[previous(twin)], a, b) < -1e-6) {
      flip(draft, c, twin, 0.9);
    }
  }
}

/** Flips edges to bring every wedge nearer to one triangle for each 60° of its angle. */
export function flipForDegrees(draft: Draft): void {
  const { positions, indices, curveOf, wedges, holds } = draft;
  const excess = new Float32Array(draft.wedgeSlots);
  for (let c = 0; c < draft.cornerSlots; c++) {
    const i = indices[c];
    if (i < 0) continue;
    if (holds[i] === FREE) excess[wedges[c]] = draft.degrees[i] - 6;
    else {
      const cosine = cosineAt(positions, i, indices[next(c)], indices[previous(c)]);
      excess[wedges[c]] += 1 - (Math.acos(cosine) || 0) / (Math.PI / 3);
    }
  }
  for (let c = 0; c < draft.cornerSlots; c++) {
    if (curveOf[c] >= 0 || !draft.leads(c)) continue;
    const gain = excess[wedges[c]] + excess[wedges[next(c)]] - excess[wedges[previous(c)]];
    if (gain <= 0) continue;
    const twin = draft.halfEdge(indices[next(c)], indices[c]);
    if (gain - excess[wedges[previous(twin)]] <= 2.1 || !flip(draft, c, twin, 0.5)) continue;
    for (const half of [c, twin]) {
      excess[wedges[half]]--;
      excess[wedges[previous(half)]]++;
    }
  }
}
