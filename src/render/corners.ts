/** A collider's vertex buffer, with an entry for each corner of each triangle. */
import { CornerLayout } from '../generated/shaders.ts';
import { cornersOf, type Surface } from '../geometry/surface.ts';
import { addScaled, areaNormal, dot, normalize, pointAt, type Vector } from '../geometry/vector.ts';
import { StructArray } from '../gpu/struct.ts';
import { packColor } from '../mesh/attributes.ts';

/** Faces are shaded as one smooth surface where the cosine between them is above this. */
const SMOOTH = Math.cos((40 * Math.PI) / 180);

const packNormal = (normal: Vector): number =>
  normal.reduce((word, x, k) => word | ((Math.round(127 * x) & 255) << (8 * k)), 0);

/** The normals keep creases sharp, whichever way the faces are wound. */
export function colliderCorners(surface: Surface): ArrayBuffer {
  const { positions, indices } = surface;
  const facets = Array.from({ length: indices.length / 3 }, (_, t) =>
    areaNormal(...cornersOf(surface, t)),
  );
  const units = facets.map(normalize);
  const fans = Array.from({ length: positions.length / 3 }, (): number[] => []);
  indices.forEach((i, corner) => fans[i].push(Math.floor(corner / 3)));

  const corners = new StructArray(CornerLayout, indices.length);
  const color = packColor([1, 1, 1]);
  indices.forEach((i, corner) => {
    const own = units[Math.floor(corner / 3)];
    let sum: Vector = [0, 0, 0];
    for (const t of fans[i]) {
      const cosine = dot(units[t], own);
      if (Math.abs(cosine) > SMOOTH) sum = addScaled(sum, facets[t], Math.sign(cosine));
    }
    const normal = packNormal(normalize(sum));
    corners.set(corner, { position: pointAt(positions, i), normal, color });
  });
  return corners.bytes;
}
