/** Foresees where a scene will be, so that the camera need not follow it. */
import { place, quaternionOf } from '../geometry/pose.ts';
import { boxAround, cornersOf, surfaceArea, type Box, type Surface } from '../geometry/surface.ts';
import {
  addScaled,
  areaNormal,
  distance,
  dot,
  length,
  normalize,
  pointAt,
  scaled,
  subtract,
  type Vector,
} from '../geometry/vector.ts';
import type { Keyframes } from '../scene/scene.ts';
import { placementAt } from '../scene/timelines.ts';
import type { Hold } from '../state/pins.ts';
import type { ClothView } from './cloth-view.ts';

/** What the camera has to show. */
export interface SceneBounds {
  box: Box;
  /** The height at which the floor is drawn, if there is one. */
  floor?: number;
}

/** How far beyond the cloth colliders are shown, in its own sizes. A ground plane is not the subject. */
const SURROUNDINGS = 1;
/** The share of the way that cloth starts to one side of its pins, which it swings to the other. The air takes the rest. */
const SWING = 0.5;
/** The places along a list that are looked at, between two of its values. */
const LOOKS = 4;

const middleOf = ({ low, high }: Box) => addScaled(low, subtract(high, low), 0.5);
const cornersOfBox = ({ low, high }: Box) =>
  Array.from({ length: 8 }, (_, n) =>
    pointAt(
      low.map((x, k) => (n & (1 << k) ? high[k] : x)),
      0,
    ),
  );

/** The corners of a box, wherever a list takes it. They turn about the `pivot`, and are then moved from the `origin`. */
function sweptBy(list: Keyframes, box: Box, pivot: Vector, origin: Vector): Vector[] {
  const looks = LOOKS * Math.max(list.positions.length, list.rotations.length);
  return Array.from({ length: looks + 1 }, (_, n) => placementAt(list, n / looks)).flatMap(
    ({ position, rotation }) => {
      const pose = {
        rotation: quaternionOf(rotation),
        position: addScaled(subtract(position, origin), pivot, 1),
      };
      return cornersOfBox(box).map((corner) => place(pose, subtract(corner, pivot)));
    },
  );
}

const boxOf = (positions: Float32Array, holds: readonly Pick<Hold, 'vertices'>[]) =>
  boxAround(holds.flatMap(({ vertices }) => vertices.flatMap((i) => pointAt(positions, i))));

/** Where cloth that is held by those pins will hang, swing or fly. */
function reachedFrom(
  { gpuCloth, settings }: ClothView,
  holds: readonly Hold[],
  isDraped: boolean,
): Vector[] {
  const { positions } = gpuCloth.cloth;
  const { gravity, wind } = settings;
  const held = boxOf(positions, holds);
  let [reach, lean]: [number, Vector] = [0, [0, 0, 0]];
  for (let i = 0; i < positions.length / 3; i++) {
    const outside = pointAt(
      pointAt(positions, i).map((x, k) => x - Math.min(Math.max(x, held.low[k]), held.high[k])),
      0,
    );
    reach = Math.max(reach, length(outside));
    lean = addScaled(lean, outside, 6 / positions.length);
  }
  // Cloth flies out in a wind that presses about as hard as it weighs.
  const isBlown = length(wind) > 0;
  const pulls = isDraped && !isBlown ? [] : [addScaled(gravity, wind, length(wind)), wind];
  const moves = pulls
    .filter((pull) => length(pull) > 0)
    .map((pull) => scaled(normalize(pull), reach));
  if (!isDraped && !isBlown && length(gravity) > 0) {
    const down = normalize(gravity);
    moves.push(scaled(addScaled(lean, down, -dot(lean, down)), -SWING));
  }
  return moves.flatMap((move) => [held.low, held.high].map((end) => addScaled(end, move, 1)));
}

/** How far cloth glides aside for each metre that it falls. A slanting sheet does, and a garment does not. */
function glideOf(cloth: Surface): Vector {
  let sum: Vector = [0, 0, 0];
  for (let t = 0; t < cloth.indices.length / 3; t++) {
    const normal = areaNormal(...cornersOf(cloth, t));
    sum = addScaled(sum, normal, normal[1] / length(normal) / 2);
  }
  return scaled([sum[0], 0, sum[2]], 1 / surfaceArea(cloth));
}

/** Tall cloth spreads out as it lands. */
function landedOn(floor: number, cloth: Surface): Vector[] {
  const { low, high } = boxAround(cloth.positions);
  const [width, height, depth] = subtract(high, low);
  const [x, z] = [width, depth].map((side) => Math.max(0.85 * height - side, 0) / 2);
  const ends: Vector[] = [
    [low[0] - x, floor, low[2] - z],
    [high[0] + x, floor, high[2] + z],
  ];
  const glide = glideOf(cloth);
  return [...ends, ...ends.map((end) => addScaled(end, glide, low[1] - floor))];
}

/** The box that the scene starts in, together with where gravity, wind and lists will take it. Cloth that has settled starts `draped`. */
export function boundsFor(view: ClothView, draped?: Float32Array): SceneBounds {
  const { gpuCloth, settings, obstacles, world } = view;
  const { floor, pins } = world;
  const { positions, origin } = gpuCloth.cloth;
  const start = draped?.subarray(0, positions.length) ?? positions;
  const cloth = boxAround(start);
  const margin = SURROUNDINGS * distance(cloth.low, cloth.high);
  const nearCloth = (point: Vector) =>
    pointAt(
      point.map((x, k) => Math.min(Math.max(x, cloth.low[k] - margin), cloth.high[k] + margin)),
      0,
    );
  const bodies = settings.colliders.flatMap(({ invisible, keyframes }, c) => {
    if (invisible) return [];
    const own = view.colliders.shapes[c].box;
    return keyframes
      ? sweptBy(keyframes, own, [0, 0, 0], origin)
      : [obstacles[c].low, obstacles[c].high];
  });
  const holds = pins.holds.filter(({ vertices }) => vertices.length > 0);
  const led = holds.flatMap((hold) => {
    const held = boxOf(hold.grabs ? start : positions, [hold]);
    return hold.keyframes ? sweptBy(hold.keyframes, held, middleOf(held), [0, 0, 0]) : [];
  });
  const hanging = holds.filter(({ grabs }) => !grabs);
  const isSewn = gpuCloth.cloth.pieces.some(({ source }) => source.seams);
  const isWorn = view.colliders.bodies.some(({ way }) => isSewn || way.length > 0);
  const points = [cloth.low, cloth.high, ...bodies.map(nearCloth), ...led];
  // A character is the subject, whole, and takes its cloth wherever its clip goes.
  view.colliders.bodies.forEach(({ way }, c) => {
    const ends = [cloth.low, cloth.high, obstacles[c].low, obstacles[c].high];
    points.push(...way.flatMap((by) => ends.map((end) => addScaled(end, by, 1))));
  });
  if (hanging.length > 0) points.push(...reachedFrom(view, hanging, draped !== undefined));
  else if (floor !== undefined && !draped && !isWorn)
    points.push(...landedOn(floor, gpuCloth.cloth));
  const box = boxAround(points.flatMap(([x, y, z]) => [x, Math.max(y, floor ?? y), z]));
  // Cloth lies exactly on the floor, so the floor is drawn a little lower, clear of it in depth.
  return { box, floor: floor === undefined ? floor : floor - 1e-3 * distance(box.low, box.high) };
}
