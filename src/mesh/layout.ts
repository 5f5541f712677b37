/** Where pictures and threads lie on a mesh. `flat` coordinates are in metres of cloth, and UVs in pictures. */
import { DisjointSets } from '../geometry/disjoint-sets.ts';
import { mapPoints } from '../geometry/pose.ts';
import { cornersOf, triangleArea, usedBox, type Surface } from '../geometry/surface.ts';
import {
  addScaled,
  areaNormal,
  cross,
  dot,
  length,
  scaled,
  subtract,
  type Vector,
} from '../geometry/vector.ts';
import { findMates, next, triangleOf } from './half-edges.ts';

/** A piece's own Y and X axes. */
export type Axes = readonly [up: Vector, right: Vector];

/** Lengths count as true within this share. */
const TOLERANCE = 0.1;
/** Corners are of one island if their UVs agree within this share of their edge's. */
const SEAM = 1e-3;
/** UVs are no pattern if their islands have fewer triangles than this on average, in a mesh of more than one. */
const FEWEST_IN_ISLAND = 4;

/** How far triangle `t` goes in space for a unit of each of two `coordinates`. They are NaN where those have no area. */
export function slopesOf(
  surface: Surface,
  coordinates: ArrayLike<number>,
  t: number,
): [Vector, Vector] {
  const [a, b, c] = cornersOf(surface, t);
  const side = (corner: number, k: number) =>
    coordinates[6 * t + 2 * corner + k] - coordinates[6 * t + k];
  const area = side(1, 0) * side(2, 1) - side(2, 0) * side(1, 1) || NaN;
  const mixed = (ofB: number, ofC: number) =>
    addScaled(scaled(subtract(b, a), ofB / area), subtract(c, a), ofC / area);
  return [mixed(side(2, 1), -side(1, 1)), mixed(-side(2, 0), side(1, 0))];
}

/** The share of the area on which `flat` has true lengths in every direction. */
export function trueShareOf(surface: Surface, flat: ArrayLike<number>): number {
  let [good, all] = [0, 0];
  for (let t = 0; t < surface.indices.length / 3; t++) {
    const [u, v] = slopesOf(surface, flat, t);
    const mean = (dot(u, u) + dot(v, v)) / 2;
    const spread = Math.hypot(mean - dot(u, u), dot(u, v));
    const area = triangleArea(surface, t);
    if (mean + spread < (1 + TOLERANCE) ** 2 && mean - spread > (1 - TOLERANCE) ** 2) good += area;
    all += area;
  }
  return good / all;
}

export function islandsOf({ positions, indices }: Surface, uvs: Float32Array): DisjointSets {
  const islands = new DisjointSets(indices.length / 3);
  const gap = (a: number, b: number) =>
    Math.abs(uvs[2 * a] - uvs[2 * b]) + Math.abs(uvs[2 * a + 1] - uvs[2 * b + 1]);
  findMates(indices, positions.length / 3).forEach((mate, c) => {
    const [start, end] = indices[c] === indices[mate] ? [mate, next(mate)] : [next(mate), mate];
    const isJoined = gap(c, start) + gap(next(c), end) <= SEAM * gap(c, next(c));
    if (isJoined) islands.union(triangleOf(c), triangleOf(mate));
  });
  return islands;
}

/** For each group of triangles, the metres in a unit of u and of v, and the area on which those are known. */
export function scalesOf(surface: Surface, uvs: Float32Array, groupOf: (t: number) => number) {
  const sums = new Map<number, Vector>();
  for (let t = 0; t < surface.indices.length / 3; t++) {
    const [u, v] = slopesOf(surface, uvs, t).map(length);
    // Reciprocals, since a triangle that the UVs all but collapse has a huge slope.
    const sum = sums.get(groupOf(t)) ?? [0, 0, 0];
    if (u * v > 0)
      sums.set(groupOf(t), addScaled(sum, [1 / u, 1 / v, 1], triangleArea(surface, t)));
  }
  return new Map([...sums].map(([group, [u, v, area]]) => [group, [area / u, area / v]]));
}

/** Each island of the UVs at its real size, if they are a pattern. */
export function flatFromUvs(surface: Surface, uvs: Float32Array): Float32Array | undefined {
  const islands = islandsOf(surface, uvs);
  const scales = scalesOf(surface, uvs, (t) => islands.find(t));
  const mostIslands = Math.max(surface.indices.length / 3 / FEWEST_IN_ISLAND, 1);
  if (scales.size === 0 || scales.size > mostIslands) return undefined;
  return uvs.map((x, n) => x * (scales.get(islands.find(Math.floor(n / 6)))?.[n % 2] ?? 0));
}

function inOwnFrame({ positions, indices }: Surface, [up, right]: Axes): Surface {
  const front = cross(right, up);
  return {
    positions: mapPoints(positions, (p) => [dot(p, right), dot(p, up), dot(p, front)]),
    indices,
  };
}

/** A point as it is seen from the right, from above or from the front. */
const seenAlong = (axis: number, [x, y, z]: Vector) =>
  [
    [-z, y],
    [x, -z],
    [x, y],
  ][axis];

/** Each triangle as it is seen along the axis that it faces most. That is near enough for threads. */
export function flatFromSides(surface: Surface, axes: Axes): Float32Array {
  const own = inOwnFrame(surface, axes);
  const flat = new Float32Array(2 * surface.indices.length);
  for (let t = 0; t < flat.length / 6; t++) {
    const corners = cornersOf(own, t);
    const facing = areaNormal(...corners).map(Math.abs);
    const axis = facing.lastIndexOf(Math.max(...facing));
    corners.forEach((point, k) => flat.set(seenAlong(axis, point), 6 * t + 2 * k));
  }
  return flat;
}

/** UVs for a mesh that has none. A picture covers it once as it is seen from the front, or else from where it is widest. */
export function projectedUvs(surface: Surface, axes: Axes): Float32Array {
  const own = inOwnFrame(surface, axes);
  const { low, high } = usedBox(own);
  const [x, y, z] = subtract(high, low);
  const axis = [x, y, z / 2].lastIndexOf(Math.min(x, y, z / 2));
  const uvs = new Float32Array(2 * surface.indices.length);
  for (let t = 0; t < uvs.length / 6; t++) {
    cornersOf(own, t).forEach((point, k) => uvs.set(seenAlong(axis, point), 6 * t + 2 * k));
  }
  const { start, size } = rangeOf(uvs);
  return uvs.map((value, n) => (value - start[n % 2]) / (size[n % 2] || 1));
}

export function rangeOf(uvs: Float32Array) {
  const [start, end] = [
    [Infinity, Infinity],
    [-Infinity, -Infinity],
  ];
  uvs.forEach((value, n) => {
    start[n % 2] = Math.min(start[n % 2], value);
    end[n % 2] = Math.max(end[n % 2], value);
  });
  return { start, size: end.map((value, k) => value - start[k]) };
}

/** The transform of a map that covers the UVs once. Those within the unit square need none if they `mayBeAtlas`. */
export function coveringOf(uvs: Float32Array, mayBeAtlas = true) {
  const { start, size } = rangeOf(uvs);
  if (mayBeAtlas && start.every((value, k) => value > -0.01 && value + size[k] < 1.01))
    return undefined;
  const scale = [1 / (size[0] || 1), 1 / (size[1] || 1)] as const;
  const offset = [-start[0] * scale[0], (start[1] + size[1] - 1) * scale[1]] as const;
  return { offset, rotation: 0, scale };
}
