/** Packs a cloth's rest shape and adjacency into the structs of `shaders/mesh/cloth.wgsl`. */
import { PARTS, TriangleLayout, VertexLayout } from '../generated/shaders.ts';
import { StructArray } from '../gpu/struct.ts';
import type { Vector } from '../scene/scene.ts';
import type { Cloth } from './cloth.ts';
import { cornersOf, triangleArea } from './surface.ts';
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
} from './vector.ts';

/** A collision step's cap, for a piece or for the finest of a cloth. */
export const strideOf = ({ medianEdge }: { medianEdge: number }): number => 0.5 * medianEdge;

export interface PackedVertices {
  vertices: StructArray<typeof VertexLayout>;
  links: Uint32Array<ArrayBuffer>;
  /** How many of `links` are neighbours. They come first, so that a matrix can run beside them. */
  neighbourLinks: number;
}

export function packVertices(cloth: Cloth): PackedVertices {
  const { rings, fans, hinges, parts } = cloth.topology;
  const hingesAt = rings.map((): number[] => []);
  const neighbours = rings.map((ring) => [...ring]);
  hinges.forEach((i, n) => {
    hingesAt[i].push(n >> 2);
    const otherWing = hinges[n ^ 1];
    if (n % 4 >= 2 && !neighbours[i].includes(otherWing)) neighbours[i].push(otherWing);
  });

  const links: number[] = [];
  const append = (list: number[]): number => {
    for (const item of list) links.push(item);
    return links.length - list.length;
  };
  const firstNeighbours = neighbours.map(append);
  const neighbourLinks = links.length;
  const vertices = new StructArray(VertexLayout, rings.length);
  rings.forEach((ring, i) => {
    const rest = pointAt(cloth.positions, i);
    const lengths = ring.map((k) => distance(rest, pointAt(cloth.positions, k)));
    vertices.set(i, {
      rest,
      area: fans[i].reduce((sum, t) => sum + triangleArea(cloth, t), 0) / 3,
      part: parts[i] % PARTS,
      spacing: lengths.reduce((sum, value) => sum + value) / ring.length,
      longestEdge: lengths.reduce((most, value) => Math.max(most, value)),
      stride: strideOf(cloth.pieces[cloth.pieceOf[i]]),
      piece: cloth.pieceOf[i],
      neighbours: firstNeighbours[i],
      edgeCount: ring.length,
      neighbourCount: neighbours[i].length,
      fan: append(fans[i]),
      fanCount: fans[i].length,
      hinges: append(hingesAt[i]),
      hingeCount: hingesAt[i].length,
    });
  });
  return { vertices, links: Uint32Array.from(links), neighbourLinks };
}

/** The way that the warp runs in triangle `t`: where v grows and u does not, if it has usable UVs. */
function grainOf(cloth: Cloth, t: number, normal: Vector): Vector {
  const [a, b, c] = cornersOf(cloth, t);
  const [u0, v0, u1, v1, u2, v2] = cloth.uvs.subarray(6 * t, 6 * t + 6);
  const uvArea = (u1 - u0) * (v2 - v0) - (u2 - u0) * (v1 - v0);
  const along = addScaled(scaled(subtract(c, a), u1 - u0), subtract(b, a), u0 - u2);
  if (uvArea !== 0 && length(along) > 0) return along;
  const [first, second] = cloth.pieces[cloth.pieceOf[cloth.indices[3 * t]]].axes;
  return Math.abs(dot(normal, first)) < 0.99 ? first : second;
}

export function packTriangles(cloth: Cloth): ArrayBuffer {
  const count = cloth.indices.length / 3;
  const triangles = new StructArray(TriangleLayout, count);
  for (let t = 0; t < count; t++) {
    const corners = cornersOf(cloth, t);
    const normal = normalize(areaNormal(...corners));
    const area = triangleArea(cloth, t);
    const weft = normalize(cross(grainOf(cloth, t, normal), normal));
    const warp = cross(normal, weft);
    // Twice the area times the gradient of each corner's barycentric coordinate.
    const slopes = [0, 1, 2].map((k) =>
      cross(normal, subtract(corners[(k + 2) % 3], corners[(k + 1) % 3])),
    );
    triangles.set(t, {
      corners: pointAt(cloth.indices, t),
      area,
      warp: slopes.map((slope) => dot(slope, warp) / (2 * area)),
      weft: slopes.map((slope) => dot(slope, weft) / (2 * area)),
    });
  }
  return triangles.bytes;
}
