/** Tells the contacts that resampling has added from those that the source had. */
import {
  CollisionMesh,
  contactsOf,
  classifyPair,
  type PairBudget,
  type Contact,
} from '../../geometry/contacts.ts';
import { cornersOf, type Surface } from '../../geometry/surface.ts';
import { addScaled, distance, pointAt, scaled, type Vector } from '../../geometry/vector.ts';
import { nearestIn, Projector } from './projector.ts';
import type { Result } from './result.ts';
import type { Source } from './source.ts';

export function centreOf(surface: Surface, t: number): Vector {
  const [a, b, c] = cornersOf(surface, t);
  return scaled(addScaled(addScaled(a, b, 1), c, 1), 1 / 3);
}

/** The contacts of the source, found as they are needed. They serve every attempt at one piece. */
export class SourceContacts {
  readonly source: CollisionMesh;
  /** It crosses seams and creases. */
  readonly projector: Projector;
  readonly #contacts = new Map<number, Contact[]>();

  constructor(
    source: Source,
    readonly obstacles: readonly CollisionMesh[],
    readonly gap: number,
    readonly budget: PairBudget,
  ) {
    this.source = new CollisionMesh(source);
    this.projector = new Projector(source, source.twins);
  }

  /**
   * Whether the source has as bad a contact between the same layers, a triangle away at most. With
   * `anyLayers`, it may be two away, between any: in a crumpled spot, no walk can tell the layers.
   */
  hasCounterpart(
    result: Result,
    { triangle, body, other, crosses }: Contact,
    anyLayers = false,
  ): boolean {
    const corners = cornersOf(result, triangle);
    const size = Math.max(...corners.map((p, k) => distance(p, corners[(k + 1) % 3])));
    const reach = anyLayers ? 2 * size : size;
    const isNear = ({ surface, radius }: CollisionMesh, t: number) =>
      this.budget.spend() &&
      classifyPair(corners, cornersOf(surface, t), reach + radius) !== 'apart';
    const isUnder = (old: number, t: number) => {
      if (anyLayers) return true;
      const point = nearestIn(this.source.surface, old, centreOf(result, t));
      return pointAt(result.sourceFaces, t).some((sourceFace) =>
        this.projector.reaches(sourceFace, point, 1e-6 * reach),
      );
    };
    const isOwn = body.surface === result;
    const isLike = (old: Contact) =>
      old.body === (isOwn ? this.source : body) &&
      (old.crosses || !crosses) &&
      isNear(old.body, old.other) &&
      (!isOwn || isUnder(old.other, other));
    let found = false;
    this.source.tree.near(corners, reach, (t) => {
      if (found) return;
      const contacts = this.#contacts.get(t) ?? contactsOf(this.source, t, this);
      this.#contacts.set(t, contacts);
      found =
        contacts.length > 0 &&
        isNear(this.source, t) &&
        isUnder(t, triangle) &&
        contacts.some(isLike);
    });
    return found;
  }
}
