/** A collider's vertex buffer, with an entry for each corner of each triangle. */
import { cornersOf, type Surface } from '../mesh/surface.ts';
import { addScaled, areaNormal, dot, normalize, pointAt } from '../mesh/vector.ts';
import type { Vector } from '../scene/scene.ts';

/** Faces are shaded as one smooth surface where the cosine between them is above this. */
const SMOOTH = Math.cos((40 * Math.PI) / 180);

/** The position, and a normal that keeps creases sharp. */
export function colliderCorners(surface: Surface): Float32Array<ArrayBuffer> {
  const { positions, indices } = surface;
  const facets = Array.from({ length: indices.length / 3 }, (_, t) =>
    areaNormal(...cornersOf(surface, t)),
  );
  const units = facets.map(normalize);
  const fans = Array.from({ length: positions.length / 3 }, (): number[] => []);
  indices.forEach((i, corner) => fans[i].push(Math.floor(corner / 3)));

  const corners = new Float32Array(6 * indices.length);
  indices.forEach((i, corner) => {
    const own = units[Math.floor(corner / 3)];
    const normal = fans[i]
      .filter((t) => dot(units[t], own) > SMOOTH)
      .reduce((sum: Vector, t) => addScaled(sum, facets[t], 1), [0, 0, 0]);
    corners.set([...pointAt(positions, i), ...normalize(normal).map((x) => x || 0)], 6 * corner);
  });
  return corners;
}
