import { nearestWeights, pointToTriangle } from './proximity.ts';
import { cornersOf, usedBox, type Surface } from './surface.ts';
import { TriangleTree } from './triangle-tree.ts';
import { distance, pointAt, type Vector } from './vector.ts';

/** The nearest point of a surface: the vertices of its triangle, and their weights there. */
export interface Foot {
  corners: Vector;
  weights: Vector;
}

/** Finds the feet of points on a surface. */
export class Feet {
  readonly #firstReach: number;

  constructor(
    private readonly surface: Surface,
    private readonly tree = new TriangleTree(surface),
  ) {
    const { low, high } = usedBox(surface);
    this.#firstReach = distance(low, high) / Math.sqrt(surface.indices.length) / 4 || 1;
  }

  of(point: Vector): Foot {
    const { surface } = this;
    let [nearest, least] = [0, Infinity];
    for (let reach = this.#firstReach; least > reach / 2 && reach < Infinity; reach *= 2) {
      this.tree.near([point], reach, (t) => {
        const away = pointToTriangle(point, ...cornersOf(surface, t));
        if (away < least) [nearest, least] = [t, away];
      });
    }
    const weights = nearestWeights(point, cornersOf(surface, nearest));
    return { corners: pointAt(surface.indices, nearest), weights };
  }
}
