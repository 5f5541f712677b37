/** Reads a finished draft out as a mesh. */
import type { Triangle } from '../mesh/intersections.ts';
import { cornersOf, type Mesh } from '../mesh/surface.ts';
import { areaNormal, dot, pointAt } from '../mesh/vector.ts';
import type { Vector } from '../scene/scene.ts';
import { FIXED, type Draft } from './draft.ts';
import type { Wishes } from './features.ts';

export interface Result extends Required<Omit<Mesh, 'original'>> {
  /** For each corner, the source's triangle under it. */
  homes: Uint32Array;
  /** 1 for each vertex that a pin names. */
  pinned: Int32Array;
}

/** The barycentric coordinates of a point's shadow on a triangle's plane, inside it or not. */
function weightsIn([a, b, c]: Triangle, point: Vector): Vector {
  const normal = areaNormal(a, b, c);
  const share = (p: Vector, q: Vector) =>
    dot(areaNormal(point, p, q), normal) / dot(normal, normal);
  return [share(b, c), share(c, a), share(a, b)];
}

export function resultOf(draft: Draft, { pinned, seams }: Wishes): Result {
  draft.compact();
  const { source, projector, positions, holds, origins } = draft;
  const indices = new Uint32Array(draft.indices);
  const homes = indices.map((_, c) => draft.homes[draft.wedges[c]]);
  const uvs = new Float32Array(2 * indices.length);
  indices.forEach((i, n) => {
    const point = pointAt(positions, i);
    // Where the seams are not kept, the corners of a triangle may lie on different islands.
    const home = seams ? projector.walk(homes[n], ...point) : homes[n - (n % 3)];
    const weights = seams ? projector.weights : weightsIn(cornersOf(source, home), point);
    for (let k = 0; k < 2; k++) {
      const first = source.uvs[6 * home + k];
      uvs[2 * n + k] =
        first +
        weights[1] * (source.uvs[6 * home + 2 + k] - first) +
        weights[2] * (source.uvs[6 * home + 4 + k] - first);
    }
  });
  const materials = new Uint32Array(indices.length / 3).map(
    (_, t) => source.materials[homes[3 * t]],
  );
  const named = new Set(pinned);
  const stay = origins.map((origin, i) => Number(holds[i] === FIXED && named.has(origin)));
  return { positions, indices, uvs, materials, homes, pinned: stay };
}
