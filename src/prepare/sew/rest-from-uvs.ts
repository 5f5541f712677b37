/** Finds the flat rest shape of a drape whose UVs are its pattern. */
import { cornersOf, triangleArea, type Surface } from '../../geometry/surface.ts';
import { areaNormal, distance, dot, length, subtract } from '../../geometry/vector.ts';
import { islandsOf, rangeOf, slopesOf } from '../../mesh/layout.ts';
import { METRES_PER_UNIT } from '../../scene/scene.ts';
import { UV_ISLAND_SCALE, UV_MOST_STRAIN, UV_UNIT_TOLERANCE } from './tuning.ts';

const isWithin = (a: number, b: number, factor: number) => a < factor * b && b < factor * a;

/** The metres in a unit of u and of v. They are medians by area, since most of a drape is unstrained. */
function scalesOf(
  surface: Surface,
  slopes: readonly number[][],
  triangles: readonly number[],
): number[] {
  const known = triangles.filter((t) => slopes[t][0] * slopes[t][1] > 0);
  return [0, 1].map((k) => {
    let left = known.reduce((sum, t) => sum + triangleArea(surface, t), 0) / 2;
    const middle = known
      .sort((a, b) => slopes[a][k] - slopes[b][k])
      .find((t) => (left -= triangleArea(surface, t)) <= 0);
    return middle === undefined ? NaN : slopes[middle][k];
  });
}

/** UVs that are near a unit of length are in that unit, unless they have been scaled to fill a picture. */
function inWholeUnits(scales: number[], uvs: Float32Array, size: number): number[] {
  const { start, size: span } = rangeOf(uvs);
  const fills = [0, 1].some((k) => start[k] >= 0 && start[k] + span[k] <= 1 && span[k] > 0.9);
  const unit = Object.values(METRES_PER_UNIT).find((metres) =>
    scales.every((scale) => isWithin(scale, size * metres, 1 + UV_UNIT_TOLERANCE)),
  );
  return unit && !fills ? [size * unit, size * unit] : scales;
}

/** A triangle laid flat as it is. */
function ownShapeOf(surface: Surface, t: number): number[] {
  const [a, b, c] = cornersOf(surface, t);
  const base = distance(a, b);
  return [
    0,
    0,
    base,
    0,
    dot(subtract(b, a), subtract(c, a)) / base,
    length(areaNormal(a, b, c)) / base,
  ];
}

/** The `flatRest` of a surface that has been scaled by `size`, unless its UVs are no pattern. A triangle that they all but collapse keeps its own shape. */
export function restFromUvs(
  surface: Surface,
  uvs: Float32Array,
  size: number,
): Float32Array | undefined {
  const all = [...Array(surface.indices.length / 3).keys()];
  const slopes = all.map((t) => slopesOf(surface, uvs, t).map(length));
  const common = inWholeUnits(scalesOf(surface, slopes, all), uvs, size);
  const sets = islandsOf(surface, uvs);
  const islands: number[][] = [];
  for (const t of all) (islands[sets.find(t)] ??= []).push(t);
  const flat = new Float32Array(uvs.length);
  islands.forEach((triangles) => {
    const own = scalesOf(surface, slopes, triangles);
    // A gather or an elastic band is strained one way only.
    const scales = own.some((scale, k) => isWithin(scale, common[k], UV_ISLAND_SCALE))
      ? common
      : own;
    for (const t of triangles)
      for (let n = 6 * t; n < 6 * t + 6; n++) flat[n] = uvs[n] * scales[n % 2];
  });
  let fit = 0;
  for (const t of all) {
    const [u, v] = slopesOf(surface, flat, t);
    const strains = [length(u), length(v), length(areaNormal([0, 0, 0], u, v))];
    fit +=
      (strains.every((x) => isWithin(x, 1, UV_ISLAND_SCALE)) ? 1 : -1) * triangleArea(surface, t);
    if (!strains.every((x) => isWithin(x, 1, UV_MOST_STRAIN)))
      flat.set(ownShapeOf(surface, t), 6 * t);
  }
  return fit > 0 ? flat : undefined;
}
