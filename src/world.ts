/** Turns settings and a cloth into the `World` uniform, resolving what is `auto`. */
import { HUGE, PARTS } from './generated/shaders.ts';
import type { Cloth } from './mesh/cloth.ts';
import { boxAround } from './mesh/surface.ts';
import { distance, length } from './mesh/vector.ts';
import type { Settings } from './scene/scene.ts';

/** The gap floor over the median edge length: 20 µm at 10 mm edges. */
const GAP_FLOOR_OVER_EDGE = 2e-3;
/** An `auto` floor is this far under the cloth, over the cloth's size. */
const FLOOR_CLEARANCE = 0.01;

/** The gap floor is also above the rounding of world coordinates, so a snapshot keeps every gap. */
export function gapFloorOf(cloth: Cloth): number {
  const { low, high } = boxAround(cloth.positions);
  const farthest = Math.max(length(low), length(high));
  return Math.max(
    GAP_FLOOR_OVER_EDGE * cloth.medianEdge,
    2 ** -16 * farthest,
    2 ** -21 * length(cloth.origin),
  );
}

/** The floor's height relative to the cloth's origin, if there is one. */
export function floorOf(cloth: Cloth, { floor }: Settings, pinned: Uint8Array): number | undefined {
  if (typeof floor === 'number') return floor - cloth.origin[1];
  if (floor === 'none' || pinned.includes(1)) return undefined;
  const { low, high } = boxAround(cloth.positions);
  return low[1] - FLOOR_CLEARANCE * distance(low, high);
}

export function worldOf(cloth: Cloth, settings: Settings, floor: number | undefined) {
  const { gravity, timestep, airDensity, coupling, fabric } = settings;
  return {
    ...fabric,
    stretchLimit: Math.min(fabric.stretchLimit, 1e6),
    gravity,
    timestep,
    airDensity,
    coupling,
    floorHeight: floor ?? -HUGE,
    gapFloor: gapFloorOf(cloth),
    vertexCount: cloth.positions.length / 3,
    partCount: Math.min(cloth.topology.partCount, PARTS),
  };
}
