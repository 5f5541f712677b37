/** Resamples one piece. The method is in `docs/resampling.md`. */
import { PairBudget, type CollisionMesh } from '../../geometry/contacts.ts';
import { cornersOf, surfaceArea, type Surface } from '../../geometry/surface.ts';
import type { Material } from '../../mesh/material.ts';
import type { Mesh } from '../../mesh/mesh.ts';
import type { PieceInput } from '../../mesh/piece.ts';
import { cornerVertex, ownPositions } from '../../mesh/selection.ts';
import type { Warn } from '../../scene/errors.ts';
import type { Selector } from '../../scene/scene.ts';
import { Draft } from './draft.ts';
import { findFeatures, hasCrumbledUvs, type Wishes } from './features.ts';
import { Precedent } from './precedent.ts';
import { remesh } from './remesh.ts';
import { separate } from './repair.ts';
import { edgeLengthFor } from './resolution.ts';
import { resultOf, type Result } from './result.ts';
import { sourceOf, type Source } from './source.ts';

/** A result with less of the source's area has lost its pleats, and is made again with half the edge. */
const LEAST_AREA = 0.6;
const MOST_HALVINGS = 4;
/** That stops once it has so many triangles more than the source. */
const FEW_TRIANGLES = 10_000;
/** In edge lengths: how much of the source is frozen around a contact, at each further attempt. */
const FREEZE_MARGINS = [0.25, 0.5, 0.5, 1, 1, 2];
/** How many pairs may be tested in all. A clean mesh needs 10 for each triangle. */
const LEAST_TESTS = 1e6;
const TESTS_PER_TRIANGLE = 400;
/** The gap that is kept, in edge lengths: a little over the gap floor. */
const GAP = 2.5e-3;

export interface Request extends PieceInput {
  edgeLength: number | 'auto' | 'source';
  /** Whether it is as a file gave it, and has to be cleaned up. */
  isRaw?: boolean;
  /** The selectors of its pins. */
  selectors?: readonly Selector[];
  /** Whether its UVs place a picture, besides any of its materials'. */
  textured?: boolean;
}

export interface Surroundings {
  /** In the piece's frame. */
  obstacles: readonly CollisionMesh[];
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

const hasMaps = (material?: Material) => Object.keys(material?.maps ?? {}).length > 0;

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

function* attemptAt(source: Source, edge: number, wishes: Wishes): Generator<number, Result> {
  const draft = new Draft(source, findFeatures(source, edge, wishes), edge);
  yield* remesh(draft);
  return resultOf(draft, wishes);
}

function budgetFor(result: Result, bodies: readonly Surface[]): PairBudget {
  const triangles = [result, ...bodies].reduce((sum, { indices }) => sum + indices.length / 3, 0);
  return new PairBudget(LEAST_TESTS + TESTS_PER_TRIANGLE * triangles);
}

/** An even mesh that adds no contact, if one can be found. */
function* search(
  source: Source,
  asked: number,
  wishes: Wishes,
  { obstacles, leastGap }: Surroundings,
): Generator<number, Result | undefined> {
  // Nobody knows how many stages there will be, so each takes a share of the progress that is left.
  let done = 0;
  const stage = <T>(share: number, work: Generator<number, T>) =>
    within(done, (done += share * (1 - done)), work);

  let edge = asked;
  let result = yield* stage(0.65, attemptAt(source, edge, wishes));
  const leastArea = LEAST_AREA * surfaceArea(source);
  for (let n = 0; n < MOST_HALVINGS && surfaceArea(result) < leastArea; n++) {
    if (result.indices.length > source.indices.length + 3 * FEW_TRIANGLES) break;
    result = yield* stage(0.3, attemptAt(source, (edge /= 2), wishes));
  }

  const budget = budgetFor(result, [source, ...obstacles.map(({ surface }) => surface)]);
  const precedent = new Precedent(source, obstacles, Math.max(GAP * edge, leastGap), budget);
  for (let n = 0; ; n++) {
    const added = yield* stage(0.6, separate(result, precedent, edge));
    if (budget.isSpent) return undefined;
    if (added.length === 0) return result;
    if (n === FREEZE_MARGINS.length) return undefined;
    for (const { triangle } of added) {
      const corners = cornersOf(result, triangle);
      precedent.source.tree.near(corners, FREEZE_MARGINS[n] * edge, (t) => wishes.frozen.add(t));
    }
    result = yield* stage(0.3, attemptAt(source, edge, wishes));
  }
}

/** Yields the share that is done, and returns the mesh in the piece's own coordinates. */
export function* resample(
  request: Request,
  surroundings: Surroundings,
  warn: Warn,
): Generator<number, Mesh> {
  const { mesh, transform, edgeLength, textured = false } = request;
  if (edgeLength === 'source') return mesh;
  const source = sourceOf(request);
  const edge = edgeLengthFor(source, edgeLength);
  if (edge === undefined) return mesh;
  yield 0;

  const wishes = {
    ...verticesToKeep(request, source),
    seams: textured || mesh.palette?.some(hasMaps) || !hasCrumbledUvs(source),
    frozen: new Set<number>(),
  };
  const result = yield* search(source, edge, wishes, surroundings);
  if (!result) {
    const message = 'A piece keeps its own triangles, since resampling could add an intersection.';
    warn({ code: 'attribute', message });
    return mesh;
  }
  return {
    positions: result.positions.map((x, n) => x / (transform.scale[n % 3] || 1)),
    indices: result.indices,
    ...(mesh.uvs && { uvs: result.uvs }),
    ...(mesh.materials && { materials: result.materials }),
    colors: result.colors,
    smoothing: result.smoothing,
    palette: mesh.palette,
    original: mesh.original ?? { positions: mesh.positions, indices: mesh.indices },
  };
}
