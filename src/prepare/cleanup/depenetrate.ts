/** Frees the spots where a mesh crosses or touches itself or an obstacle, if small moves are enough. */
import { CollisionMesh, PairBudget, findContacts, type Contact } from '../../geometry/contacts.ts';
import { boxAround, joinSurfaces, type Surface } from '../../geometry/surface.ts';
import { addScaled, distance, pointAt } from '../../geometry/vector.ts';
import { inTurn, within, type Work } from '../../geometry/work.ts';
import { medianEdgeLength } from '../../mesh/cloth.ts';
import { FIRM, GENTLE, TESTS_PER_TRIANGLE } from '../untangle/tuning.ts';
import { untangle } from '../untangle/untangle.ts';
import { DisjointSets } from '../../geometry/disjoint-sets.ts';
import { FREE_RINGS, GAP, MAX_DISPLACEMENT, MAX_ROUNDS, MAX_TRIANGLES, WORK } from './tuning.ts';

/** The vertices around the contacts, in groups that can be freed one at a time. */
function spotsAround({ positions, indices }: Surface, contacts: readonly Contact[]): Set<number>[] {
  const groups = new DisjointSets(positions.length / 3);
  const isFree = new Uint8Array(positions.length / 3);
  const free = (vertices: readonly number[]) => {
    for (const i of vertices) {
      isFree[i] = 1;
      groups.union(i, vertices[0]);
    }
  };
  for (const { triangle, other } of contacts) {
    const own = [triangle, other].filter((t) => t < indices.length / 3);
    free(own.flatMap((t) => pointAt(indices, t)));
  }
  for (let ring = 0; ring < FREE_RINGS; ring++) {
    const inner = isFree.slice();
    indices.forEach((i, c) => inner[i] && free(pointAt(indices, Math.floor(c / 3))));
  }
  const spots = new Map<number, Set<number>>();
  isFree.forEach((is, i) => {
    if (is) spots.set(groups.find(i), (spots.get(groups.find(i)) ?? new Set<number>()).add(i));
  });
  return [...spots.values()];
}

/** Moves the vertices of `cloth`. A spot that would still cross stays as it is. Returns whether any moved. */
export function* depenetrate(
  cloth: Surface<Float64Array>,
  obstacles: readonly Surface[],
): Work<boolean> {
  if (cloth.indices.length > 3 * MAX_TRIANGLES) return false;
  const { low, high } = boxAround(cloth.positions);
  const edge = medianEdgeLength(
    cloth.positions,
    cloth.indices.filter((_, c) => c % 3 < 2),
  );
  const [gap, maxDisplacement] = [GAP, MAX_DISPLACEMENT].map((most) =>
    Math.min(most.edge * edge, most.mesh * distance(low, high)),
  );
  const surface = joinSurfaces([cloth, ...obstacles]);
  const { positions, indices } = surface;
  const mesh = new CollisionMesh(surface);
  const count = cloth.indices.length / 3;
  const budget = new PairBudget(TESTS_PER_TRIANGLE * count);
  const contacts = yield* within(0, 0.6, findContacts(mesh, count, gap, budget));
  if (budget.isSpent) return false;
  const total = Math.min(WORK.least + WORK.perTriangle * count, WORK.most);
  let left = total;
  const done = () => 1 - (0.4 * Math.max(left, 0)) / total;
  // Among long slivers, each vertex has most of the mesh within an edge length.
  const gathering = new PairBudget((TESTS_PER_TRIANGLE * indices.length) / 3);
  let moved = false;
  for (const spot of spotsAround(cloth, contacts)) {
    // The tree is of the start, and an earlier spot may have come this way.
    const near = new Set<number>();
    const gather = inTurn([...spot], (i) => {
      if (gathering.isSpent) return;
      mesh.tree.near([pointAt(positions, i)], edge + maxDisplacement, (t) => {
        if (gathering.spend()) near.add(t);
      });
    });
    yield* within(done(), done(), gather);
    if (gathering.isSpent) break;
    const patch = Uint32Array.from([...near].flatMap((t) => pointAt(indices, t)));
    for (const rule of [GENTLE, FIRM]) {
      // One hopeless attempt must leave something for the others.
      const share = left / 2;
      const work = new PairBudget(share);
      const attempt = untangle(
        { positions, indices: patch },
        { ...rule, gap, maxDisplacement, rounds: MAX_ROUNDS, work, isFree: (i) => spot.has(i) },
      );
      let step;
      for (const before = left; !step?.done; yield done()) {
        step = attempt.next();
        left = before - share + work.left;
      }
      const { moves, crosses } = step.value;
      if (crosses) continue;
      for (const [i, by] of moves) positions.set(addScaled(pointAt(positions, i), by, 1), 3 * i);
      moved ||= moves.size > 0;
      break;
    }
  }
  cloth.positions.set(positions.subarray(0, cloth.positions.length));
  return moved;
}
