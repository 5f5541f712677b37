/** Garments as modelling programs make them. */
import { cornersOf } from '../../src/geometry/surface.ts';
import { addScaled, areaNormal, normalize } from '../../src/geometry/vector.ts';
import { atOnce } from '../../src/geometry/work.ts';
import { clean } from '../../src/mesh/clean.ts';
import { findMates, next } from '../../src/mesh/half-edges.ts';
import { deformed, joined, pointsOf, surfaceOf } from './meshes.js';
import { grid } from './resample.js';

/** The surface, a second skin `thickness` behind it, and a rim between their borders. */
export function solidified(surface, thickness) {
  const sheet = atOnce(clean({ ...surface, positions: Float32Array.from(surface.positions) }));
  const { indices } = sheet;
  const points = pointsOf(sheet.positions);
  const normals = points.map(() => [0, 0, 0]);
  indices.forEach((i, c) => {
    normals[i] = addScaled(normals[i], areaNormal(...cornersOf(sheet, Math.floor(c / 3))), 1);
  });
  const behind = points.map((point, i) => addScaled(point, normalize(normals[i]), -thickness));
  const count = points.length;
  const rim = [...findMates(indices, count)].flatMap((mate, c) => {
    const [a, b] = [indices[c], indices[next(c)]];
    return mate === c ? [b, a, a + count, b, a + count, b + count] : [];
  });
  const back = [...indices].toReversed().map((i) => i + count);
  return surfaceOf([...points, ...behind], [[...indices], back, rim]);
}

/** A closed lens about the XY plane, whose half height at each u and v is given. */
export function cushion(size, count, heightAt) {
  const half = (sign) => grid(count, count, (u, v) => [size * u, size * v, sign * heightAt(u, v)]);
  return joined(half(1), half(-1));
}

/** A wrinkled tube along Y whose lower end turns up inside it, as a hem does. */
function hemmedTube(columns, rows, radius, height) {
  const [depth, turn] = [0.03, 0.004];
  const total = depth + Math.PI * turn + height;
  return grid(columns, rows, (u, v) => {
    const along = total * v - depth;
    const bend = Math.min(Math.max(along / turn, 0), Math.PI);
    const y = Math.max(-along, along - Math.PI * turn, 0) - turn * Math.sin(bend);
    const angle = -2 * Math.PI * u;
    const r = radius * (1 + 0.04 * Math.sin(9 * angle + 12 * y)) - turn * (1 + Math.cos(bend));
    return [r * Math.cos(angle), y, r * Math.sin(angle)];
  });
}

/** A body and two sleeves, 1.5 mm thick, with hems and six buttons, in about so many triangles. */
export function shirt(triangles) {
  const n = Math.sqrt(triangles / 4 / 1.7);
  const tube = (columns, rows, ...size) =>
    solidified(hemmedTube(Math.round(columns * n), Math.round(rows * n), ...size), 0.0015);
  const sleeve = tube(0.4, 0.85, 0.06, 0.45);
  const lens = (u, v) => 0.002 * Math.sin(Math.PI * u) * Math.sin(Math.PI * v);
  const buttons = [1, 2, 3, 4, 5, 6].map((k) =>
    deformed(cushion(0.012, 6, lens), ([x, y, z]) => [x, y + 0.1 * k, z + 0.182]),
  );
  const sleeves = [-1, 1].map((side) =>
    deformed(sleeve, ([x, y, z]) => [side * (0.65 - y), 0.6 + x, z]),
  );
  return joined(tube(1, 1, 0.17, 0.7), ...sleeves, ...buttons);
}
