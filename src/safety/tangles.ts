import { CollisionMesh, PairBudget, findContacts } from '../geometry/contacts.ts';
import { findCrossings } from '../geometry/intersections.ts';
import type { Pose } from '../geometry/pose.ts';
import { findTouches } from '../geometry/proximity.ts';
import type { Surface } from '../geometry/surface.ts';
import { pointAt } from '../geometry/vector.ts';
import { atOnce, within, type Work } from '../geometry/work.ts';
import { countColliderCrossings, findPenetration } from '../mesh/penetration.ts';
import type { Cloth } from '../mesh/cloth.ts';
import type { ColliderShape } from '../mesh/collider-shape.ts';
import { buildTopology } from '../mesh/topology.ts';
import { gapFloorOf } from './gap-floor.ts';
import { Rings } from './rings.ts';

/** Twice the shaders' roundoff. Guards part cloth that is any farther apart, so it needs no exemption. */
const TOUCH = 2 ** -17;

/** The safe state, on the CPU. It has a position for every vertex slot. */
export interface SafeState extends Surface<Float32Array> {
  poses: readonly Pose[];
}

/** What has no history of being safe. Cloth that has may lie at the gap floor, and is not tangled. */
export interface Suspects {
  vertex: (i: number) => boolean;
  collider: (c: number) => boolean;
}

/** A state with its tangles. It can be loaded once. */
export interface Judged {
  readonly state: SafeState;
  readonly tangles: Tangles;
}

function* findSpots(positions: Float32Array, among: Uint32Array, touch: number) {
  // A quick search first leaves the few triangles that meet any.
  const body = new CollisionMesh({ positions, indices: among });
  const contacts = yield* findContacts(body, among.length / 3, touch, new PairBudget(Infinity));
  const meeting = new Set(contacts.flatMap(({ triangle, other }) => [triangle, other]));
  const indices = among.filter((_, corner) => meeting.has(Math.floor(corner / 3)));
  const crossings = findCrossings({ positions, indices });
  const spots = crossings.map(({ edge, triangle }) => [...edge, ...pointAt(indices, triangle)]);
  return {
    crossings: crossings.length,
    spots: spots.concat(findTouches({ positions, indices }, touch)),
  };
}

/**
 * The spots where the input already crosses itself or a collider, or touches within rounding.
 * No plane can separate those, so primitives that lie wholly in the ring around a spot may pass
 * through one another. All else is guarded as usual, so no crossing can get clear of the rings.
 */
export class Tangles {
  /** Crossing edge-triangle pairs at the start: of the cloth with itself, and with colliders. */
  crossings = 0;
  colliderCrossings = 0;
  /** For each collider, how deep inside it the cloth is. */
  depths: number[] = [];
  self!: Rings;
  readonly buried: Rings[] = [];
  /** The cloth's own crossings, as of the last `follow`. */
  crossingsNow = 0;
  readonly gapFloor: number;
  #mesh?: Cloth;

  /** Judges the state that a cloth is to start from, with exact predicates. */
  static *judge(
    cloth: Cloth,
    shapes: readonly ColliderShape[],
    state: SafeState,
    suspects: Suspects,
  ): Work<Judged> {
    const tangles = new Tangles(cloth, shapes);
    const mesh = tangles.meshOf(state);
    const farthest = state.positions.reduce((most, x) => Math.max(most, Math.abs(x)), 0);
    const touch = Math.min(TOUCH * (farthest + cloth.medianEdge), tangles.gapFloor);
    const finding = findSpots(state.positions, state.indices, touch);
    const { crossings, spots } = yield* within(0, 0.9, finding);
    tangles.crossings = tangles.crossingsNow = crossings;
    tangles.self = new Rings(mesh.topology, spots.filter((s) => s.some(suspects.vertex)).flat());
    for (const [c, shape] of shapes.entries()) {
      const suspect = suspects.collider(c) ? () => true : suspects.vertex;
      const buried = yield* within(0.9, 1, tangles.#findBuried(mesh, state, c, suspect));
      tangles.buried.push(new Rings(mesh.topology, buried));
      if (buried.length === 0) continue;
      tangles.colliderCrossings += countColliderCrossings(state, shape, state.poses[c]);
    }
    return { state, tangles };
  }

  private constructor(
    private readonly cloth: Cloth,
    private readonly shapes: readonly ColliderShape[],
  ) {
    this.gapFloor = gapFloorOf(cloth);
  }

  get any(): boolean {
    return [this.self, ...this.buried].some(({ size }) => size > 0);
  }

  /** For the `intersections` warning. */
  get description(): string {
    const faults = [
      this.self.size > 0 && `itself (${this.crossings} crossings)`,
      this.buried.some(({ size }) => size > 0) &&
        `a collider (${this.colliderCrossings} crossings)`,
    ];
    return (
      `The cloth already touches or crosses ${faults.filter(Boolean).join(' and ')}. ` +
      'It is pulled apart where possible, and around those spots it may pass through until it is free.'
    );
  }

  /** For each vertex, a bit for each collider in whose rings it is. */
  get buriedMasks(): Uint32Array {
    return Uint32Array.from(this.self.flags, (_, i) =>
      this.buried.reduce((mask, { flags }, c) => mask | (flags[i] << c), 0),
    );
  }

  /** Moves the rings to where their spots are now, and ends those that are free. `state` `isStale` if the cloth has moved on. */
  follow(state: SafeState, isStale: boolean): void {
    const mesh = this.meshOf(state);
    const { topology } = mesh;
    const { crossings, spots } = atOnce(
      findSpots(state.positions, this.nearRings(state), this.gapFloor),
    );
    this.self.follow(topology, spots.flat(), isStale);
    this.crossingsNow = crossings;
    this.buried.forEach((rings, c) => {
      if (rings.size === 0) return;
      const buried = atOnce(this.#findBuried(mesh, state, c, (i) => rings.suspects[i] === 1));
      rings.follow(topology, buried, isStale);
    });
  }

  /** Ends the rings of a collider that has started to deform. */
  release(c: number): void {
    this.buried[c] = new Rings(this.cloth.topology, []);
    this.depths[c] = 0;
  }

  /** The triangles that have a corner in the cloth's own rings. */
  nearRings({ indices }: Surface): Uint32Array {
    const flags = this.self.suspects;
    const isNear = (c: number) => flags[indices[c]] | flags[indices[c + 1]] | flags[indices[c + 2]];
    return indices.filter((_, corner) => isNear(corner - (corner % 3)));
  }

  /** The cloth with the splits that it has now. */
  meshOf({ positions, indices }: SafeState): Cloth {
    const known = this.#mesh ?? this.cloth;
    const isKnown =
      positions.length === 3 * known.topology.rings.length &&
      indices.length === known.indices.length &&
      indices.every((i, c) => i === known.indices[c]);
    if (isKnown) return known;
    const topology = buildTopology(indices, positions.length / 3);
    return (this.#mesh = { ...this.cloth, indices, topology });
  }

  *#findBuried(
    mesh: Cloth,
    { positions, poses }: SafeState,
    c: number,
    suspect: Suspects['vertex'],
  ): Work<number[]> {
    const collider = { shape: this.shapes[c], pose: poses[c] };
    const { vertices, depth } = yield* findPenetration(
      mesh,
      positions,
      collider,
      this.gapFloor,
      suspect,
    );
    this.depths[c] = depth;
    return vertices;
  }
}
