/** Looks for nearby positions in which a patch of cloth neither crosses nor touches itself. */
import { Body, Budget, contactsOf, type Contact } from '../../geometry/contacts.ts';
import type { Surface } from '../../geometry/surface.ts';
import {
  addScaled,
  distance,
  dot,
  length,
  pointAt,
  scaled,
  subtract,
  type Vector,
} from '../../geometry/vector.ts';
import { buildTopology } from '../../mesh/topology.ts';
import { shortenCrossing } from './contour.ts';
import { partTriangles } from './parting.ts';

/** A vertex's first step, in gaps. */
const FIRST_STEP = 0.25;
/** A touch is parted to this many gaps, so that the next push nearby does not renew it. */
const PARTED = 1.5;
/** A round parts a touch by so many gaps at most. More would send it through the next layer. */
const LONGEST_PARTING = 0.3;
/** After so many rounds in a crossing, a vertex is taken to be in a crumple. */
const CRUMPLED_AFTER = 5;
/** The search ends after so many rounds that have found nothing better. */
const PATIENCE = 40;
/** Pairs that may be tested in a round, for each triangle. It bounds the work where all are near all. */
export const TESTS_PER_TRIANGLE = 400;

const NONE: Vector = [0, 0, 0];

export interface Manner {
  /** A vertex's step grows by this while its way stays the same, up to a share of its edges' length. */
  growth: number;
  longestStep: number;
  /** A crumpled vertex also moves this share of the way to the mean of its neighbours. */
  ironing: number;
}

/** For layers that lie flat on one another, with little room. */
export const GENTLE: Manner = { growth: 1.3, longestStep: 0.02, ironing: 0 };
export const FIRM: Manner = { growth: 2, longestStep: 0.15, ironing: 0.4 };

export interface Effort extends Manner {
  /** The least distance that is no touch. */
  gap: number;
  rounds: number;
  /** How far a vertex may move. */
  reach: number;
  isFree: (vertex: number) => boolean;
}

export interface Outcome {
  moves: Map<number, Vector>;
  /** Whether a triangle with a free corner still crosses another after them. */
  crosses: boolean;
}

/** Returns the best positions that it has seen, which are those given if it finds no better. */
function search(given: Surface, effort: Effort) {
  const { gap, rounds, reach, isFree, growth, longestStep } = effort;
  const { indices } = given;
  const positions = Float64Array.from(given.positions);
  const surface = { positions, indices };
  const { rings, fans } = buildTopology(indices, positions.length / 3);
  const at = (i: number) => pointAt(positions, i);
  const meanOver = (ring: number[], term: (k: number) => Vector) =>
    ring.reduce((sum: Vector, k) => addScaled(sum, term(k), 1 / ring.length), NONE);
  const sizes = rings.map((ring, i) => meanOver(ring, (k) => [distance(at(i), at(k)), 0, 0])[0]);
  const paces = new Map<number, { way: Vector; step: number; rounds: number }>();

  /** Each vertex steps down the gradient at a pace of its own, so shallow crossings move it little. */
  function descend(i: number, force: Vector): void {
    const last = paces.get(i);
    const way = scaled(force, 1 / Math.max(length(force), 1e-9));
    const wanted = last ? last.step * (dot(last.way, way) > 0 ? growth : 1 / growth) : 0;
    const step = Math.min(Math.max(wanted, FIRST_STEP * gap), longestStep * sizes[i]);
    const pace = { way, step, rounds: (last?.rounds ?? 0) + 1 };
    paces.set(i, pace);
    const ironing = pace.rounds > CRUMPLED_AFTER ? effort.ironing : 0;
    const ironed = addScaled(at(i), subtract(meanOver(rings[i], at), at(i)), ironing);
    positions.set(addScaled(ironed, way, step * Math.min(length(force), 1)), 3 * i);
  }

  function tether(i: number, post: Vector, most: number): void {
    const away = subtract(at(i), post);
    if (length(away) > most) positions.set(addScaled(post, away, most / length(away)), 3 * i);
  }

  let due = new Set(fans.flatMap((fan, i) => (isFree(i) ? fan : [])));
  let best = { faults: Infinity, round: 0, crosses: true, positions };
  for (let round = 0; ; round++) {
    const body = new Body(surface);
    const budget = new Budget((TESTS_PER_TRIANGLE * indices.length) / 3);
    const contacts: Contact[] = [...due].flatMap((t) => {
      const skips = (other: number) => other < t && due.has(other);
      return contactsOf(body, t, { budget, obstacles: [], gap, skips });
    });
    if (budget.isSpent) return best;
    const forces = new Map<number, Vector>();
    const push = (i: number, by: Vector) => forces.set(i, addScaled(forces.get(i) ?? NONE, by, 1));
    let faults = contacts.length * gap;
    for (const { triangle, other, crosses } of contacts) {
      if (crosses) faults += gap + shortenCrossing(surface, triangle, other, push);
    }
    if (faults < best.faults) {
      const crosses = contacts.some((contact) => contact.crosses);
      best = { faults, round, crosses, positions: positions.slice() };
    }
    if (contacts.length === 0 || round === Math.min(rounds, best.round + PATIENCE)) return best;

    const cornersIn = ({ triangle, other }: Contact) =>
      [triangle, other].flatMap((t) => pointAt(indices, t));
    const moved = [...new Set(contacts.flatMap(cornersIn))].filter(isFree);
    const before = moved.map(at);
    for (const contact of contacts) {
      // Beside a crossing, a touch may be from the wrong side.
      if (contact.crosses || cornersIn(contact).some((i) => forces.has(i))) continue;
      partTriangles(surface, [contact.triangle, contact.other], PARTED * gap, isFree);
    }
    moved.forEach((i, n) => tether(i, before[n], LONGEST_PARTING * gap));
    for (const [i, force] of forces) if (isFree(i)) descend(i, force);
    for (const i of moved) tether(i, pointAt(given.positions, i), reach);
    due = new Set(moved.flatMap((i) => fans[i]));
  }
}

/** How to move the free vertices of a patch. `indices` has its triangles, out of a larger surface. */
export function untangle({ positions, indices }: Surface, effort: Effort): Outcome {
  const vertices = [...new Set(indices)];
  const numbers = new Map(vertices.map((i, n) => [i, n]));
  const patch = {
    positions: vertices.flatMap((i) => pointAt(positions, i)),
    indices: indices.map((i) => numbers.get(i) ?? 0),
  };
  const found = search(patch, { ...effort, isFree: (n) => effort.isFree(vertices[n]) });
  const moves = vertices.map(
    (i, n) => [i, subtract(pointAt(found.positions, n), pointAt(patch.positions, n))] as const,
  );
  return { moves: new Map(moves.filter(([, move]) => length(move) > 0)), crosses: found.crosses };
}
