/**
 * Which way to move two triangles so that they cross less. It is the gradient of the length of their
 * common segment, after Volino and Magnenat-Thalmann, "Resolving Surface Collisions through
 * Intersection Contour Minimization" (2006). It needs no history, and no inside or outside.
 */
import { segmentMeetsTriangle } from '../../geometry/intersections.ts';
import { weightsIn } from '../../geometry/proximity.ts';
import { cornersOf, type Surface } from '../../geometry/surface.ts';
import {
  addScaled,
  areaNormal,
  distance,
  dot,
  length,
  normalize,
  pointAt,
  scaled,
  subtract,
  type Vector,
} from '../../geometry/vector.ts';
import { MIN_PIERCING_SINE } from './tuning.ts';

export type Push = (vertex: number, by: Vector) => void;

/** An end of the common segment. `pull` passes a force on that point to the vertices that place it. */
interface End {
  point: Vector;
  pull: (force: Vector, push: Push) => void;
}

/** Where the edges of triangle `own` go through triangle `other`. */
function piercings(surface: Surface, own: number, other: number): End[] {
  const [edges, face] = [own, other].map((t) => pointAt(surface.indices, t));
  const corners = cornersOf(surface, other);
  const normal = normalize(areaNormal(...corners));
  return edges.flatMap((i, n) => {
    const k = edges[(n + 1) % 3];
    const [p, q] = [pointAt(surface.positions, i), pointAt(surface.positions, k)];
    if (face.includes(i) || face.includes(k) || !segmentMeetsTriangle(p, q, corners)) return [];
    const edge = subtract(q, p);
    const rise = dot(edge, normal);
    const share = Math.min(Math.max(dot(subtract(corners[0], p), normal) / rise, 0), 1);
    if (Number.isNaN(share)) return [];
    const point = addScaled(p, edge, share);
    const slope = Math.sign(rise) * Math.max(Math.abs(rise), MIN_PIERCING_SINE * length(edge));
    const pull = (force: Vector, push: Push) => {
      const onFace = scaled(normal, dot(edge, force) / slope);
      push(i, scaled(subtract(force, onFace), 1 - share));
      push(k, scaled(subtract(force, onFace), share));
      weightsIn(corners, point).forEach((weight, c) => push(face[c], scaled(onFace, weight)));
    };
    return { point, pull };
  });
}

/** Pushes the corners of two crossing triangles. Returns the length of their common segment. */
export function shortenCrossing(surface: Surface, a: number, b: number, push: Push): number {
  const shared = pointAt(surface.indices, a).filter((i) => pointAt(surface.indices, b).includes(i));
  const ends = [
    ...piercings(surface, a, b),
    ...piercings(surface, b, a),
    ...shared.map((i): End => {
      return { point: pointAt(surface.positions, i), pull: (force) => push(i, force) };
    }),
  ];
  // An edge that meets an edge gives one end twice.
  const farthestFrom = (from: End) =>
    ends.reduce((best, end) =>
      distance(end.point, from.point) > distance(best.point, from.point) ? end : best,
    );
  if (ends.length < 2) return 0;
  const first = farthestFrom(ends[0]);
  const second = farthestFrom(first);
  const span = distance(first.point, second.point);
  if (span === 0) return 0;
  const way = scaled(subtract(second.point, first.point), 1 / span);
  first.pull(way, push);
  second.pull(scaled(way, -1), push);
  return span;
}
