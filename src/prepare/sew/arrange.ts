/** Moves the panels of a pattern apart. As they are placed, neighbours share an edge, and some overlap or cut into the body. */
import { classifyPair, CollisionMesh } from '../../geometry/contacts.ts';
import { mapPoints } from '../../geometry/pose.ts';
import { cornersOf, usedBox, type Surface } from '../../geometry/surface.ts';
import {
  addScaled,
  areaNormal,
  dot,
  normalize,
  pointAt,
  scaled,
  subtract,
  type Vector,
} from '../../geometry/vector.ts';
import type { Group } from '../../mesh/mesh.ts';
import { DIRECTIONS } from './directions.ts';
import { SHIFTS, START_GAP } from './tuning.ts';

function middleOf(surface: Surface): Vector {
  const { low, high } = usedBox(surface);
  return addScaled(low, subtract(high, low), 0.5);
}

/** The shortest move that takes a panel clear, if there is one. Among equals it goes outwards, and stays in its plane. */
function shiftFor(
  panel: Surface,
  outwards: Vector,
  obstacles: readonly CollisionMesh[],
  edge: number,
): Vector {
  const gap = START_GAP * edge;
  const count = panel.indices.length / 3;
  const meets = (t: number, shift: Vector) => {
    const [a, b, c] = cornersOf(panel, t).map((point) => addScaled(point, shift, 1));
    let isMet = false;
    for (const { tree, surface, radius } of obstacles) {
      tree.near([a, b, c], gap + radius, (other) => {
        isMet ||= classifyPair([a, b, c], cornersOf(surface, other), gap + radius) !== 'apart';
      });
    }
    return isMet;
  };
  // The triangle that spoiled one move is likely to spoil the next.
  let last = 0;
  const isClear = (shift: Vector) => {
    for (let n = 0; n < count; n++, last = (last + 1) % count) if (meets(last, shift)) return false;
    return true;
  };
  const normal = normalize(areaNormal(...cornersOf(panel, 0)));
  const costOf = (way: Vector) =>
    Math.abs(dot(way, normal)) + 0.5 * Math.abs(way[1]) - dot(way, outwards);
  const ways = DIRECTIONS.toSorted((a, b) => costOf(a) - costOf(b));
  const shifts = SHIFTS.flatMap((size) => ways.map((way) => scaled(way, size * edge)));
  return [[0, 0, 0] as const, ...shifts].find(isClear) ?? [0, 0, 0];
}

/** Moves the panels in `positions`, the largest first. One that cannot be cleared stays, and is a tangle when the cloth starts. */
export function arrange(
  { positions, indices }: Surface<Float64Array>,
  groups: readonly Group[],
  obstacles: readonly CollisionMesh[],
  edge: number,
): void {
  let corner = 0;
  const panels = groups.map(({ triangles }) => ({
    positions,
    indices: indices.subarray(corner, (corner += 3 * triangles)),
  }));
  const middle = middleOf({ positions, indices });
  const placed = [...obstacles];
  for (const panel of panels.sort((a, b) => b.indices.length - a.indices.length)) {
    const shift = shiftFor(panel, subtract(middleOf(panel), middle), placed, edge);
    const moved = mapPoints(positions, (point) => addScaled(point, shift, 1));
    for (const i of panel.indices) positions.set(pointAt(moved, i), 3 * i);
    placed.push(new CollisionMesh(panel));
  }
}
