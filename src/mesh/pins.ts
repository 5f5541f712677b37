import { PinLayout, PINS } from '../generated/shaders.ts';
import { StructArray } from '../gpu/struct.ts';
import { ClothError, type Warn } from '../scene/errors.ts';
import type { PieceSettings, Vector } from '../scene/scene.ts';
import type { Cloth } from './cloth.ts';
import type { Grip } from './grip.ts';
import { quaternionOf, travelBetween, type Pose } from './pose.ts';
import { selectVertices } from './selection.ts';
import { boxAround } from './surface.ts';
import { addScaled, distance, pointAt, subtract } from './vector.ts';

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
  holders: Uint16Array;
  /** The array of WGSL's `Pin`. */
  table = new ArrayBuffer(0);
  /** By piece and selectors, so that a pin that only moves selects nothing and warns of nothing. */
  #holds = new Map<string, Hold>();
  #keys = '';

  constructor(
    private readonly cloth: Cloth,
    private readonly warn: Warn,
  ) {
    this.holders = new Uint16Array(cloth.pieceOf.length);
  }

  /** Returns how far a pinned vertex's goal has moved at most. `holders` is new if it has changed. */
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
      this.holders = new Uint16Array(this.holders.length);
      holds.forEach(({ vertices }, n) => vertices.forEach((i) => (this.holders[i] = n + 1)));
    }
    return travel;
  }

  /** `holders`, with one more pin for a hand if there is room. The page's own pins win. */
  holdersWith(grip?: Grip): Uint16Array {
    const count = this.table.byteLength / PinLayout.size;
    if (!grip || count === PINS || this.holders[grip.vertex]) return this.holders;
    return this.holders.with(grip.vertex, count + 1);
  }

  /** `table`, with that pin. */
  tableWith(grip?: Grip): ArrayBuffer {
    const count = this.table.byteLength / PinLayout.size;
    if (!grip || count === PINS) return this.table;
    const table = new StructArray(PinLayout, count + 1);
    new Uint8Array(table.bytes).set(new Uint8Array(this.table));
    return table.set(count, { rotation: AT_REST.rotation, offset: grip.offset }).bytes;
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
