/** Reads a finished draft out as a mesh. */
import { weightsIn } from '../../geometry/proximity.ts';
import { cornersOf, type Surface } from '../../geometry/surface.ts';
import { pointAt } from '../../geometry/vector.ts';
import { transferAttributes, type SurfaceAttributes } from '../../mesh/attributes.ts';
import { FIXED, type Draft } from './draft.ts';
import type { Wishes } from './features.ts';

export interface Result extends Surface<Float64Array>, SurfaceAttributes {
  /** For each corner, the source's triangle under it. */
  homes: Uint32Array;
  /** 1 for each vertex that a pin names. */
  pinned: Int32Array;
}

export function resultOf(draft: Draft, { pinned, seams }: Wishes): Result {
  draft.compact();
  const { source, projector, positions, holds, origins } = draft;
  const indices = new Uint32Array(draft.indices);
  const homes = indices.map((_, c) => draft.homes[draft.wedges[c]]);
  const attributes = transferAttributes(source, indices.length / 3, (n) => {
    const point = pointAt(positions, indices[n]);
    // Where the seams are not kept, the corners of a triangle may lie on different islands.
    const triangle = seams ? projector.walk(homes[n], ...point) : homes[n - (n % 3)];
    const weights = seams
      ? pointAt(projector.weights, 0)
      : weightsIn(cornersOf(source, triangle), point);
    return { triangle, weights };
  });
  const named = new Set(pinned);
  const stay = origins.map((origin, i) => Number(holds[i] === FIXED && named.has(origin)));
  return { positions, indices, ...attributes, homes, pinned: stay };
}
