import { joinSurfaces } from '../../src/geometry/surface.ts';
import { pointAt } from '../../src/geometry/vector.ts';
import { prepareCloth } from '../../src/mesh/cloth.ts';
import { makeSheet } from '../../src/mesh/sheet.ts';
import { IDENTITY } from '../../src/scene/scene.ts';

export const LEVEL = [-90, 0, 0];

/** A repeatable stream of numbers in [-1, 1). */
export function randomFrom(seed) {
  let state = seed;
  return () => (state = (Math.imul(state, 1664525) + 1013904223) | 0) / 2 ** 31;
}

export const surfaceOf = (points, triangles) => ({
  positions: Float64Array.from(points.flat()),
  indices: Uint32Array.from(triangles.flat()),
});

export const clothOf = (surface, transform) =>
  prepareCloth([{ mesh: surface, transform: { ...IDENTITY, ...transform } }]);

export const pointsOf = (positions) =>
  Array.from({ length: positions.length / 3 }, (_, i) => pointAt(positions, i));

/** A sheet as a surface in world space. */
export function sheet(width, height, edge, transform) {
  const { positions, indices, origin } = clothOf(makeSheet([width, height], edge), transform);
  return { positions: Float64Array.from(positions, (x, n) => x + origin[n % 3]), indices };
}

export const joined = (...surfaces) => joinSurfaces(surfaces);

export const deformed = ({ positions, indices }, move) => ({
  positions: Float64Array.from(pointsOf(positions).flatMap(move)),
  indices,
});

/** An uneven mesh: every coordinate moves by up to `amount`. */
export function shaken(surface, amount, seed = 1) {
  const random = randomFrom(seed);
  return deformed(surface, (point) => point.map((x) => x + amount * random()));
}

/** The mean of one coordinate over the vertices from `first` up to `end`. */
export function meanOf(positions, axis, first = 0, end = positions.length / 3) {
  let sum = 0;
  for (let i = first; i < end; i++) sum += positions[3 * i + axis];
  return sum / (end - first);
}

/** How far each vertex is from where it was. */
export const movesBetween = (before, after) =>
  pointsOf(after).map((p, i) => Math.hypot(...p.map((x, k) => x - before[3 * i + k])));

export const heightOf = (positions) => {
  const heights = pointsOf(positions).map(([, y]) => y);
  return Math.max(...heights) - Math.min(...heights);
};
