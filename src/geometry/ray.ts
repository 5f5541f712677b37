import { cornersOf, type Surface } from './surface.ts';
import { cross, dot, subtract, type Vector } from './vector.ts';

/** The first triangle on the ray from `from` through `to`, which is at 1 `along` it. A miss is at infinity. */
export function castRay(surface: Surface, from: Vector, to: Vector) {
  const way = subtract(to, from);
  let hit = { along: Infinity, triangle: -1 };
  for (let triangle = 0; triangle < surface.indices.length / 3; triangle++) {
    const [a, b, c] = cornersOf(surface, triangle).map((corner) => subtract(corner, from));
    const sides = [dot(way, cross(a, b)), dot(way, cross(b, c)), dot(way, cross(c, a))];
    if (Math.min(...sides) < 0 && Math.max(...sides) > 0) continue;
    const along = dot(a, cross(b, c)) / (sides[0] + sides[1] + sides[2]);
    if (along > 0 && along < hit.along) hit = { along, triangle };
  }
  return hit;
}
