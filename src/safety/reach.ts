/** The proof's margins grow with the distances in a scene. Where they come near the size of an edge, that shows. */
import { STANDOFF } from '../generated/shaders.ts';
import type { Pose } from '../geometry/pose.ts';
import { length } from '../geometry/vector.ts';
import type { Cloth } from '../mesh/cloth.ts';
import type { ColliderShape } from '../mesh/collider-shape.ts';
import type { Warn } from '../scene/errors.ts';
import { gapFloorOf } from './gap-floor.ts';

/** Edges. With a larger gap floor, neighbouring triangles hold one another back. */
const LARGEST_GAP_FLOOR = 0.1;
/** The least gap at a collider over its reach from the origin, as `standoff` in `collider_guards.wgsl` has it. */
const GAP_OVER_REACH = 12 * 2 ** -18;

const millimetres = (metres: number) => `${Number((1000 * metres).toPrecision(2))} mm`;

/** Raises `range` for a scene that is too large for the edges of its cloth. */
export function checkReach(
  cloth: Cloth,
  shapes: readonly ColliderShape[],
  poses: readonly Pose[],
  warn: Warn,
): void {
  const edges = `edges of ${millimetres(cloth.medianEdge)}`;
  if (gapFloorOf(cloth) > LARGEST_GAP_FLOOR * cloth.medianEdge) {
    const message =
      `The cloth spans too great a distance for ${edges}, so it may be stiff and fall slowly. ` +
      'Move its pieces nearer to one another and to the origin, or use a longer edge-length.';
    warn({ code: 'range', message });
  }
  const reach = Math.max(...shapes.map(({ size }, c) => size + length(poses[c].position)));
  if (GAP_OVER_REACH * reach > 2 * STANDOFF * cloth.medianEdge) {
    const message =
      `A collider reaches ${Math.round(reach)} m, which is too far for ${edges}. The cloth may rest up to ` +
      `${millimetres(GAP_OVER_REACH * reach)} above it. Make it smaller, or use the floor attribute for a ground.`;
    warn({ code: 'range', message });
  }
}
