/** Looks for nearby positions in which a patch of cloth neither crosses nor touches itself. */
import { CollisionMesh, PairBudget, contactsOf, type Contact } from '../../geometry/contacts.ts';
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
import type { Work } from '../../geometry/work.ts';
import { buildTopology } from '../../mesh/topology.ts';
import { shortenCrossing } from './contour.ts';
import { separateTriangles } from './separation.ts';
import {
  FIRST_STEP,
  MAX_SEPARATION_STEP,
  PATIENCE,
  ROUNDS_BEFORE_SMOOTHING,
  SEPARATION,
  TESTS_PER_TREE_LEAF,
  TESTS_PER_TRIANGLE,
  type StepRule,
} from './tuning.ts';

const NONE: Vector = [0, 0, 0];

export interface UntangleOptions extends StepRule {
  /** The least distance that is no touch. */
  gap: number;
  rounds: number;
  /** How far a vertex may move. */
  maxDisplacement: number;
  isFree: (vertex: number) => boolean;
  /** For all rounds together. The search ends with the round that spends it. */
  work?: PairBudget;
}

export interface Untangled {
  moves: Map<number, Vector>;
  /** Whether a triangle with a free corner still crosses another after them. */
  crosses: boolean;
}

/** Returns the best positions that it has seen, which are those given if it finds no better. */
function* search(given: Surface, options: UntangleOptions) {
  const { gap, rounds, maxDisplacement, isFree, growth, maxStep } = options;
  const { indices } = given;
  const positions = Float64Array.from(given.positions);
  const surface = { positions, indices };
  const { rings, fans } = buildTopology(indices, positions.length / 3);
  const at = (i: number) => pointAt(positions, i);
  const meanOver = (ring: number[], term: (k: number) => Vector) =>
    ring.reduce((sum: Vector, k) => addScaled(sum, term(k), 1 / ring.length), NONE);
  const sizes = rings.map((ring, i) => meanOver(ring, (k) => [distance(at(i), at(k)), 0, 0])[0]);
  const steps = new Map<number, { way: Vector; step: number; rounds: number }>();

  /** Each vertex steps down the gradient with a step length of its own, so shallow crossings move it little. */
  function descend(i: number, force: Vector): void {
    const last = steps.get(i);
    const way = scaled(force, 1 / Math.max(length(force), 1e-9));
    const wanted = last ? last.step * (dot(last.way, way) > 0 ? growth : 1 / growth) : 0;
    const step = Math.min(Math.max(wanted, FIRST_STEP * gap), maxStep * sizes[i]);
    const state = { way, step, rounds: (last?.rounds ?? 0) + 1 };
    steps.set(i, state);
    const smoothing = state.rounds > ROUNDS_BEFORE_SMOOTHING ? options.smoothing : 0;
    const smoothed = addScaled(at(i), subtract(meanOver(rings[i], at), at(i)), smoothing);
    positions.set(addScaled(smoothed, way, step * Math.min(length(force), 1)), 3 * i);
  }

  function clampMove(i: number, origin: Vector, most: number): void {
    const away = subtract(at(i), origin);
    if (length(away) > most) positions.set(addScaled(origin, away, most / length(away)), 3 * i);
  }

  let due = new Set(fans.flatMap((fan, i) => (isFree(i) ? fan : [])));
  let best = { cost: Infinity, round: 0, crosses: true, positions };
  for (let round = 0; ; round++) {
    yield round / (rounds + 1);
    const mesh = new CollisionMesh(surface);
    const most = (TESTS_PER_TRIANGLE * indices.length) / 3;
    const budget = new PairBudget(most);
    const contacts: Contact[] = [...due].flatMap((t) => {
      const skips = (other: number) => other < t && due.has(other);
      return contactsOf(mesh, t, { budget, obstacles: [], gap, skips });
    });
    if (budget.isSpent) return best;
    const forces = new Map<number, Vector>();
    const push = (i: number, by: Vector) => forces.set(i, addScaled(forces.get(i) ?? NONE, by, 1));
    let cost = contacts.length * gap;
    for (const { triangle, other, crosses } of contacts) {
      if (crosses) cost += gap + shortenCrossing(surface, triangle, other, push);
    }
    if (cost < best.cost) {
      const crosses = contacts.some((contact) => contact.crosses);
      best = { cost, round, crosses, positions: positions.slice() };
    }
    options.work?.spend(most - budget.left + (TESTS_PER_TREE_LEAF * indices.length) / 3);
    const isLast = round === Math.min(rounds, best.round + PATIENCE) || options.work?.isSpent;
    if (contacts.length === 0 || isLast) return best;

    const cornersIn = ({ triangle, other }: Contact) =>
      [triangle, other].flatMap((t) => pointAt(indices, t));
    const moved = [...new Set(contacts.flatMap(cornersIn))].filter(isFree);
    const before = moved.map(at);
    for (const contact of contacts) {
      // Beside a crossing, a touch may be from the wrong side.
      if (contact.crosses || cornersIn(contact).some((i) => forces.has(i))) continue;
      separateTriangles(surface, [contact.triangle, contact.other], SEPARATION * gap, isFree);
    }
    moved.forEach((i, n) => clampMove(i, before[n], MAX_SEPARATION_STEP * gap));
    for (const [i, force] of forces) if (isFree(i)) descend(i, force);
    for (const i of moved) clampMove(i, pointAt(given.positions, i), maxDisplacement);
    due = new Set(moved.flatMap((i) => fans[i]));
  }
}

/** How to move the free vertices of a patch. `indices` has its triangles, out of a larger surface. */
export function* untangle(
  { positions, indices }: Surface,
  options: UntangleOptions,
): Work<Untangled> {
  const vertices = [...new Set(indices)];
  const numbers = new Map(vertices.map((i, n) => [i, n]));
  const patch = {
    positions: vertices.flatMap((i) => pointAt(positions, i)),
    indices: indices.map((i) => numbers.get(i) ?? 0),
  };
  const found = yield* search(patch, { ...options, isFree: (n) => options.isFree(vertices[n]) });
  const moves = vertices.map(
    (i, n) => [i, subtract(pointAt(found.positions, n), pointAt(patch.positions, n))] as const,
  );
  return { moves: new Map(moves.filter(([, move]) => length(move) > 0)), crosses: found.crosses };
}
