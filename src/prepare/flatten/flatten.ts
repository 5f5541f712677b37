/** Cuts a mesh that has no pattern into panels which lie flat, so that a texture can have its real size. */
import { DisjointSets } from '../../geometry/disjoint-sets.ts';
import { cornersOf, triangleCentres, type Surface } from '../../geometry/surface.ts';
import { areaNormal, cross, dot, normalize, pointAt } from '../../geometry/vector.ts';
import type { Work } from '../../geometry/work.ts';
import { cornersIn, findMates, hasTwoFaces, triangleOf } from '../../mesh/half-edges.ts';
import { trueShareOf, type Axes } from '../../mesh/layout.ts';
import { unfold } from './unfold.ts';

const CUTS = {
  /** A panel is cut in two unless this share of it is true. Higher makes more seams, and lower lets checks swell. */
  trueShare: 0.85,
  /** The most cuts in a row. More leave shreds where the cloth is crumpled. */
  deepest: 6,
  /** A cut between front and back is worth this many times another, since garments have their seams at the sides. */
  sideSeam: 3,
  /** The panels that one cut may make, and the rounds of blurring at which it makes more. Fewer panels blur thin sleeves away. */
  mostPanels: 4,
  mostRounds: 256,
  /** Rounds of blurring the sides. With fewer, seams are ragged. */
  straightening: 4,
};

/** Some triangles of a surface, with only their own vertices. */
function excerptOf({ positions, indices }: Surface, triangles: readonly number[]): Surface {
  const corners = cornersIn(triangles).map((c) => indices[c]);
  const used = [...new Set(corners)];
  const numbers = new Map(used.map((i, n) => [i, n]));
  return {
    positions: Float64Array.from(used.flatMap((i) => pointAt(positions, i))),
    indices: corners.map((i) => numbers.get(i)!),
  };
}

/** Each triangle's value becomes the mean of its neighbours' and its own, so many times. */
function blurred(values: Float64Array, mates: Int32Array, rounds: number): Float64Array {
  let [from, to] = [values.slice(), values.slice()];
  for (let round = 0; round < rounds; round++) {
    for (let t = 0; t < to.length; t++) {
      to[t] = from[t] / 4;
      for (let c = 3 * t; c < 3 * t + 3; c++) to[t] += from[triangleOf(mates[c])] / 4;
    }
    [from, to] = [to, from];
  }
  return from;
}

/** The connected regions of the triangles that are on one side. */
function regionsOf(sides: Float64Array, mates: Int32Array): number[][] {
  const sets = new DisjointSets(sides.length);
  mates.forEach((mate, c) => {
    const [a, b] = [triangleOf(c), triangleOf(mate)];
    if (hasTwoFaces(mates, c) && sides[a] > 0 === sides[b] > 0) sets.union(a, b);
  });
  const regions = new Map<number, number[]>();
  sides.forEach((_, t) => (regions.get(sets.find(t)) ?? regions.set(t, []).get(t)!).push(t));
  return [...regions.values()];
}

const matesOf = ({ positions, indices }: Surface) => findMates(indices, positions.length / 3);
const meanOf = (values: Float64Array) => values.reduce((sum, x) => sum + x) / values.length;

function varianceOf(values: Float64Array): number {
  const mean = meanOf(values);
  return meanOf(values.map((x) => (x - mean) ** 2));
}

/**
 * The first cut parts what faces one way from what faces the other, as a side seam does, with the normals
 * blurred until no fold is cut out by itself. Later ones go straight through the middle, as a centre seam does,
 * across the axis along which the panel is most curved and longest.
 */
function cut(panel: Surface, [up, right]: Axes, isFirst: boolean): number[][] {
  const ways = [cross(right, up), right, up];
  const centres = triangleCentres(panel);
  const mates = matesOf(panel);
  const normals = Array.from({ length: mates.length / 3 }, (_, t) =>
    normalize(areaNormal(...cornersOf(panel, t))),
  );
  let facings: Float64Array[] = ways.map((way) =>
    Float64Array.from(normals, (normal) => dot(normal, way)),
  );
  const positions = ways.map((way) =>
    Float64Array.from(normals, (_, t) => dot(pointAt(centres, t), way)),
  );
  const preferences = isFirst ? [CUTS.sideSeam, 1, 1] : positions.map(varianceOf);
  for (let rounds = 2; ; rounds *= 2) {
    facings = facings.map((facing) => blurred(facing, mates, rounds));
    const worths = facings.map((facing, k) => preferences[k] * varianceOf(facing));
    const best = worths.indexOf(Math.max(...worths));
    const places = (isFirst ? facings : positions)[best];
    const middle = meanOf(places);
    const sides = places.map((x) => Math.sign(x - middle));
    const regions = regionsOf(blurred(sides, mates, CUTS.straightening), mates);
    if (!isFirst || regions.length <= CUTS.mostPanels || rounds >= CUTS.mostRounds) return regions;
  }
}

/** The `flat` coordinates of a welded surface. */
export function* flatten(surface: Surface, axes: Axes): Work<Float32Array> {
  const flat = new Float32Array(2 * surface.indices.length);
  const parts = regionsOf(new Float64Array(flat.length / 6), matesOf(surface));
  const pending = parts.map((triangles) => ({ triangles, depth: 0 }));
  let done = 0;
  for (const { triangles, depth } of pending) {
    yield (6 * done) / flat.length;
    const panel = excerptOf(surface, triangles);
    const own = unfold(panel, axes);
    if (depth === CUTS.deepest || trueShareOf(panel, own) >= CUTS.trueShare) {
      triangles.forEach((t, n) => flat.set(own.subarray(6 * n, 6 * n + 6), 6 * t));
      done += triangles.length;
      continue;
    }
    for (const region of cut(panel, axes, depth === 0)) {
      pending.push({ triangles: region.map((n) => triangles[n]), depth: depth + 1 });
    }
  }
  return flat;
}
