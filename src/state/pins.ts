import { PinLayout, PINS } from '../generated/shaders.ts';
import { place, poseBetween, quaternionOf, travelBetween, type Pose } from '../geometry/pose.ts';
import { boxAround } from '../geometry/surface.ts';
import { addScaled, distance, pointAt, subtract, type Vector } from '../geometry/vector.ts';
import { StructArray, type StructValues } from '../gpu/struct.ts';
import type { Cloth } from '../mesh/cloth.ts';
import { selectVertices } from '../mesh/selection.ts';
import type { Warn } from '../scene/errors.ts';
import type { PieceSettings, Pin } from '../scene/scene.ts';
import type { Timelines } from '../scene/timelines.ts';
import { findJoint } from './animator.ts';
import type { Body } from './body.ts';
import type { Drag } from './drag.ts';
import { followerOf, type Follower } from './follower.ts';

/** The vertices that one pin's selectors pick. */
export interface Hold extends Pick<Pin, 'at' | 'keyframes' | 'grabs'> {
  piece: number;
  /** Its selectors, which tell it from the other pins of its piece. */
  key: string;
  vertices: number[];
  /** How far each may stray from its place. */
  slacks: number[];
  /** What it follows. The follower is made for the first time step, once the body has a home. */
  body?: Body;
  joint?: number;
  follower?: Follower;
  /** Where it has taken them. One that grabs has none until then, and holds nothing. */
  places?: Float32Array;
  /** The middle of their box there, and how far they are from it at most. */
  centre: Vector;
  size: number;
  /** Where the latest time step has taken it, and where the page wants it. */
  pose: Pose;
  goal: Pose;
}

/** For each loaded vertex: 1 if its pin holds it at a place that is not where it was loaded, and that place with its slack. */
export interface Places {
  flags: Uint8Array;
  places: Float32Array<ArrayBuffer>;
}

/** Where the pins of one piece have grabbed it, by their keys. */
export type Grabs = ReadonlyMap<string, Float32Array | undefined>;

const AT_REST: Pose = { rotation: quaternionOf([0, 0, 0]), position: [0, 0, 0] };

const placesIn = (positions: Float32Array, vertices: readonly number[]) =>
  Float32Array.from(vertices.flatMap((i) => pointAt(positions, i)));

function takenAt(places?: Float32Array) {
  const { low, high } = boxAround(places?.length ? places : [0, 0, 0]);
  const centre = addScaled(low, subtract(high, low), 0.5);
  return { places, centre, size: distance(low, high) / 2, pose: AT_REST };
}

/** Whether the CPU finds its vertices' places for each time step. The GPU moves those of any other pin. */
const isLed = ({ body, slacks }: Hold) => body !== undefined || slacks.some(Boolean);

/** The scene's pins, as the GPU needs them. */
export class Pins {
  /** For each vertex, one more than the number of the pin that holds it with no slack, or 0. The last pin to pick it wins. It is new whenever it has changed. */
  owners: Uint16Array;
  /** Unless all pins hold their vertices where those were loaded. */
  placed?: Places;
  /** `owners`, with the vertices that have slack too. */
  #pickers = new Uint16Array();
  #holds: Hold[] = [];
  #isStarting = true;

  constructor(
    private readonly cloth: Cloth,
    private readonly timelines: Timelines,
    private readonly warn: Warn,
    private readonly bodyNamed: (name?: string) => Body | undefined,
  ) {
    this.owners = new Uint16Array(cloth.pieceOf.length);
  }

  get holds(): readonly Readonly<Hold>[] {
    return this.#holds;
  }

  /** Whether some pin has yet to grab its vertices, which it does not while the cloth settles. */
  get isAboutToGrab(): boolean {
    return !this.timelines.areHeld && this.#holds.some(({ places }) => !places);
  }

  /** Whether `placed` changes from step to step. */
  get areLed(): boolean {
    return this.#holds.some(isLed);
  }

  /** Sets their goals. A pin that only moves selects nothing and warns of nothing. */
  update(pieces: readonly PieceSettings[]): void {
    const before = this.#holds;
    const known = new Map(before.map((hold) => [`${hold.piece} ${hold.key}`, hold]));
    this.#holds = pieces.flatMap(({ pins }, piece) =>
      pins.map((pin) => {
        const { at, rotation, offset, keyframes, grabs, follow, slack } = pin;
        const body = this.bodyNamed(follow);
        const key = JSON.stringify([at, Boolean(grabs), body && [follow, pin.joint], slack]);
        const goal = { rotation: quaternionOf(rotation), position: offset };
        const old = known.get(`${piece} ${key}`);
        if (old && old.body === body) return { ...old, goal, keyframes };
        const picked = selectVertices(this.cloth, piece, pin, this.warn);
        const places = grabs ? undefined : placesIn(this.cloth.positions, picked.vertices);
        const joint =
          body && pin.joint ? findJoint(body.shape.rig?.skeleton, pin.joint, this.warn) : undefined;
        return {
          piece,
          at,
          key,
          ...picked,
          body,
          joint,
          grabs,
          goal,
          keyframes,
          ...takenAt(places),
        };
      }),
    );
    const isKept = (hold: Hold, n: number) => hold.vertices === before[n].vertices;
    if (this.#holds.length !== before.length || !this.#holds.every(isKept)) this.#findOwners();
  }

  /** Those that are about to grab take their vertices at these `positions`. */
  grab(positions: Float32Array): void {
    for (const hold of this.#holds) {
      if (!hold.places) Object.assign(hold, takenAt(placesIn(positions, hold.vertices)));
    }
    this.#findOwners();
  }

  grabsOf(piece: number): Grabs {
    const own = this.#holds.filter((hold) => hold.grabs && hold.piece === piece);
    return new Map(own.map(({ key, places }) => [key, places]));
  }

  /** Nothing is known of where the cloth starts, so the next time step takes them to their goals from rest. */
  restart(grabs: readonly (Grabs | undefined)[]): void {
    this.#isStarting = true;
    for (const hold of this.#holds) {
      Object.assign(hold, takenAt(hold.grabs ? grabs[hold.piece]?.get(hold.key) : hold.places));
      hold.follower = undefined;
    }
    if (this.#holds.some((hold) => hold.grabs)) this.#findOwners();
  }

  /** Moves them that `share` of the way to their goals, or along their lists. Returns how far that takes a pinned vertex at most. */
  advance(share: number): number {
    let travel = 0;
    for (const [h, hold] of this.#holds.entries()) {
      const listed = hold.keyframes && this.timelines.placementOf(hold.keyframes);
      const pose = listed
        ? { ...listed, rotation: quaternionOf(listed.rotation) }
        : poseBetween(hold.pose, hold.goal, this.#isStarting ? 1 : share);
      if (hold.places) travel = Math.max(travel, travelBetween(hold.pose, pose, hold.size));
      hold.pose = pose;
      if (hold.places && isLed(hold)) travel = Math.max(travel, this.#lead(hold, h));
    }
    this.#isStarting = false;
    return travel;
  }

  /** Whether some pinned vertex is to go under that height. */
  goesUnder(height: number): boolean {
    return this.#holds.some(({ vertices, places, centre, size, goal, keyframes, body }) => {
      if (body) return false;
      const goals = keyframes?.positions.map((position) => ({ ...goal, position })) ?? [goal];
      return goals.some((each) => {
        const armOf = (n: number) => subtract(pointAt(places!, n), centre);
        const isUnder = (_: number, n: number) => centre[1] + place(each, armOf(n))[1] < height;
        return places && centre[1] + each.position[1] - size < height && vertices.some(isUnder);
      });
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
    const pins = this.#holds.map((hold): StructValues<typeof PinLayout> => {
      const { rotation, position: offset } = isLed(hold) ? AT_REST : hold.pose;
      return {
        rotation,
        offset,
        centre: hold.centre,
        grabs: Number(isLed(hold) || Boolean(hold.grabs)),
      };
    });
    if (drag && pins.length < PINS) pins.push({ rotation: AT_REST.rotation, offset: drag.offset });
    const table = new StructArray(PinLayout, pins.length);
    pins.forEach((pin, n) => table.set(n, pin));
    return table.bytes;
  }

  /** Puts the vertices of hold `h` at their places for the next time step. Returns how far one of those has gone, but for a jump. */
  #lead(hold: Hold, h: number): number {
    const { vertices, places: taken, centre, pose, body, joint } = hold;
    const { places } = this.placed!;
    const isFirst = !hold.follower;
    const follow = body && (hold.follower ??= followerOf(this.cloth, hold, body, joint))();
    let travel = 0;
    vertices.forEach((i, n) => {
      if (this.#pickers[i] !== h + 1) return;
      const moved = addScaled(place(pose, subtract(pointAt(taken!, n), centre)), centre, 1);
      const point = follow?.(n, moved) ?? moved;
      travel = Math.max(travel, distance(point, pointAt(places.subarray(4 * i), 0)));
      places.set(point, 4 * i);
    });
    return isFirst || body?.jump ? 0 : travel;
  }

  #findOwners(): void {
    const { length } = this.owners;
    const placed = { flags: new Uint8Array(length), places: new Float32Array(4 * length) };
    [this.owners, this.#pickers] = [new Uint16Array(length), new Uint16Array(length)];
    this.#holds.forEach((hold, h) => {
      const { vertices, slacks, places, grabs } = hold;
      const isPlaced = isLed(hold) || Boolean(grabs);
      for (const [n, i] of places ? vertices.entries() : []) {
        this.#pickers[i] = h + 1;
        this.owners[i] = slacks[n] > 0 ? 0 : h + 1;
        placed.flags[i] = Number(isPlaced && slacks[n] === 0);
        placed.places.set([...pointAt(places!, n), slacks[n]], 4 * i);
      }
    });
    const isNeeded = this.#holds.some((hold) => hold.places && (isLed(hold) || hold.grabs));
    this.placed = isNeeded ? placed : undefined;
  }
}
