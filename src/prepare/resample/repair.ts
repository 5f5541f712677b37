/** Finds the contacts that resampling has added, and pushes them apart. */
import {
  CollisionMesh,
  contactsOf,
  classifyPair,
  sharedCorners,
  type Contact,
} from '../../geometry/contacts.ts';
import { cornersOf, type Surface } from '../../geometry/surface.ts';
import {
  addScaled,
  distance,
  length,
  normalize,
  pointAt,
  subtract,
  type Vector,
} from '../../geometry/vector.ts';
import { inTurn, isPause, stages, type Work } from '../../geometry/work.ts';
import { centreOf, type SourceContacts } from './source-contacts.ts';
import { nearestIn, type Projector } from './projector.ts';
import type { Result } from './result.ts';
import {
  MAX_DRIFT,
  MAX_PUSH,
  MAX_PUSH_ROUNDS,
  PUSH_GROWTH,
  PUSH_PATIENCE,
  TESTS_PER_PUSH,
} from './tuning.ts';

/** The direction from the other side of a contact to its triangle, as they lie in the source. */
function separatingDirection(
  result: Result,
  onSource: Projector,
  contact: Contact,
  reach: number,
): Vector {
  const { triangle, body, other } = contact;
  const under = (t: number, point: Vector): Vector => {
    const ends = [0, 1, 2].map((k) => {
      onSource.walk(result.sourceFaces[3 * t + k], ...point);
      return pointAt(onSource.point, 0);
    });
    return ends.reduce((a, b) => (distance(b, point) < distance(a, point) ? b : a));
  };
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

/** About the least push that frees a triangle. Any more would send it into the next layer. */
function depthOf(result: Result, { triangle, body, other }: Contact, way: Vector, gap: number) {
  const [a, b, c] = cornersOf(result, triangle);
  const theirs = cornersOf(body.surface, other);
  const shared = body.surface === result ? sharedCorners(result, triangle, other) : undefined;
  for (let by = 0; by < MAX_PUSH * gap; by = Math.max(PUSH_GROWTH * by, gap / 2)) {
    const moved = [addScaled(a, way, by), addScaled(b, way, by), addScaled(c, way, by)] as const;
    if (classifyPair(moved, theirs, 1.2 * gap + body.radius, shared) === 'apart') return by;
  }
  return MAX_PUSH * gap;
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
  sourceContacts: SourceContacts,
  edge: number,
): Generator<number, Contact[]> {
  const { positions, indices } = result;
  const { budget, obstacles, gap } = sourceContacts;
  const own = new CollisionMesh(result);
  function* addedAmong(due: Uint8Array, drift: number): Work<Contact[]> {
    const added: Contact[] = [];
    for (let t = 0, searched = 0; t < due.length && !budget.isSpent; t++) {
      if (!due[t]) continue;
      const skips = (other: number) => other < t && due[other] === 1;
      for (const contact of contactsOf(own, t, { budget, obstacles, gap, drift, skips })) {
        if (!budget.isSpent && !sourceContacts.hasCounterpart(result, contact)) added.push(contact);
      }
      if (isPause(searched++)) yield t / due.length;
    }
    return added;
  }

  const stage = stages();
  let added = yield* stage(0.6, addedAmong(new Uint8Array(indices.length / 3).fill(1), 0));
  if (added.length === 0) return added;
  const start = positions.slice();
  const units = shortestEdges(result, edge);
  let drift = 0;
  let best = { count: Infinity, round: 0 };
  for (let round = 0; round < MAX_PUSH_ROUNDS && added.length > 0 && !budget.isSpent; round++) {
    if (added.length < best.count) best = { count: added.length, round };
    else if (round >= best.round + PUSH_PATIENCE) break;
    const pushed = new Uint8Array(units.length);
    const push = (t: number, way: Vector, by: number) => {
      for (const i of pointAt(indices, t)) {
        pushed[i] = 1;
        const to = addScaled(pointAt(positions, i), way, by);
        const moved = distance(to, pointAt(start, i));
        if (result.pinned[i] || !(moved <= MAX_DRIFT * units[i])) continue;
        positions.set(to, 3 * i);
        drift = Math.max(drift, moved);
      }
    };
    const pushing = inTurn(added, (contact) => {
      const way = normalize(separatingDirection(result, sourceContacts.projector, contact, edge));
      const depth = depthOf(result, contact, way, gap);
      budget.spend(TESTS_PER_PUSH);
      push(contact.triangle, way, contact.body === own ? depth / 2 : depth);
      if (contact.body === own) push(contact.other, way, -depth / 2);
    });
    yield* stage(0.05, pushing);
    const due = new Uint8Array(indices.length / 3).map((_, t) =>
      Math.max(...pointAt(indices, t).map((i) => pushed[i])),
    );
    added = yield* stage(0.05, addedAmong(due, drift));
  }
  return added.filter(
    (contact) => !budget.isSpent && !sourceContacts.hasCounterpart(result, contact, true),
  );
}
