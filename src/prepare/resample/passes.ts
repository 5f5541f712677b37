/** Each pass visits every edge of a mesh once. */
import { cosineAt } from '../../geometry/vector.ts';
import { next, previous } from '../../mesh/half-edges.ts';
import { FREE, type EditableMesh } from './editable-mesh.ts';
import { collapse, flip, split } from './edits.ts';
import { Facet } from './shape.ts';
import {
  BALANCE_NOISE,
  COLLAPSE_LENGTH,
  COUNT_TOLERANCE,
  FLIP_QUALITY,
  MAX_LENGTH_AFTER_COLLAPSE,
  MIN_BALANCE_PRIORITY,
  MIN_DEGREE_GAIN,
} from './tuning.ts';

/** Halves the edges that are over `limit`, and returns how many. */
export function splitLong(mesh: EditableMesh, limit: number): number {
  let count = 0;
  const old = mesh.vertexSlots;
  // A split hands an old edge to the new triangle, so those are visited too.
  for (let c = 0; c < mesh.cornerSlots; c++) {
    if (!mesh.representsEdge(c)) continue;
    const a = mesh.indices[c];
    const b = mesh.indices[next(c)];
    if (a >= old || b >= old || mesh.relativeLength(a, b) <= limit) continue;
    split(mesh, c);
    count++;
  }
  return count;
}

export function collapseEither(mesh: EditableMesh, c: number, longest: number): boolean {
  const a = mesh.indices[c];
  const b = mesh.indices[next(c)];
  if (collapse(mesh, c, a, longest)) return true;
  return (
    (mesh.constraints[a] !== FREE || mesh.constraints[b] !== FREE) && collapse(mesh, c, b, longest)
  );
}

/** A vertex takes part in one collapse at most, so that none swallows a whole region. */
export function collapseShort(mesh: EditableMesh, limit: number): number {
  const { indices } = mesh;
  const busy = new Uint8Array(mesh.vertexSlots);
  let count = 0;
  for (let c = 0; c < mesh.cornerSlots; c++) {
    if (!mesh.representsEdge(c)) continue;
    const a = indices[c];
    const b = indices[next(c)];
    const length = mesh.relativeLength(a, b);
    if (length >= limit || busy[a] || busy[b]) continue;
    if (!collapseEither(mesh, c, length < COLLAPSE_LENGTH / 2 ? 2 : MAX_LENGTH_AFTER_COLLAPSE))
      continue;
    busy[a] = busy[b] = 1;
    count++;
  }
  return count;
}

export function maxRelativeLength(mesh: EditableMesh): number {
  const { indices } = mesh;
  let longest = 0;
  for (let c = 0; c < mesh.cornerSlots; c++) {
    if (mesh.representsEdge(c))
      longest = Math.max(longest, mesh.relativeLength(indices[c], indices[next(c)]));
  }
  return longest;
}

/** From 0 to 1, and always the same for one number. */
function noise(n: number): number {
  const mixed = Math.imul(n ^ (n >>> 15), 0x2c1b3c6d);
  return (Math.imul(mixed ^ (mixed >>> 13), 0x297a2d39) >>> 0) / 2 ** 32;
}

/** How many triangles there are, and how many equilateral ones of the wanted sizes would fit. */
function countTriangles(mesh: EditableMesh): { count: number; wanted: number } {
  const { positions, indices, sizes } = mesh;
  const facet = new Facet();
  let [count, wanted] = [0, 0];
  for (let c = 0; c < mesh.cornerSlots; c += 3) {
    if (indices[c] < 0) continue;
    const size = (sizes[indices[c]] + sizes[indices[c + 1]] + sizes[indices[c + 2]]) / 3;
    const { area } = facet.set(positions, indices[c], positions, indices[c + 1], indices[c + 2]);
    wanted += area / ((Math.sqrt(3) / 4) * size * size);
    count++;
  }
  return { count, wanted };
}

/**
 * Splits the longest edges or collapses the shortest, until the mean is right. `SPLIT_LENGTH` and
 * `COLLAPSE_LENGTH` alone would let the number of vertices be off by half. Noise spreads the edits
 * over a lattice, whose edges are all alike.
 */
export function balance(mesh: EditableMesh): void {
  const { count, wanted } = countTriangles(mesh);
  const sign = Math.sign(wanted - count);
  let left = Math.floor(Math.abs(wanted - count) / 2);
  if (left <= (COUNT_TOLERANCE * wanted) / 2) return;
  const priorities = new Float32Array(mesh.cornerSlots).map((_, c) => {
    if (!mesh.representsEdge(c)) return -Infinity;
    return (
      sign * (mesh.relativeLength(mesh.indices[c], mesh.indices[next(c)]) - 1) +
      BALANCE_NOISE * noise(c)
    );
  });
  const least = Math.max(
    priorities.toSorted()[Math.max(priorities.length - 1 - left, 0)],
    MIN_BALANCE_PRIORITY,
  );
  const busy = new Uint8Array(mesh.vertexSlots + left);
  for (let c = 0; c < priorities.length && left > 0; c++) {
    if (priorities[c] < least || mesh.indices[c] < 0) continue;
    const a = mesh.indices[c];
    const b = mesh.indices[next(c)];
    if (busy[a] || busy[b]) continue;
    if (sign > 0) busy[split(mesh, c)] = 1;
    else if (!collapseEither(mesh, c, MAX_LENGTH_AFTER_COLLAPSE)) continue;
    busy[a] = busy[b] = 1;
    left--;
  }
}

/** Flips the edges whose opposite angles add up to more than 180°, as for a Delaunay mesh. */
export function flipForAngles(mesh: EditableMesh): void {
  const { positions, indices, curveOf } = mesh;
  for (let c = 0; c < mesh.cornerSlots; c++) {
    if (indices[c] < 0 || curveOf[c] >= 0) continue;
    const a = indices[c];
    const b = indices[next(c)];
    // One of the two angles is obtuse, and that half-edge does the work.
    const cosine = cosineAt(positions, indices[previous(c)], a, b);
    if (cosine >= 0) continue;
    const twin = mesh.halfEdge(b, a);
    if (cosine + cosineAt(positions, indices[previous(twin)], a, b) < -1e-6) {
      flip(mesh, c, twin, FLIP_QUALITY.forAngles);
    }
  }
}

/** Flips edges to bring every wedge nearer to one triangle for each 60° of its angle. */
export function flipForDegrees(mesh: EditableMesh): void {
  const { positions, indices, curveOf, wedges, constraints } = mesh;
  const excess = new Float32Array(mesh.wedgeSlots);
  for (let c = 0; c < mesh.cornerSlots; c++) {
    const i = indices[c];
    if (i < 0) continue;
    if (constraints[i] === FREE) excess[wedges[c]] = mesh.degrees[i] - 6;
    else {
      const cosine = cosineAt(positions, i, indices[next(c)], indices[previous(c)]);
      excess[wedges[c]] += 1 - (Math.acos(cosine) || 0) / (Math.PI / 3);
    }
  }
  for (let c = 0; c < mesh.cornerSlots; c++) {
    if (curveOf[c] >= 0 || !mesh.representsEdge(c)) continue;
    const gain = excess[wedges[c]] + excess[wedges[next(c)]] - excess[wedges[previous(c)]];
    if (gain <= 0) continue;
    const twin = mesh.halfEdge(indices[next(c)], indices[c]);
    if (
      gain - excess[wedges[previous(twin)]] <= MIN_DEGREE_GAIN ||
      !flip(mesh, c, twin, FLIP_QUALITY.forDegrees)
    )
      continue;
    for (const half of [c, twin]) {
      excess[wedges[half]]--;
      excess[wedges[previous(half)]]++;
    }
  }
}
