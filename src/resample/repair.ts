/** Finds the contacts that resampling has added, and pushes them apart. */
import { cornersOf, triangleCentres, type Surface } from '../mesh/surface.ts';
import { addScaled, distance, length, pointAt, scaled, subtract } from '../mesh/vector.ts';
import type { Vector } from '../scene/scene.ts';
import { Body, contactsOf, meetingOf, type Contact } from './contacts.ts';
import { Projector } from './projector.ts';
import type { Result } from './result.ts';

const MOST_ROUNDS = 30;
/** In a vertex's shortest edges: its first push, and how far all of them may take it. */
const PUSH = 0.01;
const MOST_DRIFT = 0.35;
/** So many triangles are searched between two pauses. */
const BATCH = 4096;

/** What a result is held against. It serves every attempt at one piece. */
export class Precedent {
  readonly source: Body;
  readonly #contacts = new Map<number, Contact[]>();

  constructor(
    source: Surface,
    readonly obstacles: readonly Body[],
    readonly gap: number,
  ) {
    this.source = new Body(source);
  }

  /** Whether the source has as bad a contact with the same body, within a triangle's size of this. */
  excuses(result: Body, { triangle, body, crosses }: Contact): boolean {
    const corners = cornersOf(result.surface, triangle);
    const reach = Math.max(...corners.map((p, k) => distance(p, corners[(k + 1) % 3])));
    const isNear = ({ surface, radius }: Body, t: number) =>
      meetingOf(corners, cornersOf(surface, t), reach + radius) !== 'apart';
    const isLike = (old: Contact) =>
      old.body === (body === result ? this.source : body) &&
      (old.crosses || !crosses) &&
      isNear(this.source, old.triangle) &&
      isNear(old.body, old.other);
    let excused = false;
    this.source.tree.near(corners, reach, (t) => {
      if (excused) return;
      const contacts = this.#contacts.get(t) ?? contactsOf(this.source, t, this);
      this.#contacts.set(t, contacts);
      excused = contacts.some(isLike);
    });
    return excused;
  }
}

/** The point of one triangle that is nearest to `point`. */
function nearestIn(surface: Surface, t: number, point: Vector): Vector {
  const projector = new Projector(surface);
  projector.walk(t, ...point);
  return pointAt(projector.point, 0);
}

/** The way from the other party of a contact to its triangle, as they lie in the source. */
function wayOut(result: Result, onSource: Projector, contact: Contact, reach: number): Vector {
  const { triangle, body, other } = contact;
  const under = (t: number, point: Vector): Vector => {
    const ends = [0, 1, 2].map((k) => {
      onSource.walk(result.homes[3 * t + k], ...point);
      return pointAt(onSource.point, 0);
    });
    return ends.reduce((a, b) => (distance(b, point) < distance(a, point) ? b : a));
  };
  const centreOf = ({ positions, indices }: Surface, t: number) =>
    scaled(
      pointAt(triangleCentres({ positions, indices: indices.subarray(3 * t, 3 * t + 3) }), 0),
      1 / 3,
    );
  let spot = centreOf(result, triangle);
  for (let n = 0; n < 3; n++)
    spot = nearestIn(result, triangle, nearestIn(body.surface, other, spot));

  const own = under(triangle, spot);
  if (body.surface === result) {
    const way = subtract(own, under(other, own));
    // In the tip of a fold, both walks end in one place.
    if (length(way) > 1e-6 * reach) return way;
    return subtract(centreOf(result, triangle), centreOf(result, other));
  }
  let nearest = nearestIn(body.surface, other, own);
  body.tree.near([own], Math.min(distance(own, nearest), reach), (t) => {
    const point = nearestIn(body.surface, t, own);
    if (distance(own, point) < distance(own, nearest)) nearest = point;
  });
  return subtract(own, nearest);
}

function shortestEdges({ positions, indices }: Surface, edge: number): Float64Array {
  const shortest = new Float64Array(positions.length / 3).fill(edge);
  for (let t = 0; t < indices.length / 3; t++) {
    const corners = cornersOf({ positions, indices }, t);
    const least = Math.min(...corners.map((p, k) => distance(p, corners[(k + 1) % 3])));
    for (const i of pointAt(indices, t)) shortest[i] = Math.min(shortest[i], least);
  }
  return shortest;
}

/**
 * Moves vertices of `result` a little off the source, to the side on which the source has them.
 * Yields the share of the search that is done, and returns the added contacts that remain.
 */
export function* separate(
  result: Result,
  precedent: Precedent,
  onSource: Projector,
  edge: number,
): Generator<number, Contact[]> {
  const { positions, indices } = result;
  const { obstacles, gap } = precedent;
  const own = new Body(result);
  function* addedAmong(due: Uint8Array, drift: number): Generator<number, Contact[]> {
    const added: Contact[] = [];
    for (let t = 0, searched = 0; t < due.length; t++) {
      if (!due[t]) continue;
      const skips = (other: number) => other < t && due[other] === 1;
      for (const contact of contactsOf(own, t, { obstacles, gap, drift, skips })) {
        if (!precedent.excuses(own, contact)) added.push(contact);
      }
      if (searched++ % BATCH === 0) yield drift ? 1 : t / due.length;
    }
    return added;
  }

  let added = yield* addedAmong(new Uint8Array(indices.length / 3).fill(1), 0);
  if (added.length === 0) return added;
  const start = positions.slice();
  const units = shortestEdges(result, edge);
  let drift = 0;
  for (let round = 0; round < MOST_ROUNDS && added.length > 0; round++) {
    const pushes = new Map<number, Vector>();
    for (const contact of added) {
      const way = wayOut(result, onSource, contact, edge);
      const push = (t: number, sign: number) => {
        for (const i of pointAt(indices, t)) {
          pushes.set(i, addScaled(pushes.get(i) ?? [0, 0, 0], way, sign / (length(way) || 1)));
        }
      };
      push(contact.triangle, 1);
      if (contact.body === own) push(contact.other, -1);
    }
    for (const [i, push] of pushes) {
      const step = (PUSH * (1 + round / 8) * units[i]) / Math.max(length(push), 1);
      const to = addScaled(pointAt(positions, i), push, step);
      const moved = distance(to, pointAt(start, i));
      if (result.pinned[i] || moved > MOST_DRIFT * units[i]) continue;
      positions.set(to, 3 * i);
      drift = Math.max(drift, moved);
    }
    const due = new Uint8Array(indices.length / 3).map((_, t) =>
      Number(pointAt(indices, t).some((i) => pushes.has(i))),
    );
    added = yield* addedAmong(due, drift);
  }
  return added;
}
