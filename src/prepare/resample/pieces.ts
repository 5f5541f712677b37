/** Cleans up and resamples the pieces of a scene in turn, each among the others and the colliders. */
import { mapPoints } from '../../geometry/pose.ts';
import { boxAround, usedBox, type Box } from '../../geometry/surface.ts';
import {
  distance,
  length,
  multiply,
  pointAt,
  subtract,
  type Vector,
} from '../../geometry/vector.ts';
import { within, type Work } from '../../geometry/work.ts';
import type { Mesh } from '../../mesh/mesh.ts';
import { boxOfPiece, originFor } from '../../mesh/piece.ts';
import type { Warn } from '../../scene/errors.ts';
import { inSlices } from '../../scene/slices.ts';
import { cleanUp } from '../cleanup/cleanup.ts';
import {
  colliderSurface,
  collisionMeshIn,
  pieceSurface,
  type PlacedShape,
} from '../surroundings.ts';
import { resample, type Request } from './resample.ts';

/** How far the progress is once the pieces are cleaned up. */
const CLEANED = 0.3;

export interface Listeners {
  signal?: AbortSignal;
  /** It rises from 0 to 1. */
  progress?: (share: number) => void;
  warn?: Warn;
}

const overlap = (a: Box, b: Box, margin: number): boolean =>
  [0, 1, 2].every((k) => a.low[k] <= b.high[k] + margin && b.low[k] <= a.high[k] + margin);

/** The part of `gapFloorOf` that comes from rounding, with a margin. */
function leastGapOf(pieces: readonly Request[], boxes: readonly Box[]): number {
  const origin = originFor(pieces);
  const { low, high } = boxAround(boxes.flatMap((box) => [...box.low, ...box.high]));
  const reach = (corner: Vector) => length(subtract(corner, origin));
  return 1.25 * Math.max(2 ** -16 * reach(low), 2 ** -16 * reach(high), 2 ** -21 * length(origin));
}

function* cleanedUp(piece: Request, colliders: readonly PlacedShape[], warn: Warn): Work<Request> {
  const { mesh, transform } = piece;
  boxOfPiece(piece); // It throws for a size that no later arithmetic is ready for.
  const unscale = pointAt(
    transform.scale.map((factor) => 1 / (factor || 1)),
    0,
  );
  const obstacles = colliders
    .filter(({ shape }) => !shape.core)
    .map((collider) => collisionMeshIn(transform, colliderSurface(collider)).surface)
    .map((surface) => ({
      ...surface,
      positions: mapPoints(surface.positions, (point) => multiply(point, unscale)),
    }));
  // Panels that face one another before they are sewn would pass for two skins.
  const isOneSheet = piece.edgeLength !== 'source' && !mesh.lines;
  return {
    ...piece,
    mesh: yield* cleanUp(mesh, warn, obstacles, {
      isOneSheet,
      isCarried: piece.isCarried,
      rigid: piece.panels?.rigid,
    }),
  };
}

/** A piece keeps clear of the later ones as they are, so each of those can always stay as it is. */
function* resampleInTurn(
  requests: readonly Request[],
  colliders: readonly PlacedShape[],
  warn: Warn,
): Generator<number, Mesh[]> {
  const pieces = [...requests];
  for (const [p, request] of requests.entries()) {
    const [from, to] = [p, p + 1].map((n) => (CLEANED * n) / requests.length);
    if (request.isRaw) pieces[p] = yield* within(from, to, cleanedUp(request, colliders, warn));
  }
  const due = pieces.flatMap(({ edgeLength }, p) => (edgeLength === 'source' ? [] : p));
  const boxes = due.length > 0 ? pieces.map(boxOfPiece) : [];
  const leastGap = due.length > 0 ? leastGapOf(pieces, boxes) : 0;
  for (const [n, p] of due.entries()) {
    const [from, to] = [n, n + 1].map((k) => CLEANED + ((1 - CLEANED) * k) / due.length);
    yield from;
    const piece = pieces[p];
    const ownBox = usedBox(pieceSurface(piece).surface);
    const margin = leastGap + distance(ownBox.low, ownBox.high) / 2;
    const neighbours = pieces.filter((_, k) => k !== p && overlap(boxes[k], boxes[p], margin));
    const obstacles = [...neighbours.map(pieceSurface), ...colliders.map(colliderSurface)]
      .map((placed) => collisionMeshIn(piece.transform, placed))
      .filter(({ surface, radius }) => overlap(usedBox(surface), ownBox, margin + radius));
    const work = resample(piece, { obstacles, leastGap }, warn);
    pieces[p] = { ...piece, mesh: yield* within(from, to, work) };
  }
  return pieces.map(({ mesh }) => mesh);
}

/** The mesh of each piece. One whose `edgeLength` is `source` is not resampled, and is an obstacle. */
export function resamplePieces(
  pieces: readonly Request[],
  colliders: readonly PlacedShape[] = [],
  { signal, progress, warn = () => {} }: Listeners = {},
): Promise<Mesh[]> {
  return inSlices(resampleInTurn(pieces, colliders, warn), signal, progress);
}
