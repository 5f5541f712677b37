/** Resamples one piece. The method is in `docs/resampling.md`. */
import { PairBudget, type CollisionMesh } from '../../geometry/contacts.ts';
import { cornersOf, surfaceArea, type Surface } from '../../geometry/surface.ts';
import { stages, within } from '../../geometry/work.ts';
import type { Material } from '../../mesh/material.ts';
import type { Mesh } from '../../mesh/mesh.ts';
import type { PieceInput } from '../../mesh/piece.ts';
import { cornerVertex, ownPositions } from '../../mesh/selection.ts';
import type { Warn } from '../../scene/errors.ts';
import type { Selector } from '../../scene/scene.ts';
import { EditableMesh } from './editable-mesh.ts';
import { findFeatures, hasFragmentedUvs, type FeatureOptions } from './features.ts';
import { SourceContacts } from './source-contacts.ts';
import { remesh } from './remesh.ts';
import { separate } from './repair.ts';
import { edgeLengthFor } from './resolution.ts';
import { resultOf, type Result } from './result.ts';
import { sourceOf, type Source } from './source.ts';
import {
  AUTO_MAX_CARRYING_TRIANGLES,
  AUTO_MAX_SKIN_TRIANGLES,
  BASE_TESTS,
  FREEZE_MARGINS,
  GAP,
  MAX_EXTRA_TRIANGLES,
  MAX_HALVINGS,
  MIN_AREA_SHARE,
  TESTS_PER_TRIANGLE,
} from './tuning.ts';

export interface Request extends PieceInput {
  edgeLength: number | 'auto' | 'source';
  /** What the device can afford, in metres. A shorter `edgeLength` gives way to it. */
  leastEdge?: number;
  /** What the device can hold. An `edgeLength` that asks for more is refused. */
  mostVertices?: number;
  /** Whether it is as a file gave it, and has to be cleaned up. */
  isRaw?: boolean;
  /** Whether the file's own triangles are drawn, so that the simulated ones may be few. */
  isCarried?: boolean;
  /** The selectors of its pins. */
  selectors?: readonly Selector[];
  /** Whether its UVs place a picture, besides any of its materials', or are its rest shape. */
  textured?: boolean;
}

export interface Surroundings {
  /** In the piece's frame. */
  obstacles: readonly CollisionMesh[];
  /** The least gap that survives rounding, in metres. */
  leastGap: number;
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

function* attemptAt(
  source: Source,
  edge: number,
  options: FeatureOptions,
): Generator<number, Result> {
  const features = findFeatures(source, edge, options);
  yield 0.02;
  const mesh = new EditableMesh(source, features, edge);
  yield* within(0.03, 1, remesh(mesh));
  return resultOf(mesh, options);
}

function budgetFor(result: Result, bodies: readonly Surface[]): PairBudget {
  const triangles = [result, ...bodies].reduce((sum, { indices }) => sum + indices.length / 3, 0);
  return new PairBudget(BASE_TESTS + TESTS_PER_TRIANGLE * triangles);
}

/** An even mesh that adds no contact, if one can be found. */
function* search(
  source: Source,
  asked: number,
  options: FeatureOptions,
  { obstacles, leastGap }: Surroundings,
): Generator<number, Result | undefined> {
  const stage = stages();
  let edge = asked;
  let result = yield* stage(0.65, attemptAt(source, edge, options));
  const leastArea = MIN_AREA_SHARE * surfaceArea(source);
  for (let n = 0; n < MAX_HALVINGS && surfaceArea(result) < leastArea; n++) {
    if (result.indices.length > source.indices.length + 3 * MAX_EXTRA_TRIANGLES) break;
    result = yield* stage(0.3, attemptAt(source, (edge /= 2), options));
  }

  const budget = budgetFor(result, [source, ...obstacles.map(({ surface }) => surface)]);
  const sourceContacts = new SourceContacts(
    source,
    obstacles,
    Math.max(GAP * edge, leastGap),
    budget,
  );
  for (let n = 0; ; n++) {
    const added = yield* stage(0.6, separate(result, sourceContacts, edge));
    if (budget.isSpent) return undefined;
    if (added.length === 0) return result;
    if (n === FREEZE_MARGINS.length) return undefined;
    for (const { triangle } of added) {
      const corners = cornersOf(result, triangle);
      sourceContacts.source.tree.near(corners, FREEZE_MARGINS[n] * edge, (t) =>
        options.frozen.add(t),
      );
    }
    result = yield* stage(0.3, attemptAt(source, edge, options));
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
  const source = yield* within(0, 0.04, sourceOf(request));
  const edges = [edgeLength, request.leastEdge ?? []].flat();
  const most = request.isCarried
    ? AUTO_MAX_CARRYING_TRIANGLES
    : mesh.isSkin
      ? AUTO_MAX_SKIN_TRIANGLES
      : Infinity;
  const edge = Math.max(
    ...edges.map((asked) => edgeLengthFor(source, asked, most, request.mostVertices) ?? 0),
  );
  if (edge === 0) return mesh;
  yield 0.05;

  const options = {
    ...verticesToKeep(request, source),
    seams: textured || mesh.palette?.some(hasMaps) || !hasFragmentedUvs(source),
    frozen: new Set<number>(),
  };
  const result = yield* within(0.05, 1, search(source, edge, options, surroundings));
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
