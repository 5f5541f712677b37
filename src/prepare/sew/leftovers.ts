/** Decides which of the seams that a join has left open get another try. */
import { distance, pointAt } from '../../geometry/vector.ts';
import type { PieceInput } from '../../mesh/piece.ts';
import type { Warn } from '../../scene/errors.ts';
import { MOST_JOINS } from './tuning.ts';

export interface OpenPiece extends Pick<PieceInput, 'seams' | 'sewn'> {
  /** Its first vertex in the cloth, and the number after that of each vertex of its mesh. */
  start: number;
  renumbered: Int32Array;
}

/** `joined` has the positions of the whole cloth after the join. */
export function afterJoin(
  { start, renumbered, seams = [], sewn }: OpenPiece,
  joined: Float32Array,
  warn: Warn,
): Pick<PieceInput, 'seams' | 'sewn'> {
  const placeOf = (n: number) => pointAt(joined, start + Math.max(renumbered[n], 0));
  const positions = Float32Array.from([...renumbered.keys()].flatMap(placeOf));
  const left = seams
    .map(({ name, pairs }) => ({
      name,
      pairs: pairs.filter(([a, b]) => distance(placeOf(a), placeOf(b)) > 0),
    }))
    .filter(({ pairs }) => pairs.length > 0);
  const [before, after] = [seams, left].map((all) => all.flatMap(({ pairs }) => pairs).length);
  const joins = (sewn?.joins ?? 0) + 1;
  const gaps = left.map(({ pairs }) =>
    pairs.reduce((most, [a, b]) => Math.max(most, distance(placeOf(a), placeOf(b))), 0),
  );
  // One that gapes keeps open the corners that it shares with others, so the widest are given up first.
  const tolerated = joins >= MOST_JOINS ? 0 : after < before ? Infinity : Math.max(...gaps) / 2;
  left.forEach(({ name }, n) => {
    const message = `The rest is sewn, but ${name} is left open by ${Math.round(1000 * gaps[n])} mm. It is too tight, twisted, or has something in its way.`;
    if (gaps[n] > tolerated) warn({ code: 'over-constrained', message });
  });
  return { seams: left.filter((_, n) => gaps[n] <= tolerated), sewn: { joins, positions } };
}
