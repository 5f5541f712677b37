/** Tells creases from noise, and from folds too fine for the edge length. */
import { cornersOf } from '../../geometry/surface.ts';
import { TriangleTree } from '../../geometry/triangle-tree.ts';
import { areaNormal, distance, dot, normalize, pointAt } from '../../geometry/vector.ts';
import { next, triangleOf } from '../../mesh/half-edges.ts';
import { traceCurves, type Curve } from './curve.ts';
import { nearestIn, Projector } from './projector.ts';
import type { Source } from './source.ts';
import {
  CREASE_BREAK_ANGLE,
  CREASE_CLEARANCE,
  CREASE_CLEARANCE_SLOPE,
  CREASE_COSINE,
  MIN_CREASE_LENGTH,
  MIN_STRAIGHT_CREASE_LENGTH,
} from './tuning.ts';

function sharpEdges(source: Source, borders: ReadonlySet<number>): number[] {
  const { indices, mates } = source;
  const normals = new Float64Array(indices.length);
  for (let t = 0; t < indices.length / 3; t++) {
    normals.set(normalize(areaNormal(...cornersOf(source, t))), 3 * t);
  }
  const normalAt = (c: number) => pointAt(normals, triangleOf(c));
  const sharp: number[] = [];
  mates.forEach((mate, c) => {
    if (c < mate && mates[mate] === c && dot(normalAt(c), normalAt(mate)) < CREASE_COSINE)
      sharp.push(c);
  });
  return sharp.filter((c) => !borders.has(c) && !borders.has(mates[c]));
}

function isLong(curve: Curve, edge: number): boolean {
  const isStraight = distance(curve.at(0), curve.at(curve.length)) > 0.999 * curve.length;
  return curve.length >= (isStraight ? MIN_STRAIGHT_CREASE_LENGTH : MIN_CREASE_LENGTH) * edge;
}

/** The edges to keep as creases, beside the `borders` that are kept in any case. */
export function findCreases(source: Source, borders: readonly number[], edge: number): number[] {
  const { positions, indices } = source;
  const kept = new Set(borders);
  const sharp = sharpEdges(source, kept);
  const endsOf = (c: number) => [indices[c], indices[next(c)]];
  const joints = new Set(borders.flatMap(endsOf));
  const stops = new Set(joints);
  for (const curve of traceCurves(source, sharp, (i) => stops.has(i))) {
    curve.vertices.forEach(
      (i, n) => curve.turnAt(n, edge / 2) > CREASE_BREAK_ANGLE && stops.add(i),
    );
  }
  const longAmong = (edges: number[]) =>
    traceCurves(source, edges, (i) => stops.has(i)).filter((curve) => isLong(curve, edge));
  const candidates = longAmong(sharp).sort((a, b) => b.length - a.length);
  if (candidates.length === 0) return [];

  const segments = [...borders, ...candidates.flatMap((curve) => curve.edges)];
  const corners = segments.flatMap((c) => [indices[c], ...endsOf(c)]);
  const lines = { positions, indices: Uint32Array.from(corners) };
  const tree = new TriangleTree(lines);
  const projector = new Projector(source, source.twins);
  const isCrowded = (curve: Curve, offset: number): boolean => {
    const half = curve.edges[curve.edgeAt(offset)];
    const sides = [half, source.mates[half]].map(triangleOf);
    const point = curve.at(offset);
    const clearance = Math.min(
      CREASE_CLEARANCE * edge,
      joints.has(curve.vertices[0]) ? CREASE_CLEARANCE_SLOPE * offset : Infinity,
      joints.has(curve.vertices[curve.edges.length])
        ? CREASE_CLEARANCE_SLOPE * (curve.length - offset)
        : Infinity,
    );
    let crowded = false;
    tree.near([point], clearance, (n) => {
      if (crowded || !kept.has(segments[n])) return;
      const other = nearestIn(lines, n, point);
      // The next pleat may be near in space, and yet far over the cloth.
      crowded =
        distance(point, other) < clearance &&
        sides.some((t) => projector.reaches(t, other, 1e-6 * edge));
    });
    return crowded;
  };
  const hasRoom = (curve: Curve, n: number): boolean => {
    const [from, to] = [curve.offsets[n], curve.offsets[n + 1]];
    const inset = Math.min((to - from) / 10, edge);
    return ![from + inset, (from + to) / 2, to - inset].some((offset) => isCrowded(curve, offset));
  };
  return candidates.flatMap((curve) => {
    const runs = longAmong(curve.edges.filter((_, n) => hasRoom(curve, n)));
    const edges = runs.flatMap((run) => run.edges);
    for (const c of edges) {
      kept.add(c);
      for (const i of endsOf(c)) joints.add(i);
    }
    return edges;
  });
}
