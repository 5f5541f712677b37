/** Finds the buttons, labels and stitching that lie on a garment, and are no cloth of their own. */
import { pointToTriangle } from '../../geometry/proximity.ts';
import { boxAround, cornersOf, type Surface } from '../../geometry/surface.ts';
import { TriangleTree } from '../../geometry/triangle-tree.ts';
import { distance, pointAt } from '../../geometry/vector.ts';
import { inTurn, type Work } from '../../geometry/work.ts';
import { partsOf, type Part } from './parts.ts';
import { MAX_TRIM_AREA, MAX_TRIM_GAP } from './tuning.ts';

/** The triangles of the parts that are no trims, in their order. A part that is rigid throughout is one, if there is any cloth. */
export function* withoutTrims(
  surface: Surface,
  mates: Int32Array,
  isRigid: (triangle: number) => boolean = () => false,
): Work<Uint32Array> {
  const all = partsOf(surface, mates);
  const soft = all.filter(({ triangles }) => !triangles.every(isRigid));
  const parts = soft.length > 0 ? soft : all;
  const largest = parts.reduce((most, { area }) => Math.max(most, area), 0);
  const isSmall = ({ area }: Part) => area < MAX_TRIM_AREA * largest;
  const kept = parts.filter((part) => !isSmall(part));
  const cloth = {
    ...surface,
    indices: Uint32Array.from(kept.flatMap(({ indices }) => [...indices])),
  };
  const { low, high } = boxAround(surface.positions);
  const gap = MAX_TRIM_GAP * distance(low, high);
  const tree = yield* TriangleTree.build(cloth);
  // Neighbouring vertices mostly lie over the same triangle.
  let last = 0;
  const isOnCloth = (i: number) => {
    const point = pointAt(surface.positions, i);
    const isNear = (t: number) => pointToTriangle(point, ...cornersOf(cloth, t)) < gap;
    let isFound = isNear(last);
    if (!isFound) tree.near([point], gap, (t) => (isFound ||= isNear((last = t))));
    return isFound;
  };
  yield* inTurn(parts.filter(isSmall), (part) => part.indices.every(isOnCloth) || kept.push(part));
  return Uint32Array.from(kept.flatMap(({ triangles }) => triangles)).sort();
}
