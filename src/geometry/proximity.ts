/** Finds primitives that nearly touch, in double precision. */
import type { Triangle } from './intersections.ts';
import { cornersOf, type Surface } from './surface.ts';
import { TriangleTree } from './triangle-tree.ts';
import {
  addScaled,
  areaNormal,
  cross,
  distance,
  dot,
  length,
  pointAt,
  subtract,
  type Vector,
} from './vector.ts';

/** How far along the segment its nearest point to `p` is, from 0 to 1. */
function shareAlong(p: Vector, a: Vector, b: Vector): number {
  const edge = subtract(b, a);
  return Math.min(Math.max(dot(subtract(p, a), edge) / dot(edge, edge) || 0, 0), 1);
}

export const pointToSegment = (p: Vector, a: Vector, b: Vector): number =>
  distance(p, addScaled(a, subtract(b, a), shareAlong(p, a, b)));

/** The barycentric coordinates of a point's shadow on a triangle's plane, inside it or not. */
export function weightsIn([a, b, c]: Triangle, point: Vector): Vector {
  const normal = areaNormal(a, b, c);
  const share = (p: Vector, q: Vector) =>
    dot(areaNormal(point, p, q), normal) / dot(normal, normal);
  return [share(b, c), share(c, a), share(a, b)];
}

/** The barycentric coordinates of a triangle's nearest point to `p`. */
export function nearestWeights(p: Vector, triangle: Triangle): Vector {
  const shadow = weightsIn(triangle, p);
  if (shadow.every((weight) => weight > 0)) return shadow;
  const distances = triangle.map((a, k) => pointToSegment(p, a, triangle[(k + 1) % 3]));
  const side = distances.indexOf(Math.min(...distances));
  const share = shareAlong(p, triangle[side], triangle[(side + 1) % 3]);
  const weightOf = (k: number) => [1 - share, share, 0][(k + 3 - side) % 3];
  return [weightOf(0), weightOf(1), weightOf(2)];
}

/** How far along ab and along cd their nearest points are. */
export function nearestOnSegments(a: Vector, b: Vector, c: Vector, d: Vector): [number, number] {
  const [first, second] = [subtract(b, a), subtract(d, c)];
  const normal = cross(first, second);
  const s = dot(cross(subtract(c, a), second), normal) / dot(normal, normal) || 0;
  const t = shareAlong(addScaled(a, first, Math.min(Math.max(s, 0), 1)), c, d);
  return [shareAlong(addScaled(c, second, t), a, b), t];
}

export function pointToTriangle(p: Vector, a: Vector, b: Vector, c: Vector): number {
  const normal = areaNormal(a, b, c);
  const inside = (from: Vector, to: Vector) => dot(areaNormal(from, to, p), normal) > 0;
  if (inside(a, b) && inside(b, c) && inside(c, a)) {
    return Math.abs(dot(subtract(p, a), normal)) / length(normal);
  }
  return Math.min(pointToSegment(p, a, b), pointToSegment(p, b, c), pointToSegment(p, c, a));
}

export function segmentToSegment(a: Vector, b: Vector, c: Vector, d: Vector): number {
  const [first, second, between] = [subtract(b, a), subtract(d, c), subtract(c, a)];
  const normal = cross(first, second);
  const s = dot(cross(between, second), normal) / dot(normal, normal);
  return Math.min(
    s > 0 && s < 1 ? pointToSegment(addScaled(a, first, s), c, d) : Infinity,
    pointToSegment(a, c, d),
    pointToSegment(b, c, d),
    pointToSegment(c, a, b),
    pointToSegment(d, a, b),
  );
}

/** Whether two triangles that do not cross are nearer than `gap`. */
export function trianglesWithin(a: Triangle, b: Triangle, gap: number): boolean {
  const clearOf = (face: Triangle, points: Triangle) => {
    const normal = areaNormal(...face);
    const heights = points.map((p) => dot(subtract(p, face[0]), normal) / length(normal));
    return Math.min(...heights) >= gap || Math.max(...heights) <= -gap;
  };
  if (clearOf(a, b) || clearOf(b, a)) return false;
  return [0, 1, 2].some(
    (j) =>
      pointToTriangle(a[j], ...b) < gap ||
      pointToTriangle(b[j], ...a) < gap ||
      b.some((c, k) => segmentToSegment(a[j], a[(j + 1) % 3], c, b[(k + 1) % 3]) < gap),
  );
}

/** The four vertices of every vertex-triangle and edge-edge pair that is nearer than `gap`. */
export function findTouches(surface: Surface, gap: number): number[][] {
  const { positions, indices } = surface;
  const tree = new TriangleTree(surface);
  const touches: number[][] = [];
  const add = (vertices: number[]) => touches.push(vertices);
  indices.forEach((a, corner) => {
    const b = indices[corner % 3 === 2 ? corner - 2 : corner + 1];
    const [p, q] = [pointAt(positions, a), pointAt(positions, b)];
    tree.near([p, q], gap, (triangle) => {
      const corners = pointAt(indices, triangle);
      const points = cornersOf(surface, triangle);
      if (!corners.includes(a) && pointToTriangle(p, ...points) < gap) add([a, ...corners]);
      corners.forEach((c, k) => {
        const d = corners[(k + 1) % 3];
        if (c === a || c === b || d === a || d === b) return;
        if (segmentToSegment(p, q, points[k], points[(k + 1) % 3]) < gap) add([a, b, c, d]);
      });
    });
  });
  return touches;
}
