/** The order of the passes. */
import type { EditableMesh } from './editable-mesh.ts';
import {
  balance,
  collapseShort,
  flipForAngles,
  flipForDegrees,
  maxRelativeLength,
  splitLong,
} from './passes.ts';
import { centre, equalise } from './relax.ts';
import { adaptSizes } from './sizes.ts';
import { mendSlivers } from './slivers.ts';
import {
  COLLAPSE_LENGTH,
  COMPACTION_SHARE,
  EVEN_ROUNDS,
  FINE_ROUNDS,
  MAX_MENDING_ROUNDS,
  MAX_ROUGH_ROUNDS,
  SETTLED_SHARE,
  SPLIT_LENGTH,
} from './tuning.ts';

/** Makes the mesh's triangles even. It yields the share that is done, from 0 to 1. */
export function* remesh(mesh: EditableMesh): Generator<number> {
  // The longest edges go first, so that no split makes a sliver.
  let limit = maxRelativeLength(mesh);
  for (let round = 0; round < MAX_ROUGH_ROUNDS; round++) {
    limit = Math.max(limit / Math.SQRT2, SPLIT_LENGTH);
    const done = (share: number) => (0.4 * (round + share)) / (round + share + 4);
    if (limit < 2 * SPLIT_LENGTH) adaptSizes(mesh);
    yield done(0.5);
    const edits = collapseShort(mesh, COLLAPSE_LENGTH) + splitLong(mesh, limit);
    if (edits > COMPACTION_SHARE * mesh.vertexSlots) mesh.compact();
    flipForAngles(mesh);
    yield done(1);
    if (limit === SPLIT_LENGTH && edits < SETTLED_SHARE * mesh.vertexSlots) break;
  }
  for (let round = 0; round < EVEN_ROUNDS; round++) {
    if (round % 2 === 1 && round < EVEN_ROUNDS - 3) adaptSizes(mesh);
    splitLong(mesh, SPLIT_LENGTH);
    collapseShort(mesh, COLLAPSE_LENGTH);
    if (round < EVEN_ROUNDS - 2) balance(mesh);
    if (round === 1) mesh.compact();
    flipForAngles(mesh);
    flipForDegrees(mesh);
    centre(mesh);
    centre(mesh);
    yield 0.4 + (0.4 * (round + 1)) / EVEN_ROUNDS;
  }
  for (let round = 0; round < FINE_ROUNDS; round++) {
    flipForAngles(mesh);
    equalise(mesh);
    yield 0.8 + (0.15 * (round + 1)) / FINE_ROUNDS;
  }
  for (let round = 1; round <= MAX_MENDING_ROUNDS && mendSlivers(mesh) > 0; round++) {
    yield 0.95 + (0.05 * round) / MAX_MENDING_ROUNDS;
  }
}
