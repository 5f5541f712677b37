/** Packs a cloth's rest shape and adjacency into the structs of `shaders/mesh/cloth.wgsl`. */
import { HingeLayout, PARTS, TriangleLayout, VertexLayout } from '../generated/shaders.ts';
import { StructArray } from '../gpu/struct.ts';
import type { Cloth } from './cloth.ts';
import { cornersOf, triangleArea } from './surface.ts';
import {
  areaNormal,
  cross,
  distance,
  dot,
  length,
  normalize,
  pointAt,
  subtract,
} from './vector.ts';

/** A collision step's cap, over the median edge length of the cloth. */
const STRIDE_OVER_EDGE = 0.5;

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
      stride: STRIDE_OVER_EDGE * cloth.medianEdge,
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

export function packTriangles(cloth: Cloth): ArrayBuffer {
  const count = cloth.indices.length / 3;
  const triangles = new StructArray(TriangleLayout, count);
  for (let t = 0; t < count; t++) {
    const corners = cornersOf(cloth, t);
    const normal = normalize(areaNormal(...corners));
    const area = triangleArea(cloth, t);
    const axis = Math.abs(dot(normal, cloth.grain[0])) < 0.99 ? cloth.grain[0] : cloth.grain[1];
    const weft = normalize(cross(axis, normal));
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

export function packHinges(cloth: Cloth, pinned: Uint8Array): ArrayBuffer {
  const count = cloth.topology.hinges.length / 4;
  const hinges = new StructArray(HingeLayout, count);
  for (let h = 0; h < count; h++) {
    const corners = [...cloth.topology.hinges.subarray(4 * h, 4 * h + 4)];
    const [a, b, left, right] = corners.map((i) => pointAt(cloth.positions, i));
    const normals = [areaNormal(a, b, left), areaNormal(a, right, b)];
    const [n, m] = normals.map(normalize);
    // A triangle that pins hold flat does not bend, so a hinge at a clamp has half the area.
    const bends = (wing: number) => !(pinned[corners[0]] && pinned[corners[1]] && pinned[wing]);
    const area = normals.reduce(
      (sum, v, k) => sum + (bends(corners[k + 2]) ? length(v) / 2 : 0),
      0,
    );
    hinges.set(h, {
      corners,
      restAngle: [dot(n, m), dot(cross(n, m), normalize(subtract(b, a)))],
      weight: area > 0 ? distance(a, b) ** 2 / area : 0,
    });
  }
  return hinges.bytes;
}
