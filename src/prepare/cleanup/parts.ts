/** The connected parts of a welded mesh. */
import { surfaceArea, usedBox, type Box, type Surface } from '../../geometry/surface.ts';
import { distance, pointAt } from '../../geometry/vector.ts';
import { cornersIn, hasTwoFaces, next, triangleOf } from '../../mesh/half-edges.ts';
import { DisjointSets } from '../../geometry/disjoint-sets.ts';

/** It shares the positions of the whole mesh. */
export interface Part extends Surface {
  /** The mesh's number for each of its triangles. */
  triangles: number[];
  box: Box;
  area: number;
  /** The length of the edges at which it ends. */
  border: number;
}

/** In the order of their first triangles. An edge with more than two faces joins none of them. */
export function partsOf({ positions, indices }: Surface, mates: Int32Array): Part[] {
  const sets = new DisjointSets(indices.length / 3);
  mates.forEach((mate, c) => hasTwoFaces(mates, c) && sets.union(triangleOf(c), triangleOf(mate)));
  const found = new Map<number, Pick<Part, 'triangles' | 'border'>>();
  for (let t = 0; t < indices.length / 3; t++) {
    const part = found.get(sets.find(t)) ?? { triangles: [], border: 0 };
    if (part.triangles.push(t) === 1) found.set(t, part);
    for (let c = 3 * t; c < 3 * t + 3; c++) {
      if (hasTwoFaces(mates, c)) continue;
      part.border += distance(pointAt(positions, indices[c]), pointAt(positions, indices[next(c)]));
    }
  }
  return [...found.values()].map(({ triangles, border }) => {
    const own = cornersIn(triangles).map((c) => indices[c]);
    const surface = { positions, indices: own };
    return { ...surface, triangles, border, box: usedBox(surface), area: surfaceArea(surface) };
  });
}
