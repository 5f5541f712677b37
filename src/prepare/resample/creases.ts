/** Tells creases from noise, and from folds too fine for the edge length. */
import { cornersOf } from '../../geometry/surface.ts';
import { TriangleTree } from '../../geometry/triangle-tree.ts';
import { areaNormal, distance, dot, normalize, pointAt } from '../../geometry/vector.ts';
import { next, triangleOf } from '../../mesh/half-edges.ts';
import { traceCurves, type Curve } from './curve.ts';
import { nearestIn, Projector } from './projector.ts';
import type { Source } from './source.ts';

/** The cosine between the faces of a crease is under this. */
const SHARP = Math.cos((44 * Math.PI) / 180);
/** A crease that turns by more than this counts as two. */
const KINK = (50 * Math.PI) / 180;
/** In edge lengths: the shortest crease, and the shortest straight one, which is no wrinkle. */
const SHORTEST = 5;
const SHORTEST_STRAIGHT = 2;
/** In edge lengths: how near to another feature a crease may run. */
const CLEARANCE = 0.6;
/** The clearance grows at this slope from an end where the crease joins a feature. */
const OPENING = 0.4;

function sharpEdges(source: Source, borders: ReadonlySet<number>): number[] {
  const { indices, mates } = source;
  const normals = new Float64Array(indices.length);
  for (let t = 0; t < indices.length / 3; t++) {
    normals.set(normalize(areaNormal(...cornersOf(source, t))), 3 * t);
  }
  const normalAt = (c: number) => pointAt(normals, triangleOf(c));
  const sharp: number[] = [];
  mates.forEach((mate, c) => {
    if (c < mate && mates[mate] === c && dot(normalAt(c), normalAt(mate)) < SHARP) sharp.push(c);
  });
  return sharp.filter((c) => !borders.has(c) && !borders.has(mates[c]));
}

function isLong(curve: Curve, edge: number): boolean {
  const isStraight = distance(curve.at(0), curve.at(curve.length)) > 0.999 * curve.length;
  return curve.length >= (isStraight ? SHORTEST_STRAIGHT : SHORTEST) * edge;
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
    curve.vertices.forEach((i, n) => curve.turnAt(n, edge / 2) > KINK && stops.add(i));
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
  const isCrowded = (curve: Curve, station: number): boolean => {
    const half = curve.edges[curve.edgeAt(station)];
    const sides = [half, source.mates[half]].map(triangleOf);
    const point = curve.at(station);
    const clearance = Math.min(
      CLEARANCE * edge,
      joints.has(curve.vertices[0]) ? OPENING * station : Infinity,
      joints.has(curve.vertices[curve.edges.length])
        ? OPENING * (curve.length - station)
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
    const [from, to] = [curve.stations[n], curve.stations[n + 1]];
    const inset = Math.min((to - from) / 10, edge);
    return ![from + inset, (from + to) / 2, to - inset].some((station) =>
      isCrowded(curve, station),
    );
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
