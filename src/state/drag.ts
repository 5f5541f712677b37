import { boxAround } from '../geometry/surface.ts';
import { addScaled, distance, pointAt, subtract, type Vector } from '../geometry/vector.ts';
import type { Cloth } from '../mesh/cloth.ts';

/** In sizes of the piece: how far it moves in a second, how far around it feels, and how far it may get ahead. */
const SPEED = 2.5;
const REACH = 0.25;
const GIVE = 0.015;
/** It pulls a fabric this share of the way to its stretch limit, and no further than `MOST_STRETCH`. */
const STRENGTH = 0.7;
const MOST_STRETCH = 1.35;
/** The share of its last move that the cloth is expected to repeat. Less than 1 damps the hand. */
const FORESIGHT = 0.6;
const ROUNDS = 8;

/** The distances along the edges at rest, from `start` to the vertices within `reach` and one edge more. */
function distancesFrom({ positions, topology }: Cloth, start: number, reach: number) {
  const distances = new Map([[start, 0]]);
  const queue = new Set([start]);
  for (const i of queue) {
    queue.delete(i);
    for (const j of topology.rings[i]) {
      const way = distances.get(i)! + distance(pointAt(positions, i), pointAt(positions, j));
      if (way >= (distances.get(j) ?? Infinity)) continue;
      distances.set(j, way);
      if (way < reach) queue.add(j);
    }
  }
  return distances;
}

/** The point within `radius` of `centre` that is nearest to `point`. */
function within(centre: Vector, radius: number, point: Vector): Vector {
  const away = distance(centre, point);
  return away > radius ? addScaled(centre, subtract(point, centre), radius / away) : point;
}

/**
 * A hand's pin on one vertex. Like every pin it only sets the solver's target. A pin would stretch
 * cloth without limit, so this one never goes much farther from the cloth around it than that can follow.
 */
export class Drag {
  readonly #size: number;
  readonly #tethers: Map<number, number>;
  #place: Vector;
  #goal: Vector;
  #before: Float32Array;
  #now: Float32Array;

  constructor(
    private readonly cloth: Cloth,
    readonly vertex: number,
    positions: Float32Array,
    private readonly stretchLimit: number,
  ) {
    const { start, end } = cloth.pieces[cloth.pieceOf[vertex]].vertices;
    const { low, high } = boxAround(cloth.positions.subarray(3 * start, 3 * end));
    this.#size = distance(low, high);
    this.#tethers = distancesFrom(cloth, vertex, REACH * this.#size);
    this.#place = this.#goal = pointAt(positions, vertex);
    this.#before = this.#now = positions;
  }

  /** From the vertex at rest. */
  get offset(): Vector {
    return subtract(this.#place, pointAt(this.cloth.positions, this.vertex));
  }

  /** Takes note of where the cloth has got to. */
  feel(positions: Float32Array): void {
    [this.#before, this.#now] = [this.#now, positions];
  }

  /** Heads for `wanted`, as far as the cloth allows if it goes on as it is moving. */
  aim(wanted: Vector, floor = -Infinity): void {
    const stretch = Math.min(1 + STRENGTH * (this.stretchLimit - 1), MOST_STRETCH);
    const tethers = [...this.#tethers].map(([i, way]) => {
      const now = pointAt(this.#now, i);
      const anchor = addScaled(now, subtract(now, pointAt(this.#before, i)), FORESIGHT);
      return { anchor, most: way * stretch + GIVE * this.#size };
    });
    const above = ([x, y, z]: Vector): Vector => [x, Math.max(y, floor), z];
    // The first tether is the vertex's own.
    let [goal, tightest] = [above(wanted), tethers[0]];
    for (let round = 0; round < ROUNDS; round++) {
      goal = within(tightest.anchor, tightest.most, goal);
      let worst = 0;
      for (const tether of tethers) {
        const excess = distance(goal, tether.anchor) - tether.most;
        if (excess > worst) [worst, tightest] = [excess, tether];
      }
    }
    this.#goal = above(goal);
  }

  /** Moves on by one time step, and returns how far. */
  advance(timestep: number): number {
    const from = this.#place;
    this.#place = within(from, SPEED * this.#size * timestep, this.#goal);
    return distance(from, this.#place);
  }
}
