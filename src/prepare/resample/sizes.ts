/** Shortens the wanted edge length where the full one would lose a fold, or need slivers. */
import { distance, pointAt, addScaled, subtract } from '../../geometry/vector.ts';
import { next } from '../../mesh/half-edges.ts';
import { FIXED, FREE, type EditableMesh } from './editable-mesh.ts';
import { projectMiddle } from './edits.ts';
import {
  GRADATION,
  MAX_SAG,
  MAX_SIZE_GROWTH,
  MIN_FEATURE_GAP,
  MIN_SIZE,
  MIN_SIZE_IN_FOLDS,
} from './tuning.ts';

/** How far the middle of a half-edge is from the source, or from its curve. */
function sagOf(mesh: EditableMesh, c: number): number {
  const curve = mesh.curveOf[c];
  if (curve < 0) {
    projectMiddle(mesh, c);
    return mesh.projector.distance;
  }
  const [a, b] = [mesh.indices[c], mesh.indices[next(c)]];
  const [from, to] = [pointAt(mesh.positions, a), pointAt(mesh.positions, b)];
  const offset = (mesh.offsetOf(a, curve) + mesh.offsetOf(b, curve)) / 2;
  return distance(mesh.curves[curve].at(offset), addScaled(from, subtract(to, from), 0.5));
}

/** Whether half-edge `c` joins two features that stay apart. In a corner, finer would not help. */
function isBetweenFeatures(
  { indices, constraints, origins, curves, curveOf }: EditableMesh,
  c: number,
): boolean {
  const a = indices[c];
  const b = indices[next(c)];
  if (constraints[a] === FREE || constraints[b] === FREE) return false;
  if (constraints[a] === FIXED && constraints[b] === FIXED) return true;
  const endsOf = (i: number) =>
    constraints[i] === FIXED
      ? [origins[i]]
      : [curves[constraints[i]].vertices[0], curves[constraints[i]].vertices.at(-1)];
  return curveOf[c] < 0 && !endsOf(a).some((end) => endsOf(b).includes(end));
}

/** Lowers the sizes around those that are low, so that they change slowly. */
function grade(mesh: EditableMesh): void {
  const { sizes, indices, laterCorners } = mesh;
  const queue: number[] = [];
  const queued = new Uint8Array(mesh.vertexSlots);
  for (let i = 0; i < mesh.vertexSlots; i++) {
    if (mesh.degrees[i] > 0 && sizes[i] < mesh.edge) queued[i] = Math.sign(queue.push(i));
  }
  for (const i of queue) {
    queued[i] = 0;
    for (let c = mesh.firstCorners[i]; c >= 0; c = laterCorners[c]) {
      for (let other = next(c); other !== c; other = next(other)) {
        const k = indices[other];
        const most = sizes[i] + GRADATION * mesh.distance(i, k);
        if (sizes[k] <= 1.01 * most) continue;
        sizes[k] = most;
        queued[k] ||= Math.sign(queue.push(k));
      }
    }
  }
}

export function adaptSizes(mesh: EditableMesh): void {
  const { edge, sizes, indices } = mesh;
  const sags = new Float64Array(mesh.vertexSlots);
  const squares = new Float64Array(mesh.vertexSlots);
  const featureSizes = new Float64Array(mesh.vertexSlots).fill(edge);
  for (let c = 0; c < mesh.cornerSlots; c++) {
    if (!mesh.representsEdge(c)) continue;
    const a = indices[c];
    const b = indices[next(c)];
    const length = mesh.distance(a, b);
    if (length < MIN_FEATURE_GAP * edge && isBetweenFeatures(mesh, c)) {
      for (const i of [a, b]) featureSizes[i] = Math.min(featureSizes[i], length / MIN_FEATURE_GAP);
    }
    if (length < MIN_SIZE * edge) continue;
    const sag = sagOf(mesh, c);
    sags[a] += sag;
    sags[b] += sag;
    squares[a] += length * length;
    squares[b] += length * length;
  }
  for (let i = 0; i < mesh.vertexSlots; i++) {
    // The sag of a chord goes with the square of its length.
    const fit = sags[i] > 0 ? Math.sqrt((MAX_SAG * edge * squares[i]) / sags[i]) : edge;
    const wanted = Math.min(
      Math.max(fit, MIN_SIZE_IN_FOLDS * edge),
      Math.max(featureSizes[i], MIN_SIZE * edge),
    );
    // It grows by degrees, or a fold would be lost as soon as it is resolved.
    sizes[i] = Math.min(wanted, MAX_SIZE_GROWTH * sizes[i]);
  }
  grade(mesh);
}
