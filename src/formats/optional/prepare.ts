import type { Surface } from '../../geometry/surface.ts';
import type { Axes } from '../../mesh/layout.ts';
import { bind } from '../../prepare/carry/bind.ts';
import { flatten } from '../../prepare/flatten/flatten.ts';
import { resamplePieces, type PlacedShape } from '../../prepare/resample/pieces.ts';
import type { Request } from '../../prepare/resample/resample.ts';
import { inSlices } from '../../scene/slices.ts';
import type { Listeners } from './context.ts';

interface Arrangement {
  pieces: readonly Request[];
  colliders: readonly PlacedShape[];
}

/** Cleans up and resamples the pieces that files have given. */
export const resample = ({ pieces, colliders }: Arrangement, listeners: Listeners) =>
  resamplePieces(pieces, colliders, listeners);

export const bindFile = (
  { file, cloth }: Record<'file' | 'cloth', Surface>,
  { signal }: Listeners,
) => inSlices(bind(file, cloth), signal);

export const layFlat = ({ cloth, axes }: { cloth: Surface; axes: Axes }, { signal }: Listeners) =>
  inSlices(flatten(cloth, axes), signal);
