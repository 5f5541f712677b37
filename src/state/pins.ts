import { PinLayout, PINS } from '../generated/shaders.ts';
import { quaternionOf, travelBetween, type Pose } from '../geometry/pose.ts';
import { boxAround } from '../geometry/surface.ts';
import { addScaled, distance, pointAt, subtract, type Vector } from '../geometry/vector.ts';
import { StructArray } from '../gpu/struct.ts';
import type { Cloth } from '../mesh/cloth.ts';
import { selectVertices } from '../mesh/selection.ts';
import { ClothError, type Warn } from '../scene/errors.ts';
import type { PieceSettings } from '../scene/scene.ts';
import type { Drag } from './drag.ts';

/** The vertices that one pin's selectors pick. */
interface Hold {
  vertices: number[];
  /** The middle of their box at rest, and how far they are from it at most. */
  centre: Vector;
  size: number;
  pose: Pose;
}

const AT_REST: Pose = { rotation: quaternionOf([0, 0, 0]), position: [0, 0, 0] };

/** The scene's pins, as the GPU needs them. */
export class Pins {
  /** For each vertex, one more than the number of its pin, or 0. The last pin to pick it wins. */
  owners: Uint16Array;
  /** The array of WGSL's `Pin`. */
  table = new ArrayBuffer(0);
  /** By piece and selectors, so that a pin that only moves selects nothing and warns of nothing. */
  #holds = new Map<string, Hold>();
  #keys = '';

  constructor(
    private readonly cloth: Cloth,
    private readonly warn: Warn,
  ) {
    this.owners = new Uint16Array(cloth.pieceOf.length);
  }

  /** Returns how far a pinned vertex's goal has moved at most. `owners` is new if it has changed. */
  update(pieces: readonly PieceSettings[]): number {
    const pins = pieces.flatMap((settings, piece) => settings.pins.map((pin) => ({ piece, pin })));
    if (pins.length > PINS) {
      throw new ClothError('too-large', `A scene holds ${PINS} pins, not ${pins.length}.`);
    }
    const keys = pins.map(({ piece, pin }) => JSON.stringify([piece, pin.at]));
    const table = new StructArray(PinLayout, pins.length);
    let travel = 0;
    const holds = pins.map(({ piece, pin }, n) => {
      const hold =
        this.#holds.get(keys[n]) ??
        this.#hold(selectVertices(this.cloth, piece, pin.at, this.warn));
      const pose = { rotation: quaternionOf(pin.rotation), position: pin.offset };
      travel = Math.max(travel, travelBetween(hold.pose, pose, hold.size));
      table.set(n, { rotation: pose.rotation, centre: hold.centre, offset: pin.offset });
      return { ...hold, pose };
    });
    this.#holds = new Map(holds.map((hold, n) => [keys[n], hold]));
    this.table = table.bytes;
    if (keys.join() !== this.#keys) {
      this.#keys = keys.join();
      this.owners = new Uint16Array(this.owners.length);
      holds.forEach(({ vertices }, n) => vertices.forEach((i) => (this.owners[i] = n + 1)));
    }
    return travel;
  }

  /** `owners`, with one more pin for a hand if there is room. The page's own pins win. */
  ownersWith(drag?: Drag): Uint16Array {
    const count = this.table.byteLength / PinLayout.size;
    if (!drag || count === PINS || this.owners[drag.vertex]) return this.owners;
    return this.owners.with(drag.vertex, count + 1);
  }

  /** `table`, with that pin. */
  tableWith(drag?: Drag): ArrayBuffer {
    const count = this.table.byteLength / PinLayout.size;
    if (!drag || count === PINS) return this.table;
    const table = new StructArray(PinLayout, count + 1);
    new Uint8Array(table.bytes).set(new Uint8Array(this.table));
    return table.set(count, { rotation: AT_REST.rotation, offset: drag.offset }).bytes;
  }

  /** How far from its rest position a pinned vertex's goal is, at most. */
  get farthest(): number {
    const travels = [...this.#holds.values()].map(({ pose, size }) =>
      travelBetween(AT_REST, pose, size),
    );
    return Math.max(0, ...travels);
  }

  #hold(vertices: number[]): Hold {
    const points = vertices.flatMap((i) => pointAt(this.cloth.positions, i));
    const { low, high } = boxAround(points.length > 0 ? points : [0, 0, 0]);
    return {
      vertices,
      centre: addScaled(low, subtract(high, low), 0.5),
      size: distance(low, high) / 2,
      pose: AT_REST,
    };
  }
}
