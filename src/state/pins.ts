import { PinLayout, PINS } from '../generated/shaders.ts';
import { place, poseBetween, quaternionOf, travelBetween, type Pose } from '../geometry/pose.ts';
import { boxAround } from '../geometry/surface.ts';
import { addScaled, distance, pointAt, subtract, type Vector } from '../geometry/vector.ts';
import { StructArray, type StructValues } from '../gpu/struct.ts';
import type { Cloth } from '../mesh/cloth.ts';
import { selectVertices } from '../mesh/selection.ts';
import type { Warn } from '../scene/errors.ts';
import type { PieceSettings } from '../scene/scene.ts';
import type { Drag } from './drag.ts';

/** The vertices that one pin's selectors pick. */
interface Hold {
  vertices: number[];
  /** The middle of their box at rest, and how far they are from it at most. */
  centre: Vector;
  size: number;
  /** Where the latest time step has taken it, and where the page wants it. */
  pose: Pose;
  goal: Pose;
}

const AT_REST: Pose = { rotation: quaternionOf([0, 0, 0]), position: [0, 0, 0] };

/** The scene's pins, as the GPU needs them. */
export class Pins {
  /** For each vertex, one more than the number of its pin, or 0. The last pin to pick it wins. */
  owners: Uint16Array;
  #holds: Hold[] = [];
  #isStarting = true;
  /** By piece and selectors, so that a pin that only moves selects nothing and warns of nothing. */
  #keys: string[] = [];

  constructor(
    private readonly cloth: Cloth,
    private readonly warn: Warn,
  ) {
    this.owners = new Uint16Array(cloth.pieceOf.length);
  }

  /** Sets their goals. `owners` is new if it has changed. */
  update(pieces: readonly PieceSettings[]): void {
    const pins = pieces.flatMap((settings, piece) => settings.pins.map((pin) => ({ piece, pin })));
    const keys = pins.map(({ piece, pin }) => JSON.stringify([piece, pin.at]));
    const known = new Map(this.#keys.map((key, n) => [key, this.#holds[n]]));
    this.#holds = pins.map(({ piece, pin }, n) => ({
      ...(known.get(keys[n]) ?? this.#hold(selectVertices(this.cloth, piece, pin.at, this.warn))),
      goal: { rotation: quaternionOf(pin.rotation), position: pin.offset },
    }));
    if (keys.join() === this.#keys.join()) return;
    this.#keys = keys;
    this.owners = new Uint16Array(this.owners.length);
    this.#holds.forEach(({ vertices }, n) => vertices.forEach((i) => (this.owners[i] = n + 1)));
  }

  /** Nothing is known of where the cloth starts, so the next time step takes them to their goals from rest. */
  restart(): void {
    this.#isStarting = true;
    for (const hold of this.#holds) hold.pose = AT_REST;
  }

  /** Moves them that `share` of the way to their goals. Returns how far that takes a pinned vertex at most. */
  advance(share: number): number {
    let travel = 0;
    for (const hold of this.#holds) {
      const pose = poseBetween(hold.pose, hold.goal, this.#isStarting ? 1 : share);
      travel = Math.max(travel, travelBetween(hold.pose, pose, hold.size));
      hold.pose = pose;
    }
    this.#isStarting = false;
    return travel;
  }

  /** Whether the goal of some pinned vertex is under that height. */
  goesUnder(height: number): boolean {
    return this.#holds.some(({ vertices, centre, size, goal }) => {
      const armOf = (i: number) => subtract(pointAt(this.cloth.positions, i), centre);
      const isUnder = (i: number) => centre[1] + place(goal, armOf(i))[1] < height;
      return centre[1] + goal.position[1] - size < height && vertices.some(isUnder);
    });
  }

  /** `owners`, with one more pin for a hand if there is room. The page's own pins win. */
  ownersWith(drag?: Drag): Uint16Array {
    const count = this.#holds.length;
    if (!drag || count === PINS || this.owners[drag.vertex]) return this.owners;
    return this.owners.with(drag.vertex, count + 1);
  }

  /** The array of WGSL's `Pin`, with that pin. */
  tableWith(drag?: Drag): ArrayBuffer {
    const pins: StructValues<typeof PinLayout>[] = this.#holds.map(({ pose, centre }) => {
      return { rotation: pose.rotation, centre, offset: pose.position };
    });
    if (drag && pins.length < PINS) pins.push({ rotation: AT_REST.rotation, offset: drag.offset });
    const table = new StructArray(PinLayout, pins.length);
    pins.forEach((pin, n) => table.set(n, pin));
    return table.bytes;
  }

  #hold(vertices: number[]): Hold {
    const points = vertices.flatMap((i) => pointAt(this.cloth.positions, i));
    const { low, high } = boxAround(points.length > 0 ? points : [0, 0, 0]);
    return {
      vertices,
      centre: addScaled(low, subtract(high, low), 0.5),
      size: distance(low, high) / 2,
      pose: AT_REST,
      goal: AT_REST,
    };
  }
}
