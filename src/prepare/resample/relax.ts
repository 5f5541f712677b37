/** Moves the vertices of a mesh over the source, or along their curves. */
import {
  addScaled,
  dot,
  normalize,
  pointAt,
  subtract,
  type Vector,
} from '../../geometry/vector.ts';
import { next, previous } from '../../mesh/half-edges.ts';
import { FIXED, FREE, type EditableMesh } from './editable-mesh.ts';
import { canMove, Facet, unfolds } from './shape.ts';
import { MAX_LIFT, MENDING_STEPS, MIN_MOVE, STIFFENING } from './tuning.ts';

const point = new Float64Array(3);
const facet = new Facet();

/** The offsets of the two neighbours of vertex `i` on its curve. */
function neighbourOffsets(mesh: EditableMesh, i: number): [number, number] {
  const { indices, curveOf, laterCorners } = mesh;
  const curve = mesh.constraints[i];
  const offsets = [];
  for (let c = mesh.firstCorners[i]; c >= 0; c = laterCorners[c]) {
    if (curveOf[c] === curve) offsets.push(mesh.offsetOf(indices[next(c)], curve));
    if (curveOf[previous(c)] === curve) offsets.push(mesh.offsetOf(indices[previous(c)], curve));
  }
  return [Math.min(...offsets), Math.max(...offsets)];
}

function slide(mesh: EditableMesh, i: number, move: Float64Array): boolean {
  const { wedges, sourceFaces, laterCorners } = mesh;
  const curve = mesh.curves[mesh.constraints[i]];
  const from = mesh.offsets[i];
  const [low, high] = neighbourOffsets(mesh, i);
  const tangent = normalize(subtract(curve.at(high), curve.at(low)));
  const step = dot(tangent, [move[0], move[1], move[2]]) || 0;
  if (Math.abs(step) < MIN_MOVE * mesh.sizes[i]) return false;
  const to = Math.min(Math.max(from + step, (low + from) / 2), (from + high) / 2);
  point.set(curve.at(to));
  if (!canMove(mesh, i, point)) return false;
  const done: number[] = [];
  for (let c = mesh.firstCorners[i]; c >= 0; c = laterCorners[c]) {
    if (done.includes(wedges[c])) continue;
    done.push(wedges[c]);
    sourceFaces[wedges[c]] = mesh.follow(sourceFaces[wedges[c]], curve, from, to);
  }
  mesh.offsets[i] = to;
  mesh.place(i, point);
  return true;
}

/** Moves a vertex by as much of `move` as the source allows. Returns whether it has moved. */
function shift(mesh: EditableMesh, i: number, move: Float64Array): boolean {
  const { positions: p, projector, constraints } = mesh;
  if (constraints[i] !== FREE) return constraints[i] !== FIXED && slide(mesh, i, move);
  if (!(move[0] ** 2 + move[1] ** 2 + move[2] ** 2 > (MIN_MOVE * mesh.sizes[i]) ** 2)) return false;
  const wedge = mesh.wedges[mesh.firstCorners[i]];
  const x = p[3 * i] + move[0];
  const sourceFace = projector.walk(
    mesh.sourceFaces[wedge],
    x,
    p[3 * i + 1] + move[1],
    p[3 * i + 2] + move[2],
  );
  if (!canMove(mesh, i, projector.point) && !unfolds(mesh, i, projector.point)) return false;
  mesh.sourceFaces[wedge] = sourceFace;
  mesh.place(i, projector.point);
  return true;
}

const move = new Float64Array(3);

/** Moves each vertex towards the middle of its triangles, which evens out their areas. */
export function centre(mesh: EditableMesh): void {
  const { positions: p, indices, laterCorners, sizes } = mesh;
  for (let i = 0; i < mesh.vertexSlots; i++) {
    if (mesh.degrees[i] === 0) continue;
    let total = 0;
    move[0] = move[1] = move[2] = 0;
    for (let c = mesh.firstCorners[i]; c >= 0; c = laterCorners[c]) {
      const a = indices[next(c)];
      const b = indices[previous(c)];
      const size = sizes[i] + sizes[a] + sizes[b];
      const weight = facet.set(p, i, p, a, b).area / (size * size * size);
      total += weight;
      for (let k = 0; k < 3; k++)
        move[k] += weight * (p[3 * a + k] + p[3 * b + k] - 2 * p[3 * i + k]);
    }
    for (let k = 0; k < 3; k++) move[k] /= 2 * total;
    shift(mesh, i, move);
  }
}

/** The mean length of each vertex's edges. */
function meanLengths(mesh: EditableMesh): Float64Array {
  const { indices, degrees } = mesh;
  const means = new Float64Array(mesh.vertexSlots);
  for (let c = 0; c < mesh.cornerSlots; c++) {
    if (indices[c] < 0) continue;
    const a = indices[c];
    const b = indices[next(c)];
    const half = mesh.distance(a, b) / 2;
    means[a] += half / degrees[a];
    means[b] += half / degrees[b];
  }
  return means;
}

/** Makes each edge as long as those around it. The springs stiffen, so the worst edges gain most. */
export function equalise(mesh: EditableMesh): void {
  const { positions: p, indices, laterCorners, curveOf } = mesh;
  const means = meanLengths(mesh);
  for (let i = 0; i < mesh.vertexSlots; i++) {
    if (mesh.degrees[i] === 0) continue;
    let total = 0;
    move[0] = move[1] = move[2] = 0;
    const isFree = mesh.constraints[i] === FREE;
    for (let c = mesh.firstCorners[i]; c >= 0; c = laterCorners[c]) {
      // Around a free vertex, each neighbour follows one corner.
      for (let other = next(c); other !== c; other = isFree ? c : next(other)) {
        const n = indices[other];
        const length = mesh.distance(i, n);
        const strain = (2 * length) / (means[i] + means[n]) - 1;
        const share = curveOf[other === next(c) ? c : other] >= 0 ? 2 : 1;
        const stiffness = share * (1 + STIFFENING * strain * strain);
        total += share * (1 + 3 * STIFFENING * strain * strain);
        const pull = (stiffness * strain) / (strain + 1);
        for (let k = 0; k < 3; k++) move[k] += pull * (p[3 * n + k] - p[3 * i + k]);
      }
    }
    for (let k = 0; k < 3; k++) move[k] *= 2 / total;
    shift(mesh, i, move);
  }
}

/** If vertex `i` were at that place, which is left in `point`. */
function worstQualityAt(mesh: EditableMesh, i: number, place: Vector): number {
  const { positions: p, indices, laterCorners } = mesh;
  point.set(place);
  let worst = 1;
  for (let c = mesh.firstCorners[i]; c >= 0; c = laterCorners[c]) {
    worst = Math.min(worst, facet.set(point, 0, p, indices[next(c)], indices[previous(c)]).quality);
  }
  return worst;
}

/**
 * Steps a free vertex towards and away from its neighbours while that improves its worst triangle.
 * It may leave the source, which is the only way out in a fold finer than the triangles.
 */
export function improve(mesh: EditableMesh, i: number): void {
  if (mesh.constraints[i] !== FREE) return;
  const { positions, indices, laterCorners, projector, sourceFaces } = mesh;
  const wedge = mesh.wedges[mesh.firstCorners[i]];
  const liftOf = (at: Vector) => (projector.walk(sourceFaces[wedge], ...at), projector.distance);
  let quality = worstQualityAt(mesh, i, pointAt(positions, i));
  for (const step of MENDING_STEPS.flatMap((share) => [share, -share])) {
    for (let c = mesh.firstCorners[i]; c >= 0; c = laterCorners[c]) {
      const from = pointAt(positions, i);
      const towards = normalize(subtract(pointAt(positions, indices[next(c)]), from));
      const to = addScaled(from, towards, step * mesh.sizes[i]);
      const reached = worstQualityAt(mesh, i, to);
      if (!(reached > 1.02 * quality) || !canMove(mesh, i, point)) continue;
      if (liftOf(to) > Math.max(liftOf(from), MAX_LIFT * mesh.sizes[i])) continue;
      mesh.place(i, to);
      sourceFaces[wedge] = projector.walk(sourceFaces[wedge], ...to);
      quality = reached;
    }
  }
}
