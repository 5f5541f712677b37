/** Garments as modelling programs make them. */
import {
  addScaled,
  areaNormal,
  atOnce,
  clean,
  cornersOf,
  findMates,
  joinSurfaces,
  mapPoints,
  next,
  normalize,
  pointAt,
} from '../../build/engine.js';

export const joined = (...surfaces) => joinSurfaces(surfaces);

const deformed = ({ positions, indices }, move) => ({
  positions: mapPoints(positions, move),
  indices,
});

/** Quads over u and v from 0 to 1, which are also their texture coordinates. */
export function grid(columns, rows, place = (u, v) => [u, v, 0]) {
  const [uvs, indices] = [[], []];
  for (let row = 0; row <= rows; row++) {
    for (let column = 0; column <= columns; column++) {
      const i = uvs.push([column / columns, row / rows]) - 1;
      const above = i + columns + 1;
      if (row < rows && column < columns) indices.push(i, i + 1, above + 1, i, above + 1, above);
    }
  }
  // Rounding lets the ends of a tube weld.
  const rounded = (x) => Math.round(x * 1e9) / 1e9;
  return {
    positions: Float64Array.from(uvs.flatMap((uv) => place(...uv).map(rounded))),
    indices: Uint32Array.from(indices),
    uvs: Float32Array.from(indices.flatMap((i) => uvs[i])),
  };
}

/** The surface, a second skin `thickness` behind it, and a rim between their borders. */
export function solidified(surface, thickness) {
  const sheet = atOnce(clean({ ...surface, positions: Float32Array.from(surface.positions) }));
  const { indices } = sheet;
  const points = Array.from({ length: sheet.positions.length / 3 }, (_, i) =>
    pointAt(sheet.positions, i),
  );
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
  return {
    positions: Float64Array.from([...points, ...behind].flat()),
    indices: Uint32Array.from([...indices, ...back, ...rim]),
  };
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
    deformed(cushion(0.012, 6, lens), ([x, y, z]) => [
      x - 0.006,
      y - 0.006 + 0.1 * k,
      z + 0.17 * (1 + 0.04 * Math.sin(4.5 * Math.PI + 1.2 * k)) + 0.004,
    ]),
  );
  const sleeves = [-1, 1].map((side) =>
    deformed(sleeve, ([x, y, z]) => [side * (0.65 - y), 0.6 + x, z]),
  );
  return joined(tube(1, 1, 0.17, 0.7), ...sleeves, ...buttons);
}
