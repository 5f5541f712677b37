/** Packs a cloth's rest shape into the structs of `shaders/state`. The GPU derives the adjacency. */
import {
  HALF_TURN,
  MAX_DISPLACEMENT,
  PARTS,
  TriangleLayout,
  VertexLayout,
} from '../generated/shaders.ts';
import { cornersOf } from '../geometry/surface.ts';
import {
  addScaled,
  areaNormal,
  cross,
  distance,
  dot,
  length,
  normalize,
  pointAt,
  scaled,
  subtract,
  type Vector,
} from '../geometry/vector.ts';
import { isPause, within, type Work } from '../geometry/work.ts';
import { StructArray } from '../gpu/struct.ts';
import type { Cloth } from '../mesh/cloth.ts';
import { panelAt } from '../mesh/panels.ts';

/** How far a collision step may carry a vertex, for a piece or for the finest of a cloth. */
export const maxDisplacementOf = ({ medianEdge }: { medianEdge: number }): number =>
  MAX_DISPLACEMENT * medianEdge;

/** A mesh by its slots: those of the cloth as loaded, and then the spare ones. */
export interface Records {
  vertices: StructArray<typeof VertexLayout>;
  triangles: StructArray<typeof TriangleLayout>;
}

function* packVertices(cloth: Cloth, spare: number): Work<Records['vertices']> {
  const { rings, fans, parts } = cloth.topology;
  const vertices = new StructArray(VertexLayout, rings.length + spare);
  for (const [i, ring] of rings.entries()) {
    if (isPause(i)) yield i / rings.length;
    const rest = pointAt(cloth.positions, i);
    const lengthTo = (k: number) => {
      if (!cloth.pieces[cloth.pieceOf[i]].source.flatRest)
        return distance(rest, pointAt(cloth.positions, k));
      const t = fans[i].find((each) => pointAt(cloth.indices, each).includes(k))!;
      const [own, { corners }] = [pointAt(cloth.indices, t), restOf(cloth, t)];
      return distance(corners[own.indexOf(i)], corners[own.indexOf(k)]);
    };
    const lengths = ring.map(lengthTo);
    vertices.set(i, {
      rest,
      part: parts[i] % PARTS,
      spacing: lengths.reduce((sum, value) => sum + value) / ring.length,
      longestEdge: lengths.reduce((most, value) => Math.max(most, value)),
      medianEdge: cloth.pieces[cloth.pieceOf[i]].medianEdge,
      piece: cloth.pieceOf[i],
    });
  }
  return vertices;
}

/** The way that the warp runs in triangle `t`: where v grows and u does not, if it has usable UVs. */
function grainOf(cloth: Cloth, t: number, uvs: Float32Array, normal: Vector): Vector {
  const [a, b, c] = cornersOf(cloth, t);
  const [u0, v0, u1, v1, u2, v2] = uvs;
  const uvArea = (u1 - u0) * (v2 - v0) - (u2 - u0) * (v1 - v0);
  const along = addScaled(scaled(subtract(c, a), u1 - u0), subtract(b, a), u0 - u2);
  if (uvArea !== 0 && length(along) > 0) return along;
  const [first, second] = cloth.pieces[cloth.pieceOf[cloth.indices[3 * t]]].axes;
  return Math.abs(dot(normal, first)) < 0.99 ? first : second;
}

/** Triangle `t` at rest, with the ways that its threads run. */
export function restOf(cloth: Cloth, t: number) {
  const { attributes, triangles, source } = cloth.pieces[cloth.pieceOf[cloth.indices[3 * t]]];
  const n = t - triangles.start;
  const flat = source.flatRest?.subarray(6 * source.kept[n]);
  const corners = cornersOf(cloth, t);
  for (let k = 0; flat && k < 3; k++) corners[k] = [flat[2 * k], flat[2 * k + 1], 0];
  const area = areaNormal(...corners);
  const normal = normalize(area);
  const grain: Vector = flat
    ? [0, 1, 0]
    : grainOf(cloth, t, attributes.uvs.subarray(6 * n, 6 * n + 6), normal);
  const weft = normalize(cross(grain, normal));
  return { corners, normal, weft, warp: cross(normal, weft), area: length(area) / 2 };
}

/** How far a triangle is turned about its side `k`, as `Triangle.azimuths` has it. */
function azimuthOf(corners: readonly Vector[], k: number, isReversed: boolean): number {
  const [start, end] = [corners[(k + 1) % 3], corners[(k + 2) % 3]];
  const axis = normalize(subtract(end, start));
  // The same for every triangle on the edge, whichever way it runs along it.
  const other: Vector = Math.abs(axis[0]) < 0.7 ? [1, 0, 0] : [0, 1, 0];
  const zero = isReversed ? cross(other, axis) : cross(axis, other);
  const wing = subtract(corners[k], start);
  const angle = Math.atan2(dot(cross(zero, wing), axis), dot(zero, wing));
  return Math.round((angle / Math.PI) * 2 ** 31) >>> 0;
}

/** The cloth as loaded, with room for `spare` splits. */
export function* packRecords(cloth: Cloth, spare: number): Work<Records> {
  const count = cloth.indices.length / 3;
  const triangles = new StructArray(TriangleLayout, count + 2 * spare);
  for (let t = 0; t < count; t++) {
    if (isPause(t)) yield (0.85 * t) / count;
    const piece = cloth.pieces[cloth.pieceOf[cloth.indices[3 * t]]];
    const { attributes, triangles: range, source, firstFabric } = piece;
    const { corners, normal, weft, warp, area } = restOf(cloth, t);
    // Twice the area times the gradient of each corner's barycentric coordinate.
    const slopes = [0, 1, 2].map((k) =>
      cross(normal, subtract(corners[(k + 2) % 3], corners[(k + 1) % 3])),
    );
    const indices = pointAt(cloth.indices, t);
    const isReversed = (k: number) => indices[(k + 1) % 3] > indices[(k + 2) % 3];
    // In flat cloth, the first triangle on an edge lies opposite the other.
    const isFirstOn = (k: number) =>
      cloth.topology.fans[indices[(k + 1) % 3]].find((other) =>
        pointAt(cloth.indices, other).includes(indices[(k + 2) % 3]),
      ) === t;
    triangles.set(t, {
      corners: indices,
      area,
      fabric: firstFabric + panelAt(source, attributes.materials[t - range.start]),
      origin: t,
      azimuths: [0, 1, 2].map((k) =>
        source.flatRest ? (isFirstOn(k) ? 0 : HALF_TURN) : azimuthOf(corners, k, isReversed(k)),
      ),
      warp: slopes.map((slope) => dot(slope, warp) / (2 * area)),
      weft: slopes.map((slope) => dot(slope, weft) / (2 * area)),
    });
  }
  return { vertices: yield* within(0.85, 1, packVertices(cloth, spare)), triangles };
}

/** The corners of the triangle slots that are filled. */
export function indicesOf({ triangles }: Pick<Records, 'triangles'>): Uint32Array {
  const indices: number[] = [];
  for (let t = 0; t < triangles.length; t++) {
    const corners = triangles.vector(t, 'corners');
    if (corners[0] !== corners[1]) indices.push(...corners);
  }
  return Uint32Array.from(indices);
}
