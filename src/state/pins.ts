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
import type { Drag } from './drag.ts';

/** The vertices that one pin's selectors pick. */
export interface Hold extends Pick<Pin, 'keyframes' | 'grabs'> {
  piece: number;
  /** Its selectors, which tell it from the other pins of its piece. */
  key: string;
  vertices: number[];
  /** Where it has taken them. One that grabs has none until then, and holds nothing. */
  places?: Float32Array;
  /** The middle of their box there, and how far they are from it at most. */
  centre: Vector;
  size: number;
  /** Where the latest time step has taken it, and where the page wants it. */
  pose: Pose;
  goal: Pose;
}

/** For each loaded vertex: 1 if a pin has grabbed it, and where. */
export interface Grabbed {
  flags: Uint8Array;
  places: Float32Array;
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

/** The scene's pins, as the GPU needs them. */
export class Pins {
  /** For each vertex, one more than the number of its pin, or 0. The last pin to pick it wins. It is new whenever it has changed. */
  owners: Uint16Array;
  #holds: Hold[] = [];
  #isStarting = true;

  constructor(
    private readonly cloth: Cloth,
    private readonly timelines: Timelines,
    private readonly warn: Warn,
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

  get grabbed(): Grabbed | undefined {
    if (!this.#holds.some(({ grabs, places }) => grabs && places)) return undefined;
    const { length } = this.owners;
    const grabbed = { flags: new Uint8Array(length), places: new Float32Array(3 * length) };
    for (const { vertices, places, grabs } of this.#holds) {
      for (const [n, i] of places ? vertices.entries() : []) {
        grabbed.flags[i] = Number(Boolean(grabs));
        grabbed.places.set(pointAt(places!, n), 3 * i);
      }
    }
    return grabbed;
  }

  /** Sets their goals. A pin that only moves selects nothing and warns of nothing. */
  update(pieces: readonly PieceSettings[]): void {
    const before = this.#holds;
    const known = new Map(before.map((hold) => [`${hold.piece} ${hold.key}`, hold]));
    this.#holds = pieces.flatMap(({ pins }, piece) =>
      pins.map(({ at, rotation, offset, keyframes, grabs }) => {
        const key = JSON.stringify([at, Boolean(grabs)]);
        const goal = { rotation: quaternionOf(rotation), position: offset };
        const old = known.get(`${piece} ${key}`);
        if (old) return { ...old, goal, keyframes };
        const vertices = selectVertices(this.cloth, piece, at, this.warn);
        const places = grabs ? undefined : placesIn(this.cloth.positions, vertices);
        return { piece, key, vertices, grabs, goal, keyframes, ...takenAt(places) };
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
    }
    if (this.#holds.some((hold) => hold.grabs)) this.#findOwners();
  }

  /** Moves them that `share` of the way to their goals, or along their lists. Returns how far that takes a pinned vertex at most. */
  advance(share: number): number {
    let travel = 0;
    for (const hold of this.#holds) {
      const listed = hold.keyframes && this.timelines.placementOf(hold.keyframes);
      const pose = listed
        ? { ...listed, rotation: quaternionOf(listed.rotation) }
        : poseBetween(hold.pose, hold.goal, this.#isStarting ? 1 : share);
      if (hold.places) travel = Math.max(travel, travelBetween(hold.pose, pose, hold.size));
      hold.pose = pose;
    }
    this.#isStarting = false;
    return travel;
  }

  /** Whether some pinned vertex is to go under that height. */
  goesUnder(height: number): boolean {
    return this.#holds.some(({ vertices, places, centre, size, goal, keyframes }) => {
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
    const pins: StructValues<typeof PinLayout>[] = this.#holds.map(({ pose, centre, grabs }) => {
      return {
        rotation: pose.rotation,
        centre,
        grabs: Number(Boolean(grabs)),
        offset: pose.position,
      };
    });
    if (drag && pins.length < PINS) pins.push({ rotation: AT_REST.rotation, offset: drag.offset });
    const table = new StructArray(PinLayout, pins.length);
    pins.forEach((pin, n) => table.set(n, pin));
    return table.bytes;
  }

  #findOwners(): void {
    this.owners = new Uint16Array(this.owners.length);
    this.#holds.forEach(({ vertices, places }, n) => {
      for (const i of places ? vertices : []) this.owners[i] = n + 1;
    });
  }
}
