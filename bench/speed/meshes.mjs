/** The benchmark's meshes, in metres. */
import { parseObj } from '../../build/engine.js';
import { dressObj } from '../../demo/dress.js';

export const EDGE = 0.01;
export const ROW_HEIGHT = EDGE * Math.sqrt(0.75);

/**
 * Exactly `columns` × `rows` vertices in equilateral triangles, upright, from a height of `base`.
 * `depthAt(x, y)` takes them out of the XY plane.
 */
export function grid(columns, rows, base, depthAt) {
  const [positions, indices] = [[], []];
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++) {
      const [x, y] = [EDGE * (column + (row % 2) / 2 - columns / 2), ROW_HEIGHT * row];
      positions.push(x, base + y, depthAt(x, y));
      if (row === 0 || column === 0) continue;
      const c = row * columns + column;
      const [a, b, d] = [c - columns - 1, c - columns, c - 1];
      indices.push(...(row % 2 ? [a, b, d, b, c, d] : [a, b, c, a, c, d]));
    }
  }
  return { positions: Float64Array.from(positions), indices: Uint32Array.from(indices) };
}

export const dress = (edge) => parseObj(new TextEncoder().encode(dressObj(edge)));

const TORSO = { edge: 0.015, hips: 0.3, ease: 0.007 };

/** A closed body that fits the dress from its hips up. It is that part of the dress, taken in. */
export function torso() {
  const cut = dress(TORSO.edge);
  const positions = [...cut.positions];
  const heightOf = (i) => positions[3 * i + 1];
  for (let n = 0; n < positions.length; n += 3) {
    const kept = 1 - TORSO.ease / Math.hypot(positions[n], positions[n + 2]);
    for (const k of [0, 2]) positions[n + k] *= kept;
  }
  const faces = Array.from({ length: cut.indices.length / 3 }, (_, t) => [
    ...cut.indices.subarray(3 * t, 3 * t + 3),
  ]).filter((corners) => corners.every((i) => heightOf(i) > TORSO.hips));

  const sides = faces.flatMap((corners) => corners.map((a, k) => [a, corners[(k + 1) % 3]]));
  const known = new Set(sides.map(String));
  const centres = new Map();
  for (const [a, b] of sides.filter(([a, b]) => !known.has(String([b, a])))) {
    const y = heightOf(a);
    if (!centres.has(y)) centres.set(y, positions.push(0, y, 0) / 3 - 1);
    faces.push([b, a, centres.get(y)]);
  }
  return { positions: Float64Array.from(positions), indices: Uint32Array.from(faces.flat()) };
}
