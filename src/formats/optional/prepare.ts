import type { Surface } from '../../geometry/surface.ts';
import type { LaidOutMesh } from '../../mesh/drawn.ts';
import type { Axes } from '../../mesh/layout.ts';
import { subdivide } from '../../mesh/subdivide.ts';
import { bind, type BoundFile } from '../../prepare/carry/bind.ts';
import { flatten } from '../../prepare/flatten/flatten.ts';
import { resamplePieces } from '../../prepare/resample/pieces.ts';
import type { Request } from '../../prepare/resample/resample.ts';
import type { PlacedShape } from '../../prepare/surroundings.ts';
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
  { file, cloth, rigid }: { file: BoundFile; cloth: Surface; rigid?: readonly number[] },
  { signal }: Listeners,
) => inSlices(bind(file, cloth, rigid), signal);

export const layFlat = ({ cloth, axes }: { cloth: Surface; axes: Axes }, { signal }: Listeners) =>
  inSlices(flatten(cloth, axes), signal);

export const smooth = (
  { cloth, sharp }: { cloth: LaidOutMesh; sharp: number },
  { signal }: Listeners,
) => inSlices(subdivide(cloth, sharp), signal);
