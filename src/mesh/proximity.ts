/** Finds primitives that nearly touch, in double precision. */
import type { Vector } from '../scene/scene.ts';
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

function pointToSegment(p: Vector, a: Vector, b: Vector): number {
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

/** The vertices of every vertex-triangle and edge-edge pair that is nearer than `gap`. */
export function findTouchingVertices(surface: Surface, gap: number): Set<number> {
  const { positions, indices } = surface;
  const tree = new TriangleTree(surface);
  const touching = new Set<number>();
  const add = (vertices: number[]) => vertices.forEach((i) => touching.add(i));
  indices.forEach((a, corner) => {
    const b = indices[corner % 3 === 2 ? corner - 2 : corner + 1];
    const [p, q] = [pointAt(positions, a), pointAt(positions, b)];
    tree.near([a, b], gap, (triangle) => {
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
  return touching;
}
