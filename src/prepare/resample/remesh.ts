/** The order of the passes. */
import type { Draft } from './draft.ts';
import {
  balance,
  collapseShort,
  flipForAngles,
  flipForDegrees,
  LONG,
  longestSpan,
  SHORT,
  splitLong,
} from './passes.ts';
import { centre, equalise } from './relax.ts';
import { adaptSizes } from './sizes.ts';
import { mendSlivers } from './slivers.ts';

const MOST_ROUGH_ROUNDS = 60;
const EVEN_ROUNDS = 9;
const FINE_ROUNDS = 6;
const MOST_MENDING_ROUNDS = 5;

/** Makes the draft's triangles even. It yields the share that is done, from 0 to 1. */
export function* remesh(draft: Draft): Generator<number> {
  // The longest edges go first, so that no split makes a sliver.
  let limit = longestSpan(draft);
  for (let round = 0; round < MOST_ROUGH_ROUNDS; round++) {
    limit = Math.max(limit / Math.SQRT2, LONG);
    if (limit < 2 * LONG) adaptSizes(draft);
    const edits = collapseShort(draft, SHORT) + splitLong(draft, limit);
    if (edits > 0.1 * draft.vertexSlots) draft.compact();
    flipForAngles(draft);
    yield (0.2 * round) / (round + 4);
    if (limit === LONG && edits < 0.01 * draft.vertexSlots) break;
  }
  for (let round = 0; round < EVEN_ROUNDS; round++) {
    if (round % 2 === 1 && round < EVEN_ROUNDS - 3) adaptSizes(draft);
    splitLong(draft, LONG);
    collapseShort(draft, SHORT);
    if (round < EVEN_ROUNDS - 2) balance(draft);
    if (round === 1) draft.compact();
    flipForAngles(draft);
    flipForDegrees(draft);
    centre(draft);
    centre(draft);
    yield 0.2 + (0.6 * (round + 1)) / EVEN_ROUNDS;
  }
  for (let round = 0; round < FINE_ROUNDS; round++) {
    flipForAngles(draft);
    equalise(draft);
    yield 0.8 + (0.2 * (round + 1)) / FINE_ROUNDS;
  }
  for (let round = 0; round < MOST_MENDING_ROUNDS && mendSlivers(draft) > 0; round++) yield 1;
}
