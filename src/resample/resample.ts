/** Resamples one piece. The method is in `docs/resampling.md`. */
import type { PieceInput } from '../mesh/piece.ts';
import { cornerVertex, ownPositions } from '../mesh/selection.ts';
import { cornersOf, type Mesh } from '../mesh/surface.ts';
import type { Warn } from '../scene/errors.ts';
import type { Selector } from '../scene/scene.ts';
import type { Body } from './contacts.ts';
import { Draft } from './draft.ts';
import { findFeatures, hasCrumbledUvs } from './features.ts';
import { remesh } from './remesh.ts';
import { Precedent, separate } from './repair.ts';
import { edgeLengthFor } from './resolution.ts';
import { resultOf } from './result.ts';
import { sourceOf, type Source } from './source.ts';

const MOST_ATTEMPTS = 4;
/** The gap that is kept, in edge lengths: a little over the gap floor. */
const GAP = 2.5e-3;

export interface Request extends PieceInput {
  edgeLength: number | 'auto' | 'source';
  /** The selectors of its pins. */
  selectors?: readonly Selector[];
  /** Whether its UVs place a picture. */
  textured?: boolean;
}

export interface Surroundings {
  /** In the piece's frame. */
  obstacles: readonly Body[];
  /** The least gap that survives rounding, in metres. */
  leastGap: number;
}

/** Passes on the progress of `work`, as the span from `from` to `to` of a whole. */
export function* within<T>(
  from: number,
  to: number,
  work: Generator<number, T>,
): Generator<number, T> {
  for (let step = work.next(); ; step = work.next()) {
    if (step.done) return step.value;
    yield from + (to - from) * step.value;
  }
}

function verticesToKeep({ mesh, selectors = [] }: Request, { renumbered, positions }: Source) {
  const own = ownPositions({ positions: mesh.positions, renumbered }, positions.length / 3);
  const pinned = selectors.flatMap((selector) => {
    if (selector.kind === 'corner') return cornerVertex(own, selector.sides);
    return selector.kind === 'vertices' ? selector.indices.map((n) => renumbered.at(n) ?? -1) : [];
  });
  const extremes = (['top', 'bottom'] as const).flatMap((row) =>
    (['left', 'right'] as const).map((column) => cornerVertex(own, [row, column])),
  );
  return { pinned: pinned.filter((i) => i >= 0), extremes };
}

/** Yields the share that is done, and returns the mesh in the piece's own coordinates. */
export function* resample(
  request: Request,
  { obstacles, leastGap }: Surroundings,
  warn: Warn,
): Generator<number, Mesh> {
  const { mesh, transform, edgeLength, textured = false } = request;
  if (edgeLength === 'source') return mesh;
  const source = sourceOf(request);
  const edge = edgeLengthFor(source, edgeLength);
  if (edge === undefined) return mesh;
  yield 0.03;

  const wishes = {
    ...verticesToKeep(request, source),
    seams: textured || !hasCrumbledUvs(source),
    frozen: new Set<number>(),
  };
  const precedent = new Precedent(source, obstacles, Math.max(GAP * edge, leastGap));
  for (let attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
    // Each attempt takes most of the progress that is left.
    const at = (share: number) => 1 - 0.95 * 0.15 ** attempt * (1 - 0.85 * share);
    const draft = new Draft(source, findFeatures(source, edge, wishes), edge);
    yield* within(at(0), at(0.7), remesh(draft));
    const result = resultOf(draft, wishes);
    const added = yield* within(
      at(0.75),
      at(1),
      separate(result, precedent, draft.projector, edge),
    );
    if (added.length === 0) {
      return {
        positions: result.positions.map((x, n) => x / (transform.scale[n % 3] || 1)),
        indices: result.indices,
        ...(mesh.uvs && { uvs: result.uvs }),
        ...(mesh.materials && { materials: result.materials }),
        original: { positions: mesh.positions, indices: mesh.indices },
      };
    }
    for (const { triangle } of added) {
      const margin = 0.25 * 2 ** attempt * edge;
      precedent.source.tree.near(cornersOf(result, triangle), margin, (t) => wishes.frozen.add(t));
    }
  }
  warn({
    code: 'attribute',
    message: 'A piece keeps its own triangles, since resampling it would add an intersection.',
  });
  return mesh;
}
