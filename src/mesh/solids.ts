/** Spheres, boxes and capsules, centred on the origin. */
import type { Surface } from '../geometry/surface.ts';
import type { Vector } from '../geometry/vector.ts';

/** Around a round solid. Its facets are then within 0.25% of its radius of the true surface. */
const SEGMENTS = 64;
const RINGS_PER_CAP = SEGMENTS / 4;

export function makeBox(size: Vector): Surface<Float64Array> {
  const positions = Float64Array.from({ length: 24 }, (_, n) => {
    const [corner, axis] = [Math.floor(n / 3), n % 3];
    return size[axis] * (((corner >> axis) & 1) - 0.5);
  });
  const indices = [0, 1, 2].flatMap((axis) => {
    const [w, u, v] = [0, 1, 2].map((k) => 1 << ((axis + k) % 3));
    return [0, v, u, u, v, u + v, w, w + u, w + v, w + u, w + u + v, w + v];
  });
  return { positions, indices: Uint32Array.from(indices) };
}

/**
 * Half of an ellipsoid with the given `radii` at each end of a segment, which runs `reach` from
 * the origin each way along `axis`. Every vertex is on the true surface.
 */
export function makeRound(radii: Vector, axis: number, reach: number): Surface<Float64Array> {
  const positions: number[] = [];
  const indices: number[] = [];
  const [u, v] = [(axis + 1) % 3, (axis + 2) % 3];
  let previous: ((n: number) => number) | undefined;
  for (const side of [-1, 1]) {
    for (let ring = side > 0 && reach === 0 ? 1 : 0; ring <= RINGS_PER_CAP; ring++) {
      const latitude = (Math.PI / 2) * (ring / RINGS_PER_CAP - (side < 0 ? 1 : 0));
      const count = Math.abs(latitude) === Math.PI / 2 ? 1 : SEGMENTS;
      const first = positions.length / 3;
      for (let n = 0; n < count; n++) {
        const point = [0, 0, 0];
        point[axis] = side * reach + radii[axis] * Math.sin(latitude);
        point[u] = radii[u] * Math.cos(latitude) * Math.cos((2 * Math.PI * n) / SEGMENTS);
        point[v] = radii[v] * Math.cos(latitude) * Math.sin((2 * Math.PI * n) / SEGMENTS);
        positions.push(...point);
      }
      const current = (n: number) => first + (n % count);
      for (let n = 0; previous && n < SEGMENTS; n++) {
        const [a, b, c, d] = [previous(n), previous(n + 1), current(n + 1), current(n)];
        if (a !== b) indices.push(a, b, c);
        if (c !== d) indices.push(a, c, d);
      }
      previous = current;
    }
  }
  return { positions: Float64Array.from(positions), indices: Uint32Array.from(indices) };
}
