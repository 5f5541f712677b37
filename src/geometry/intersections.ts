/**
 * The judge: an exact edge-triangle test. It shares no code and no idea with the shaders, so it can
 * check them. Every decision is the sign of an exact determinant, and touching counts as crossing.
 */
import { orient2d, orient3d } from 'robust-predicates';
import { cornersOf, type Surface } from './surface.ts';
import { TriangleTree } from './triangle-tree.ts';
import { pointAt, type Vector } from './vector.ts';
import { atOnce, inTurn, within, type Work } from './work.ts';

export type Triangle = readonly [Vector, Vector, Vector];

const side = (a: Vector, b: Vector, c: Vector, d: Vector): number =>
  Math.sign(orient3d(a[0], a[1], a[2], b[0], b[1], b[2], c[0], c[1], c[2], d[0], d[1], d[2]));

const agree = (signs: number[]): boolean => !(signs.includes(1) && signs.includes(-1));

/** Whether the shadows of a segment and a triangle meet, on the plane of axes `u` and `v`. */
function shadowsMeet(p: Vector, q: Vector, triangle: Triangle, u: number, v: number): boolean {
  const turn = (a: Vector, b: Vector, c: Vector) =>
    Math.sign(orient2d(a[u], a[v], b[u], b[v], c[u], c[v]));
  // Two convex shapes are apart exactly when a line along a side of one has them on either side.
  // The axes stand in for the ends of shapes that have collapsed onto one line.
  const segment = [p, q];
  const apartOnAxis = (k: number) =>
    Math.max(p[k], q[k]) < Math.min(...triangle.map((c) => c[k])) ||
    Math.min(p[k], q[k]) > Math.max(...triangle.map((c) => c[k]));
  const apartAlong = (a: Vector, b: Vector, own: readonly Vector[], other: readonly Vector[]) => {
    const sign = turn(a, b, other[0]);
    return (
      sign !== 0 &&
      other.every((c) => turn(a, b, c) === sign) &&
      own.every((c) => turn(a, b, c) !== sign)
    );
  };
  return !(
    apartOnAxis(u) ||
    apartOnAxis(v) ||
    apartAlong(p, q, segment, triangle) ||
    triangle.some((a, k) => apartAlong(a, triangle[(k + 1) % 3], triangle, segment))
  );
}

/** Whether the closed segment pq and the closed triangle have a point in common. */
export function segmentMeetsTriangle(p: Vector, q: Vector, triangle: Triangle): boolean {
  const [a, b, c] = triangle;
  const [sideOfP, sideOfQ] = [side(a, b, c, p), side(a, b, c, q)];
  if (sideOfP * sideOfQ > 0) return false;
  if (!agree([side(p, q, a, b), side(p, q, b, c), side(p, q, c, a)])) return false;
  if (sideOfP !== 0 || sideOfQ !== 0) return true;
  // All in one plane. At least one of the three shadows then shows them faithfully.
  return [0, 1, 2].every((u) => shadowsMeet(p, q, triangle, u, (u + 1) % 3));
}

export interface Crossing {
  edge: readonly [number, number];
  triangle: number;
}

/** Whether an edge of one closed triangle meets the other. */
export function trianglesMeet(a: Triangle, b: Triangle): boolean {
  const pierces = (edges: Triangle, face: Triangle) =>
    edges.some((p, k) => segmentMeetsTriangle(p, edges[(k + 1) % 3], face));
  return pierces(a, b) || pierces(b, a);
}

/** Each edge of `edged` and triangle of `faced` that meet. Within one surface they share no vertex. */
export function* crossingsOf(
  edged: Surface,
  faced: Surface,
  built?: TriangleTree,
): Work<Crossing[]> {
  const tree = built ?? (yield* within(0, 0.2, TriangleTree.build(faced)));
  const { positions, indices } = edged;
  const crossings: Crossing[] = [];
  const seen = new Set<number>();
  const testing = inTurn(indices, (a, corner) => {
    const b = indices[corner % 3 === 2 ? corner - 2 : corner + 1];
    const key = Math.min(a, b) * positions.length + Math.max(a, b);
    if (seen.has(key)) return;
    seen.add(key);
    const [p, q] = [pointAt(positions, a), pointAt(positions, b)];
    tree.near([p, q], 0, (triangle) => {
      const corners = pointAt(faced.indices, triangle);
      if (edged === faced && (corners.includes(a) || corners.includes(b))) return;
      if (segmentMeetsTriangle(p, q, cornersOf(faced, triangle))) {
        crossings.push({ edge: [a, b], triangle });
      }
    });
  });
  yield* within(0.2, 1, testing);
  return crossings;
}

/** Every edge and triangle that meet and share no vertex. */
export function findCrossings(surface: Surface): Crossing[] {
  const { positions } = surface;
  for (let i = 0; i < positions.length; i++) {
    if (!Number.isFinite(positions[i])) throw new RangeError('A position is not finite.');
  }
  return atOnce(crossingsOf(surface, surface));
}

export const countIntersections = (surface: Surface): number => findCrossings(surface).length;

/** The edges of either surface that meet triangles of the other. `tree` is over `b`. */
export function* crossingsBetween(a: Surface, b: Surface, tree?: TriangleTree): Work<number> {
  const ofA = yield* within(0, 0.5, crossingsOf(a, b, tree));
  return ofA.length + (yield* within(0.5, 1, crossingsOf(b, a))).length;
}

export const countCrossingsBetween = (a: Surface, b: Surface, tree?: TriangleTree): number =>
  atOnce(crossingsBetween(a, b, tree));
