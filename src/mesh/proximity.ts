/** Finds primitives that nearly touch, in double precision. */
import type { Vector } from '../scene/scene.ts';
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
} from './vector.ts';

export function pointToSegment(p: Vector, a: Vector, b: Vector): number {
  const edge = subtract(b, a);
  const along = dot(subtract(p, a), edge) / dot(edge, edge) || 0;
  return distance(p, addScaled(a, edge, Math.min(Math.max(along, 0), 1)));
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
