import { DisjointSets } from '../geometry/disjoint-sets.ts';
import { cornersOf } from '../geometry/surface.ts';
import {
  addScaled,
  areaNormal,
  cosineAt,
  dot,
  length,
  normalize,
  pointAt,
  scaled,
  type Vector,
} from '../geometry/vector.ts';
import { inTurn, type Work } from '../geometry/work.ts';
import { findMates, findReversed, next, previous, triangleOf } from './half-edges.ts';
import type { Mesh } from './mesh.ts';

/** An edge is shaded sharp where the cosine between its faces is under this, in a solid and in cloth. */
export const SHARP = {
  solid: Math.cos((40 * Math.PI) / 180),
  cloth: Math.cos((70 * Math.PI) / 180),
};

/** Joins the corners of a vertex that no sharp edge parts. The `faces` of a sheet are all on one side of it. */
function wedgesOf(
  { indices, smoothing }: Mesh,
  mates: Int32Array,
  faces: readonly Vector[],
  sharp: number,
): DisjointSets {
  const wedges = new DisjointSets(indices.length);
  mates.forEach((mate, c) => {
    const [own, other] = [triangleOf(c), triangleOf(mate)];
    if (!(dot(faces[own], faces[other]) > sharp) || smoothing?.[own] !== smoothing?.[other]) return;
    const isWoundAlike = indices[c] !== indices[mate];
    wedges.union(c, isWoundAlike ? next(mate) : mate);
    wedges.union(next(c), isWoundAlike ? mate : next(mate));
  });
  return wedges;
}

/**
 * A normal for each corner, on the side from which its triangle is counter-clockwise: the mesh's own, or
 * the mean of the faces around it by their angles, whichever way those are wound.
 */
export function* cornerNormals(mesh: Mesh, sharp: number): Work<Float32Array> {
  const { positions, indices } = mesh;
  const mates = findMates(indices, positions.length / 3);
  const own = Array.from({ length: indices.length / 3 }, (_, t) =>
    normalize(areaNormal(...cornersOf(mesh, t))),
  );
  const faces = [...own];
  for (const t of findReversed(indices, mates)) faces[t] = scaled(own[t], -1);
  yield 0;
  const wedges = wedgesOf(mesh, mates, faces, sharp);
  const sums = new Float64Array(3 * indices.length);
  yield* inTurn(indices, (i, c) => {
    const [wedge, face] = [wedges.find(c), faces[triangleOf(c)]];
    const angle = Math.acos(cosineAt(positions, i, indices[next(c)], indices[previous(c)]));
    if (angle * length(face) > 0) sums.set(addScaled(pointAt(sums, wedge), face, angle), 3 * wedge);
  });
  const normals = new Float32Array(sums.length);
  yield* inTurn(indices, (_, c) => {
    const given = mesh.normals && pointAt(mesh.normals, c);
    const normal = given && length(given) > 0 ? given : pointAt(sums, wedges.find(c));
    const side = dot(normal, own[triangleOf(c)]) < 0 ? -1 : 1;
    normals.set(scaled(normal, side / (length(normal) || 1)), 3 * c);
  });
  return normals;
}
