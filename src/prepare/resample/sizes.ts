/** Shortens the wanted edge length where the full one would lose a fold, or need slivers. */
import { distance, pointAt, addScaled, subtract } from '../../geometry/vector.ts';
import { next } from '../../mesh/half-edges.ts';
import { FIXED, FREE, type Draft } from './draft.ts';
import { projectMiddle } from './edits.ts';

/** In edge lengths: how far the middles of a vertex's edges may be from the source, on average. */
const SAG = 0.05;
/** In edge lengths: the least size that a fold gets, and the least between two features. */
const FINEST_IN_FOLDS = 0.4;
const FINEST = 0.2;
/** An edge between two features may be this share of the size there. */
const TIGHTEST = 0.8;
/** A size grows by at most this much over a unit of distance. */
const SLOPE = 0.15;

/** How far the middle of a half-edge is from the source, or from its curve. */
function sagOf(draft: Draft, c: number): number {
  const curve = draft.curveOf[c];
  if (curve < 0) {
    projectMiddle(draft, c);
    return draft.projector.distance;
  }
  const [a, b] = [draft.indices[c], draft.indices[next(c)]];
  const [from, to] = [pointAt(draft.positions, a), pointAt(draft.positions, b)];
  const station = (draft.stationOf(a, curve) + draft.stationOf(b, curve)) / 2;
  return distance(draft.curves[curve].at(station), addScaled(from, subtract(to, from), 0.5));
}

/** Whether half-edge `c` joins two features that stay apart. In a corner, finer would not help. */
function isWedged({ indices, holds, origins, curves, curveOf }: Draft, c: number): boolean {
  const a = indices[c];
  const b = indices[next(c)];
  if (holds[a] === FREE || holds[b] === FREE) return false;
  if (holds[a] === FIXED && holds[b] === FIXED) return true;
  const endsOf = (i: number) =>
    holds[i] === FIXED
      ? [origins[i]]
      : [curves[holds[i]].vertices[0], curves[holds[i]].vertices.at(-1)];
  return curveOf[c] < 0 && !endsOf(a).some((end) => endsOf(b).includes(end));
}

/** Lowers the sizes around those that are low, so that they change slowly. */
function grade(draft: Draft): void {
  const { sizes, indices, laterCorners } = draft;
  const queue: number[] = [];
  const queued = new Uint8Array(draft.vertexSlots);
  for (let i = 0; i < draft.vertexSlots; i++) {
    if (draft.degrees[i] > 0 && sizes[i] < draft.edge) queued[i] = Math.sign(queue.push(i));
  }
  for (const i of queue) {
    queued[i] = 0;
    for (let c = draft.firstCorners[i]; c >= 0; c = laterCorners[c]) {
      for (let other = next(c); other !== c; other = next(other)) {
        const k = indices[other];
        const most = sizes[i] + SLOPE * draft.distance(i, k);
        if (sizes[k] <= 1.01 * most) continue;
        sizes[k] = most;
        queued[k] ||= Math.sign(queue.push(k));
      }
    }
  }
}

export function adaptSizes(draft: Draft): void {
  const { edge, sizes, indices } = draft;
  const sags = new Float64Array(draft.vertexSlots);
  const squares = new Float64Array(draft.vertexSlots);
  const rooms = new Float64Array(draft.vertexSlots).fill(edge);
  for (let c = 0; c < draft.cornerSlots; c++) {
    if (!draft.leads(c)) continue;
    const a = indices[c];
    const b = indices[next(c)];
    const length = draft.distance(a, b);
    if (length < TIGHTEST * edge && isWedged(draft, c)) {
      for (const i of [a, b]) rooms[i] = Math.min(rooms[i], length / TIGHTEST);
    }
    if (length < FINEST * edge) continue;
    const sag = sagOf(draft, c);
    sags[a] += sag;
    sags[b] += sag;
    squares[a] += length * length;
    squares[b] += length * length;
  }
  for (let i = 0; i < draft.vertexSlots; i++) {
    // The sag of a chord goes with the square of its length.
    const fit = sags[i] > 0 ? Math.sqrt((SAG * edge * squares[i]) / sags[i]) : edge;
    const wanted = Math.min(
      Math.max(fit, FINEST_IN_FOLDS * edge),
      Math.max(rooms[i], FINEST * edge),
    );
    // It grows by degrees, or a fold would be lost as soon as it is resolved.
    sizes[i] = Math.min(wanted, 1.15 * sizes[i]);
  }
  grade(draft);
}
