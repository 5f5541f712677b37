/** The seams of a cloth that have yet to be sewn. */
import { DisjointSets } from '../geometry/disjoint-sets.ts';
import { addScaled, pointAt, type Vector } from '../geometry/vector.ts';
import type { Cloth, ClothPiece } from './cloth.ts';

export const isOpen = ({ source }: ClothPiece): boolean => Boolean(source.seams?.length);

export const middleOf = (positions: Float32Array, members: readonly number[]): Vector =>
  members.reduce<Vector>(
    (sum, i) => addScaled(sum, pointAt(positions, i), 1 / members.length),
    [0, 0, 0],
  );

/** Each set of the cloth's vertices that are to become one. */
export function stitchesIn({ pieces, pieceOf }: Cloth): number[][] {
  const sets = new DisjointSets(pieceOf.length);
  for (const { source, vertices } of pieces) {
    const own = (n: number) => vertices.start + source.renumbered[n];
    for (const [a, b] of source.seams?.flatMap(({ pairs }) => pairs) ?? [])
      sets.union(own(a), own(b));
  }
  const members: number[][] = [];
  pieceOf.forEach((_, i) => (members[sets.find(i)] ??= []).push(i));
  return members.filter(({ length }) => length > 1);
}
