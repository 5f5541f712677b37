import { cornersOf, type Surface } from './surface.ts';
import { cross, dot, subtract, type Vector } from './vector.ts';

/** How many times `way` leads from `from` to the triangle. A miss is at infinity. */
export function rayToTriangle(corners: readonly Vector[], from: Vector, way: Vector): number {
  const [a, b, c] = corners.map((corner) => subtract(corner, from));
  const sides = [dot(way, cross(a, b)), dot(way, cross(b, c)), dot(way, cross(c, a))];
  if (Math.min(...sides) < 0 && Math.max(...sides) > 0) return Infinity;
  return dot(a, cross(b, c)) / (sides[0] + sides[1] + sides[2]);
}

/** The first triangle on the ray from `from` through `to`, which is at 1 `along` it. A miss is at infinity. */
export function castRay(surface: Surface, from: Vector, to: Vector) {
  const way = subtract(to, from);
  let hit = { along: Infinity, triangle: -1 };
  for (let triangle = 0; triangle < surface.indices.length / 3; triangle++) {
    const along = rayToTriangle(cornersOf(surface, triangle), from, way);
    if (along > 0 && along < hit.along) hit = { along, triangle };
  }
  return hit;
}
