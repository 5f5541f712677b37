/** Makes one vertex of each set that has been drawn together, wherever the exact test finds that to add no contact. */
import { CollisionMesh, contactsOf, PairBudget, sharedCorners } from '../../geometry/contacts.ts';
import { triangleArea, type Surface } from '../../geometry/surface.ts';
import { addScaled, distance, pointAt, type Vector } from '../../geometry/vector.ts';
import { atOnce } from '../../geometry/work.ts';
import { middleOf } from '../../mesh/seams.ts';
import { buildTopology } from '../../mesh/topology.ts';
import { DIRECTIONS } from './directions.ts';
import { JOIN_DETOURS, JOIN_GAP, JOIN_REACH } from './tuning.ts';

/** Vertices that are to become one, and the edge length of their piece. */
interface Stitch {
  members: readonly number[];
  edge: number;
}

export interface Joining {
  /** The safe state, and each collider where it is. */
  cloth: Surface<Float32Array>;
  colliders: readonly { surface: Surface; radius: number }[];
  stitches: readonly Stitch[];
  gapFloor: number;
}

/** The cloth with some of its stitches joined. With none, it is the safe state. */
class Trial {
  readonly surface: Surface<Float32Array>;
  readonly #mesh: CollisionMesh;
  readonly #obstacles: CollisionMesh[];
  readonly #fans: number[][];

  constructor(private readonly given: Joining) {
    const { positions, indices } = given.cloth;
    this.surface = { positions: positions.slice(), indices: indices.slice() };
    this.#mesh = new CollisionMesh(this.surface);
    atOnce(this.#mesh.buildTree());
    this.#obstacles = given.colliders.map(
      ({ surface, radius }) => new CollisionMesh(surface, radius),
    );
    this.#fans = buildTopology(indices, positions.length / 3).fans;
  }

  /** With no `point`, it parts them again. */
  join({ members }: Stitch, point?: Vector): void {
    const { positions, indices } = this.given.cloth;
    for (const i of members) {
      this.surface.positions.set(point ?? pointAt(positions, i), 3 * i);
      for (const t of this.#fans[i])
        this.surface.indices[3 * t + pointAt(indices, t).indexOf(i)] = point ? members[0] : i;
    }
  }

  /** Whether the triangles around it are whole, all different, and clear of everything. */
  isSound({ members, edge }: Stitch): boolean {
    const gap = JOIN_GAP * this.given.gapFloor;
    const search = {
      budget: new PairBudget(Infinity),
      obstacles: this.#obstacles,
      gap,
      drift: 2 * JOIN_REACH * edge,
    };
    const fan = members.flatMap((i) => this.#fans[i]);
    const repeats = (t: number) =>
      fan.some((other) => other !== t && !sharedCorners(this.surface, t, other).includes(-1));
    return fan.every(
      (t) =>
        triangleArea(this.surface, t) > gap * edge &&
        !repeats(t) &&
        contactsOf(this.#mesh, t, search).length === 0,
    );
  }
}

/** The cloth's positions, with one place for all the members of each stitch that could be joined. */
export function join(given: Joining): Float32Array {
  const { positions } = given.cloth;
  const trial = new Trial(given);
  const near = given.stitches.filter(({ members, edge }) =>
    members.every(
      (i) => distance(pointAt(positions, i), middleOf(positions, members)) < JOIN_REACH * edge,
    ),
  );
  for (const stitch of near) trial.join(stitch, middleOf(positions, stitch.members));
  // Parting one may spoil its neighbours.
  const joined = new Set(near);
  for (let before = Infinity; joined.size < before;) {
    before = joined.size;
    for (const stitch of joined)
      if (!trial.isSound(stitch) && joined.delete(stitch)) trial.join(stitch);
  }
  for (let before = -1; joined.size > before;) {
    before = joined.size;
    for (const stitch of near.filter((each) => !joined.has(each))) {
      const middle = middleOf(positions, stitch.members);
      const detours = JOIN_DETOURS.flatMap((size) =>
        DIRECTIONS.map((way) => addScaled(middle, way, size * stitch.edge)),
      );
      const holds = (point: Vector) => (trial.join(stitch, point), trial.isSound(stitch));
      if ([middle, ...detours].some(holds)) joined.add(stitch);
      else trial.join(stitch);
    }
  }
  return trial.surface.positions;
}
