/** Lays one connected surface flat, as rigidly as possible (Liu, Zhang, Xu, Gotsman and Gortler, 2008). */
import { cornersOf, triangleCentres, type Surface } from '../../geometry/surface.ts';
import {
  areaNormal,
  cross,
  distance,
  dot,
  length,
  normalize,
  pointAt,
  subtract,
  type Vector,
} from '../../geometry/vector.ts';
import { findMates, next, triangleOf } from '../../mesh/half-edges.ts';
import type { Axes } from '../../mesh/layout.ts';

/** Rounds of turning the triangles and placing the vertices, and conjugate-gradient steps in each. Fewer leave it less true. */
const ROUNDS = 12;
const STEPS = 15;

/** Two axes in the plane of each triangle, and each half-edge in those. */
interface Planes {
  axes: [Vector, Vector][];
  sides: Float64Array;
}

function planesOf(surface: Surface): Planes {
  const sides = new Float64Array(2 * surface.indices.length);
  const axes = Array.from({ length: sides.length / 6 }, (_, t): [Vector, Vector] => {
    const corners = cornersOf(surface, t);
    const x = normalize(subtract(corners[1], corners[0]));
    const y = cross(normalize(areaNormal(...corners)), x);
    corners.forEach((point, k) => {
      const side = subtract(corners[(k + 1) % 3], point);
      sides.set([dot(side, x), dot(side, y)], 6 * t + 2 * k);
    });
    return [x, y];
  });
  return { axes, sides };
}

function turned(x: number, y: number, angle: number): [number, number] {
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  return [cos * x - sin * y, sin * x + cos * y];
}

function middleTriangleOf(surface: Surface): number {
  const centres = triangleCentres(surface);
  const count = centres.length / 3;
  const mean = [0, 0, 0];
  centres.forEach((x, n) => (mean[n % 3] += x / count));
  const away = (t: number) => distance(pointAt(centres, t), pointAt(mean, 0));
  return [...Array(count).keys()].reduce((best, t) => (away(t) < away(best) ? t : best));
}

/** Hinges triangle after triangle into the plane, from the middle. That is exact for cloth that was cut flat. */
function rollOut(surface: Surface, { sides }: Planes) {
  const { positions, indices } = surface;
  const mates = findMates(indices, positions.length / 3);
  const angles = new Float64Array(indices.length / 3).fill(NaN);
  const places = [0, 1].map(() => new Float64Array(positions.length / 3).fill(NaN));
  const headingOf = (c: number) => Math.atan2(sides[2 * c + 1], sides[2 * c]);
  const first = 3 * middleTriangleOf(surface);
  angles[triangleOf(first)] = places[0][indices[first]] = places[1][indices[first]] = 0;
  const entries = [first];
  for (const entry of entries) {
    const angle = angles[triangleOf(entry)];
    for (const c of [entry, next(entry), next(next(entry))]) {
      const [start, end, mate] = [indices[c], indices[next(c)], mates[c]];
      const side = turned(sides[2 * c], sides[2 * c + 1], angle);
      if (Number.isNaN(places[0][end])) places.forEach((xs, k) => (xs[end] = xs[start] + side[k]));
      if (!Number.isNaN(angles[triangleOf(mate)])) continue;
      angles[triangleOf(mate)] =
        angle + headingOf(c) - headingOf(mate) + (indices[mate] === start ? 0 : Math.PI);
      entries.push(mate);
    }
  }
  return { angles, places };
}

/** Improves one coordinate `xs`, towards the least weighted squares of each half-edge's difference from its `wanted` span. */
function solve(
  indices: Uint32Array,
  weights: Float64Array,
  wanted: Float64Array,
  xs: Float64Array,
): void {
  const ends = indices.map((_, c) => indices[next(c)]);
  const [diagonal, residual, way, image] = [0, 1, 2, 3].map(() => new Float64Array(xs.length));
  const addPulls = (sums: Float64Array, values: Float64Array, spans?: Float64Array) => {
    for (let c = 0; c < indices.length; c++) {
      const pull = weights[c] * ((spans ? spans[c] : 0) - values[ends[c]] + values[indices[c]]);
      sums[ends[c]] += pull;
      sums[indices[c]] -= pull;
    }
  };
  weights.forEach((weight, c) => ((diagonal[indices[c]] += weight), (diagonal[ends[c]] += weight)));
  addPulls(residual, xs, wanted);
  for (let step = 0, before = Infinity; step < STEPS; step++) {
    const size = residual.reduce((sum, r, i) => sum + (r * r) / diagonal[i], 0);
    if (!(size > 1e-12)) return;
    for (let i = 0; i < xs.length; i++)
      way[i] = residual[i] / diagonal[i] + (size / before) * way[i];
    addPulls(image.fill(0), way);
    const reach = -size / way.reduce((sum, x, i) => sum + x * image[i], 0);
    for (let i = 0; i < xs.length; i++) {
      xs[i] += reach * way[i];
      residual[i] += reach * image[i];
    }
    before = size;
  }
}

/** The angle in the plane at which the piece's upward axis mostly points. Level cloth goes by the one that points away. */
function grainOf({ axes, sides }: Planes, angles: Float64Array, [up, right]: Axes): number {
  const sumAlong = (way: Vector) =>
    axes.reduce(
      (sum: Vector, [x, y], t): Vector => {
        const area = sides[6 * t] * sides[6 * t + 3];
        const [u, v] = turned(dot(way, x), dot(way, y), angles[t]);
        return [sum[0] + area * u, sum[1] + area * v, 0];
      },
      [0, 0, 0],
    );
  const [upward, away] = [up, cross(up, right)].map(sumAlong);
  const [u, v] = length(upward) > length(away) / 4 ? upward : away;
  return Math.atan2(v, u);
}

/** Two coordinates in metres for each corner. The second runs up the piece, and is about its height, so that stripes meet. */
export function unfold(surface: Surface, axes: Axes): Float32Array {
  const { positions, indices } = surface;
  const planes = planesOf(surface);
  const { sides } = planes;
  const { angles, places } = rollOut(surface, planes);
  const weights = Float64Array.from(
    indices,
    (_, c) => 1 / (sides[2 * c] ** 2 + sides[2 * c + 1] ** 2),
  );
  for (let round = 0; round < ROUNDS; round++) {
    const wanted = places.map(() => new Float64Array(indices.length));
    for (let c = 0; c < indices.length; c++) {
      [wanted[0][c], wanted[1][c]] = turned(sides[2 * c], sides[2 * c + 1], angles[triangleOf(c)]);
    }
    places.forEach((xs, k) => solve(indices, weights, wanted[k], xs));
    for (let t = 0; t < angles.length; t++) {
      let [cos, sin] = [0, 0];
      for (let c = 3 * t; c < 3 * t + 3; c++) {
        const u = places[0][indices[next(c)]] - places[0][indices[c]];
        const v = places[1][indices[next(c)]] - places[1][indices[c]];
        cos += weights[c] * (sides[2 * c] * u + sides[2 * c + 1] * v);
        sin += weights[c] * (sides[2 * c] * v - sides[2 * c + 1] * u);
      }
      angles[t] = Math.atan2(sin, cos);
    }
  }
  const turn = Math.PI / 2 - grainOf(planes, angles, axes);
  const flat = new Float32Array(2 * indices.length);
  const offset = [0, 0];
  indices.forEach((i, c) => {
    const [u, v] = turned(places[0][i], places[1][i], turn);
    flat.set([u, v], 2 * c);
    offset[0] -= u / indices.length;
    offset[1] += (dot(pointAt(positions, i), axes[0]) - v) / indices.length;
  });
  return flat.map((x, n) => x + offset[n % 2]);
}
