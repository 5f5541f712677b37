/** Moves the vertices of a draft over the source, or along their curves. */
import {
  addScaled,
  dot,
  normalize,
  pointAt,
  subtract,
  type Vector,
} from '../../geometry/vector.ts';
import { next, previous } from '../../mesh/half-edges.ts';
import { FIXED, FREE, type Draft } from './draft.ts';
import { canMove, Facet, unfolds } from './shape.ts';

/** A move of fewer sizes than this is not worth a walk. */
const STILL = 0.004;

const point = new Float64Array(3);
const facet = new Facet();

/** The stations of the two neighbours of vertex `i` on its curve. */
function neighbourStations(draft: Draft, i: number): [number, number] {
  const { indices, curveOf, laterCorners } = draft;
  const curve = draft.holds[i];
  const stations = [];
  for (let c = draft.firstCorners[i]; c >= 0; c = laterCorners[c]) {
    if (curveOf[c] === curve) stations.push(draft.stationOf(indices[next(c)], curve));
    if (curveOf[previous(c)] === curve) stations.push(draft.stationOf(indices[previous(c)], curve));
  }
  return [Math.min(...stations), Math.max(...stations)];
}

function slide(draft: Draft, i: number, move: Float64Array): boolean {
  const { wedges, homes, laterCorners } = draft;
  const curve = draft.curves[draft.holds[i]];
  const from = draft.stations[i];
  const [low, high] = neighbourStations(draft, i);
  const tangent = normalize(subtract(curve.at(high), curve.at(low)));
  const step = dot(tangent, [move[0], move[1], move[2]]) || 0;
  if (Math.abs(step) < STILL * draft.sizes[i]) return false;
  const to = Math.min(Math.max(from + step, (low + from) / 2), (from + high) / 2);
  point.set(curve.at(to));
  if (!canMove(draft, i, point)) return false;
  const done: number[] = [];
  for (let c = draft.firstCorners[i]; c >= 0; c = laterCorners[c]) {
    if (done.includes(wedges[c])) continue;
    done.push(wedges[c]);
    homes[wedges[c]] = draft.follow(homes[wedges[c]], curve, from, to);
  }
  draft.stations[i] = to;
  draft.place(i, point);
  return true;
}

/** Moves a vertex by as much of `move` as the source allows. Returns whether it has moved. */
function shift(draft: Draft, i: number, move: Float64Array): boolean {
  const { positions: p, projector, holds } = draft;
  if (holds[i] !== FREE) return holds[i] !== FIXED && slide(draft, i, move);
  if (!(move[0] ** 2 + move[1] ** 2 + move[2] ** 2 > (STILL * draft.sizes[i]) ** 2)) return false;
  const wedge = draft.wedges[draft.firstCorners[i]];
  const x = p[3 * i] + move[0];
  const home = projector.walk(
    draft.homes[wedge],
    x,
    p[3 * i + 1] + move[1],
    p[3 * i + 2] + move[2],
  );
  if (!canMove(draft, i, projector.point) && !unfolds(draft, i, projector.point)) return false;
  draft.homes[wedge] = home;
  draft.place(i, projector.point);
  return true;
}

const move = new Float64Array(3);

/** Moves each vertex towards the middle of its triangles, which evens out their areas. */
export function centre(draft: Draft): void {
  const { positions: p, indices, laterCorners, sizes } = draft;
  for (let i = 0; i < draft.vertexSlots; i++) {
    if (draft.degrees[i] === 0) continue;
    let total = 0;
    move[0] = move[1] = move[2] = 0;
    for (let c = draft.firstCorners[i]; c >= 0; c = laterCorners[c]) {
      const a = indices[next(c)];
      const b = indices[previous(c)];
      const size = sizes[i] + sizes[a] + sizes[b];
      const weight = facet.set(p, i, p, a, b).area / (size * size * size);
      total += weight;
      for (let k = 0; k < 3; k++)
        move[k] += weight * (p[3 * a + k] + p[3 * b + k] - 2 * p[3 * i + k]);
    }
    for (let k = 0; k < 3; k++) move[k] /= 2 * total;
    shift(draft, i, move);
  }
}

/** The mean length of each vertex's edges. */
function meanLengths(draft: Draft): Float64Array {
  const { indices, degrees } = draft;
  const means = new Float64Array(draft.vertexSlots);
  for (let c = 0; c < draft.cornerSlots; c++) {
    if (indices[c] < 0) continue;
    const a = indices[c];
    const b = indices[next(c)];
    const half = draft.distance(a, b) / 2;
    means[a] += half / degrees[a];
    means[b] += half / degrees[b];
  }
  return means;
}

/** Makes each edge as long as those around it. The springs stiffen, so the worst edges gain most. */
export function equalise(draft: Draft): void {
  const { positions: p, indices, laterCorners, curveOf } = draft;
  const means = meanLengths(draft);
  for (let i = 0; i < draft.vertexSlots; i++) {
    if (draft.degrees[i] === 0) continue;
    let total = 0;
    move[0] = move[1] = move[2] = 0;
    const isFree = draft.holds[i] === FREE;
    for (let c = draft.firstCorners[i]; c >= 0; c = laterCorners[c]) {
      // Around a free vertex, each neighbour follows one corner.
      for (let other = next(c); other !== c; other = isFree ? c : next(other)) {
        const n = indices[other];
        const length = draft.distance(i, n);
        const strain = (2 * length) / (means[i] + means[n]) - 1;
        const share = curveOf[other === next(c) ? c : other] >= 0 ? 2 : 1;
        const stiffness = share * (1 + 100 * strain * strain);
        total += share * (1 + 300 * strain * strain);
        const pull = (stiffness * strain) / (strain + 1);
        for (let k = 0; k < 3; k++) move[k] += pull * (p[3 * n + k] - p[3 * i + k]);
      }
    }
    for (let k = 0; k < 3; k++) move[k] *= 2 / total;
    shift(draft, i, move);
  }
}

function worstQualityAt(draft: Draft, i: number): number {
  const { positions: p, indices, laterCorners } = draft;
  let worst = 1;
  for (let c = draft.firstCorners[i]; c >= 0; c = laterCorners[c]) {
    worst = Math.min(worst, facet.set(p, i, p, indices[next(c)], indices[previous(c)]).quality);
  }
  return worst;
}

/** In sizes: the steps of `improve`, and how far from the source they may lead. */
const STEPS = [0.2, 0.1, 0.05];
const MOST_LIFT = 0.3;

/**
 * Steps a free vertex towards and away from its neighbours while that improves its worst triangle.
 * It may leave the source, which is the only way out in a fold finer than the triangles.
 */
export function improve(draft: Draft, i: number): void {
  if (draft.holds[i] !== FREE) return;
  const { positions, indices, laterCorners, projector, homes } = draft;
  const wedge = draft.wedges[draft.firstCorners[i]];
  const liftOf = (at: Vector) => (projector.walk(homes[wedge], ...at), projector.distance);
  for (const step of STEPS.flatMap((share) => [share, -share])) {
    for (let c = draft.firstCorners[i]; c >= 0; c = laterCorners[c]) {
      const from = pointAt(positions, i);
      const towards = normalize(subtract(pointAt(positions, indices[next(c)]), from));
      const to = addScaled(from, towards, step * draft.sizes[i]);
      point.set(to);
      if (!canMove(draft, i, point)) continue;
      if (liftOf(to) > Math.max(liftOf(from), MOST_LIFT * draft.sizes[i])) continue;
      const before = worstQualityAt(draft, i);
      draft.place(i, to);
      if (worstQualityAt(draft, i) > 1.02 * before)
        homes[wedge] = projector.walk(homes[wedge], ...to);
      else draft.place(i, from);
    }
  }
}
