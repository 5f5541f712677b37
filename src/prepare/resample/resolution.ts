/** Which edge length a piece gets. */
import { boxAround, surfaceArea, type Surface } from '../../geometry/surface.ts';
import { cosineAt, distance, pointAt } from '../../geometry/vector.ts';
import { next, previous } from '../../mesh/half-edges.ts';
import { checkVertices } from '../../mesh/sheet.ts';
import type { Source } from './source.ts';
import {
  AUTO_MAX_TRIANGLES,
  AUTO_MIN_TRIANGLES,
  EVEN_MESH_COSINE,
  EVEN_MESH_SHORT_SHARE,
} from './tuning.ts';

/** The area of a triangle with sides of 1. */
export const EQUILATERAL = Math.sqrt(3) / 4;

/** How many triangles `auto` makes of so many. */
export const autoTrianglesFor = (count: number): number =>
  Math.min(Math.max(count, AUTO_MIN_TRIANGLES), AUTO_MAX_TRIANGLES);

function lengthOf({ positions, indices }: Surface, c: number): number {
  return distance(pointAt(positions, indices[c]), pointAt(positions, indices[next(c)]));
}

function isEven(source: Source): boolean {
  const { positions, indices } = source;
  if (
    indices.some(
      (i, c) => cosineAt(positions, i, indices[next(c)], indices[previous(c)]) > EVEN_MESH_COSINE,
    )
  ) {
    return false;
  }
  const longest = new Float64Array(positions.length / 3);
  indices.forEach((i, c) => {
    longest[i] = Math.max(longest[i], lengthOf(source, c), lengthOf(source, previous(c)));
  });
  const short = indices.filter(
    (i, c) => 2 * lengthOf(source, c) < Math.hypot(longest[i], longest[indices[next(c)]]),
  );
  return short.length <= EVEN_MESH_SHORT_SHARE * indices.length;
}

/** In metres, or `undefined` if the source is good as it is. Throws if it would be too fine. */
export function edgeLengthFor(
  source: Source,
  asked: number | 'auto',
  mostByAuto = Infinity,
  mostVertices?: number,
): number | undefined {
  const area = surfaceArea(source);
  const count = source.indices.length / 3;
  if (asked === 'auto') {
    const wanted = autoTrianglesFor(Math.min(count, mostByAuto));
    return wanted === count && isEven(source) ? undefined : Math.sqrt(area / wanted / EQUILATERAL);
  }
  const rim = source.mates.reduce(
    (sum, mate, c) => sum + (mate === c ? lengthOf(source, c) : 0),
    0,
  );
  const vertices = Math.round(area / (2 * EQUILATERAL * asked ** 2) + rim / asked / 2);
  checkVertices(`${Number(area.toPrecision(3))} m² of cloth`, asked, vertices, mostVertices);
  const { low, high } = boxAround(source.positions);
  return Math.min(asked, distance(low, high));
}
