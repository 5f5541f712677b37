/** The surface that is being resampled. It never changes. */
import type { Surface } from '../../geometry/surface.ts';
import type { Work } from '../../geometry/work.ts';
import { pickAttributes, type SurfaceAttributes } from '../../mesh/attributes.ts';
import { findMates, findReversed, hasTwoFaces } from '../../mesh/half-edges.ts';
import { cleanPiece, originFor, type PieceInput } from '../../mesh/piece.ts';

/** Welded and of one winding, in the piece's own frame but after its scale. */
export interface Source extends Surface<Float64Array>, SurfaceAttributes {
  mates: Int32Array;
  /** The half-edge across each half-edge, or -1 where the surface ends or branches. */
  twins: Int32Array;
  /** The vertex for each of the file's, or -1. */
  renumbered: Int32Array;
}

export function* sourceOf(input: PieceInput): Work<Source> {
  const { mesh, transform } = input;
  const piece = yield* cleanPiece(input, originFor([input]));
  const { renumbered } = piece.source;
  const positions = new Float64Array(piece.positions.length);
  renumbered.forEach((i, n) => {
    if (i < 0) return;
    for (let k = 0; k < 3; k++) {
      positions[3 * i + k] = mesh.positions[3 * n + k] * transform.scale[k];
    }
  });
  const corners = piece.indices.map((_, c) => c);
  for (const t of findReversed(piece.indices, findMates(piece.indices, positions.length / 3))) {
    corners.set([3 * t + 1, 3 * t], 3 * t);
  }
  const indices = corners.map((c) => piece.indices[c]);
  const mates = findMates(indices, positions.length / 3);
  // Only a one-sided surface still has two half-edges that run the same way.
  const twins = mates.map((mate, c) =>
    hasTwoFaces(mates, c) && indices[c] !== indices[mate] ? mate : -1,
  );
  return { positions, indices, ...pickAttributes(piece, corners), mates, twins, renumbered };
}
