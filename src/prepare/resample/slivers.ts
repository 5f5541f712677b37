import { cosineAt } from '../../geometry/vector.ts';
import { next, previous } from '../../mesh/half-edges.ts';
import type { EditableMesh } from './editable-mesh.ts';
import { flip } from './edits.ts';
import { collapseEither } from './passes.ts';
import { improve } from './relax.ts';
import {
  FLIP_QUALITY,
  MAX_LENGTH_AFTER_MENDING,
  MAX_SLIVER_BASE,
  SLIVER_COSINE,
} from './tuning.ts';

/** Tries every edit on the narrow triangles that the passes have left. Returns how many there were. */
export function mendSlivers(mesh: EditableMesh): number {
  const { positions, indices, curveOf } = mesh;
  let count = 0;
  for (let c = 0; c < mesh.cornerSlots; c++) {
    if (indices[c] < 0) continue;
    const tip = indices[c];
    const a = indices[next(c)];
    const b = indices[previous(c)];
    if (cosineAt(positions, tip, a, b) < SLIVER_COSINE) continue;
    if (curveOf[c] >= 0 && curveOf[previous(c)] >= 0) continue; // The source's own corner.
    count++;
    if (
      mesh.relativeLength(a, b) < MAX_SLIVER_BASE &&
      collapseEither(mesh, next(c), MAX_LENGTH_AFTER_MENDING)
    )
      continue;
    const flips = (half: number) =>
      curveOf[half] < 0 &&
      flip(mesh, half, mesh.halfEdge(indices[next(half)], indices[half]), FLIP_QUALITY.forSlivers);
    if (![c, previous(c)].some(flips)) for (const i of [a, b, tip]) improve(mesh, i);
  }
  return count;
}
