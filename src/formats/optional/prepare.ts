import { resamplePieces, type PlacedShape } from '../../prepare/resample/pieces.ts';
import type { Request } from '../../prepare/resample/resample.ts';
import type { Listeners } from './context.ts';

interface Arrangement {
  pieces: readonly Request[];
  colliders: readonly PlacedShape[];
}

/** Cleans up and resamples the pieces that files have given. */
export const resample = ({ pieces, colliders }: Arrangement, listeners: Listeners) =>
  resamplePieces(pieces, colliders, listeners);
