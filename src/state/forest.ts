/** Packs the colliders' box trees into the words of `shaders/state/collider_tree.wgsl`. */
import { WordLayout } from '../generated/shaders.ts';
import { orderInSpace } from '../geometry/order.ts';
import {
  boxAround,
  cornersOf,
  triangleCentres,
  type Box,
  type Surface,
} from '../geometry/surface.ts';
import { scaled } from '../geometry/vector.ts';
import { within, type Work } from '../geometry/work.ts';
import { StructArray } from '../gpu/struct.ts';
import type { ColliderShape } from '../mesh/collider-shape.ts';

const ELEMENTS_PER_LEAF = 4;

/** A core is one triangle that has collapsed to a segment or a point. */
function elementsOf({ surface, core }: ColliderShape): Surface {
  if (!core) return surface;
  return { positions: [...scaled(core.end, -1), ...core.end], indices: Uint32Array.of(0, 1, 1) };
}

/** Three words for each element, and two for each box of a binary tree. */
const wordsFor = ({ indices }: Surface): number =>
  indices.length + 2 * (2 * Math.ceil(indices.length / 3 / ELEMENTS_PER_LEAF) - 1);

export interface Forest {
  forest: ArrayBuffer;
  /** Where each collider's words start and end. */
  trees: number[][];
}

export function* packForest(shapes: readonly ColliderShape[]): Work<Forest> {
  const surfaces = shapes.map(elementsOf);
  const total = surfaces.reduce((sum, surface) => sum + wordsFor(surface), 0);
  const words = new StructArray(WordLayout, total);
  let cursor = 0;

  function* pack(surface: Surface, triangles: Uint32Array): Work<Box> {
    if (triangles.length === 128) yield cursor / total;
    const at = cursor;
    cursor += 2;
    let points;
    if (triangles.length <= ELEMENTS_PER_LEAF) {
      points = [...triangles].flatMap((t) => cornersOf(surface, t));
      for (const point of points) words.set(cursor++, { point });
    } else {
      const middle = 2 ** (Math.ceil(Math.log2(triangles.length)) - 1);
      const first = yield* pack(surface, triangles.subarray(0, middle));
      const second = yield* pack(surface, triangles.subarray(middle));
      points = [first.low, first.high, second.low, second.high];
    }
    const box = boxAround(points.flat());
    words.set(at, { point: box.low, skip: cursor }).set(at + 1, { point: box.high });
    return box;
  }

  const trees: number[][] = [];
  for (const surface of surfaces) {
    const start = cursor;
    const ordering = orderInSpace(triangleCentres(surface));
    yield* pack(surface, yield* within(start / total, start / total, ordering));
    trees.push([start, cursor]);
  }
  return { forest: words.bytes, trees };
}
