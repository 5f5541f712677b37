import { next, previous } from '../../mesh/half-edges.ts';
import type { Draft } from './draft.ts';
import { flip } from './edits.ts';
import { collapseEither } from './passes.ts';
import { improve } from './relax.ts';
import { cosineAt } from './shape.ts';

/** A triangle with an angle under 22° is worth a search. */
const NARROW = Math.cos((22 * Math.PI) / 180);
/** In sizes: the longest edge that is collapsed to be rid of one, and the longest that this makes. */
const STUB = 0.5;
const LONGEST = 1.8;

/** Tries every edit on the narrow triangles that the passes have left. Returns how many there were. */
export function mendSlivers(draft: Draft): number {
  const { positions, indices, curveOf } = draft;
  let count = 0;
  for (let c = 0; c < draft.cornerSlots; c++) {
    if (indices[c] < 0) continue;
    const tip = indices[c];
    const a = indices[next(c)];
    const b = indices[previous(c)];
    if (cosineAt(positions, tip, a, b) < NARROW) continue;
    if (curveOf[c] >= 0 && curveOf[previous(c)] >= 0) continue; // The source's own corner.
    count++;
    if (draft.span(a, b) < STUB && collapseEither(draft, next(c), LONGEST)) continue;
    const flips = (half: number) =>
      curveOf[half] < 0 &&
      flip(draft, half, draft.halfEdge(indices[next(half)], indices[half]), 1.05);
    if (![c, previous(c)].some(flips)) for (const i of [a, b, tip]) improve(draft, i);
  }
  return count;
}
