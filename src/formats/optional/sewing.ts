import type { Mesh } from '../../mesh/mesh.ts';
import { autoEdgeOf, cut } from '../../prepare/sew/cut.ts';
import { join as joinStitches, type Joining } from '../../prepare/sew/join.ts';
import { afterJoin, type OpenPiece } from '../../prepare/sew/leftovers.ts';
import { tailor as tailorPieces, type Orders } from '../../prepare/sew/tailor.ts';
import type { Download } from '../download.ts';
import { readPattern } from '../pattern/read.ts';
import type { Choice } from '../reading.ts';
import type { Listeners } from './context.ts';

/** Each mesh shows its pattern's size and place. `tailor` cuts the pattern again, once its edge length is known. */
export const read = ({ bytes, choices }: Download & { choices: readonly Choice[] }) =>
  Promise.resolve(
    choices.map(({ names }): Mesh => {
      const pattern = readPattern(bytes, names);
      return { ...cut(pattern, autoEdgeOf(pattern)).mesh, pattern };
    }),
  );

export const tailor = (orders: Orders, { warn }: Listeners) =>
  Promise.resolve(tailorPieces(orders, warn));

export function join(
  joining: Joining & { pieces: (OpenPiece | undefined)[] },
  { warn }: Listeners,
) {
  const joined = joinStitches(joining);
  return Promise.resolve(joining.pieces.map((piece) => piece && afterJoin(piece, joined, warn)));
}
