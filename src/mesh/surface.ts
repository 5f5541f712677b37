import type { Vector } from '../scene/scene.ts';
import { areaNormal, length, pointAt } from './vector.ts';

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
