/** Reads a finished draft out as a mesh. */
import { carryFinish, type Finish } from '../mesh/finish.ts';
import type { Triangle } from '../mesh/intersections.ts';
import { cornersOf, type Surface } from '../mesh/surface.ts';
import { areaNormal, dot, pointAt } from '../mesh/vector.ts';
import type { Vector } from '../scene/scene.ts';
import { FIXED, type Draft } from './draft.ts';
import type { Wishes } from './features.ts';

export interface Result extends Surface<Float64Array>, Finish {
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
  const finish = carryFinish(source, indices.length / 3, (n) => {
    const point = pointAt(positions, indices[n]);
    // Where the seams are not kept, the corners of a triangle may lie on different islands.
    const triangle = seams ? projector.walk(homes[n], ...point) : homes[n - (n % 3)];
    const weights = seams
      ? pointAt(projector.weights, 0)
      : weightsIn(cornersOf(source, triangle), point);
    return { triangle, weights };
  });
  const named = new Set(pinned);
  const stay = origins.map((origin, i) => Number(holds[i] === FIXED && named.has(origin)));
  return { positions, indices, ...finish, homes, pinned: stay };
}
