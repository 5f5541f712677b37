import { areaNormal, length, pointAt, type Vector } from './vector.ts';

/** A triangle mesh: xyz for each vertex, and three vertices for each triangle. */
export interface Surface<Coordinates extends ArrayLike<number> = ArrayLike<number>> {
  positions: Coordinates;
  indices: Uint32Array;
}

export interface Box {
  low: Vector;
  high: Vector;
}

export function boxAround(positions: ArrayLike<number>): Box {
  const low: [number, number, number] = [Infinity, Infinity, Infinity];
  const high: [number, number, number] = [-Infinity, -Infinity, -Infinity];
  for (let i = 0; i < positions.length; i++) {
    low[i % 3] = Math.min(low[i % 3], positions[i]);
    high[i % 3] = Math.max(high[i % 3], positions[i]);
  }
  return { low, high };
}

/** The box around the vertices that triangles use. Files often hold strays far away. */
export function usedBox({ positions, indices }: Surface): Box {
  const used = new Float64Array(positions.length);
  const seen = new Uint8Array(positions.length / 3);
  let filled = 0;
  for (const i of indices) {
    if (seen[i]) continue;
    seen[i] = 1;
    for (let k = 0; k < 3; k++) used[filled++] = positions[3 * i + k];
  }
  return boxAround(used.subarray(0, filled));
}

/** Three times the centre of each triangle, which orders them just as well. */
export function triangleCentres({ positions, indices }: Surface): Float64Array {
  const centres = new Float64Array(indices.length);
  indices.forEach((i, corner) => {
    for (let k = 0; k < 3; k++) centres[corner - (corner % 3) + k] += positions[3 * i + k];
  });
  return centres;
}

export function cornersOf({ positions, indices }: Surface, t: number): [Vector, Vector, Vector] {
  return [
    pointAt(positions, indices[3 * t]),
    pointAt(positions, indices[3 * t + 1]),
    pointAt(positions, indices[3 * t + 2]),
  ];
}

export function triangleArea(surface: Surface, t: number): number {
  return length(areaNormal(...cornersOf(surface, t))) / 2;
}

export function surfaceArea(surface: Surface): number {
  let area = 0;
  for (let t = 0; t < surface.indices.length / 3; t++) area += triangleArea(surface, t);
  return area;
}

/** One surface with the vertices and triangles of each, in order. */
export function joinSurfaces(parts: readonly Surface[]): Surface<Float64Array> {
  const total = (key: keyof Surface) => parts.reduce((sum, part) => sum + part[key].length, 0);
  const positions = new Float64Array(total('positions'));
  const indices = new Uint32Array(total('indices'));
  let [coordinates, corners] = [0, 0];
  for (const part of parts) {
    positions.set(part.positions, coordinates);
    indices.set(
      part.indices.map((i) => i + coordinates / 3),
      corners,
    );
    coordinates += part.positions.length;
    corners += part.indices.length;
  }
  return { positions, indices };
}
