/** Finds, on the CPU, the cloth that crosses a collider or lies inside it. */
import { countCrossingsBetween, trianglesMeet, type Triangle } from '../geometry/intersections.ts';
import { mapPoints, toLocal, type Pose } from '../geometry/pose.ts';
import { pointToSegment, pointToTriangle, trianglesWithin } from '../geometry/proximity.ts';
import { cornersOf, type Surface } from '../geometry/surface.ts';
import {
  areaNormal,
  dot,
  length,
  normalize,
  pointAt,
  scaled,
  subtract,
  type Vector,
} from '../geometry/vector.ts';
import { isPause, within, type Work } from '../geometry/work.ts';
import type { Cloth } from './cloth.ts';
import type { ColliderShape } from './collider-shape.ts';

const inFrameOf = (pose: Pose, { positions, indices }: Surface): Surface => ({
  positions: mapPoints(positions, (point) => toLocal(pose, point)),
  indices,
});

/** Crossing edge-triangle pairs between the cloth and a collider, by the exact test. */
export function countColliderCrossings(cloth: Surface, shape: ColliderShape, pose: Pose): number {
  return countCrossingsBetween(inFrameOf(pose, cloth), shape.surface, shape.tree);
}

/** How far `point` is behind the nearest face, or less than 0 if it is in front. */
function depthIn({ surface, tree, core }: ColliderShape, point: Vector, reach: number): number {
  if (core) return core.radius - pointToSegment(point, scaled(core.end, -1), core.end);
  let [nearest, depth] = [Infinity, 0];
  for (let margin = reach; nearest === Infinity; margin *= 2) {
    tree.near([point], margin, (t) => {
      const corners = cornersOf(surface, t);
      const distance = pointToTriangle(point, ...corners);
      const height = dot(subtract(point, corners[0]), normalize(areaNormal(...corners))) || 0;
      // Of the faces that share the nearest point, the one seen most squarely tells in from out.
      const score = distance - 1e-3 * Math.abs(height);
      if (distance > margin || score >= nearest) return;
      nearest = score;
      // Beside an open border, nothing is inside.
      depth = height < -0.5 * distance ? distance : -distance;
    });
  }
  return depth;
}

function touches({ surface, tree, core }: ColliderShape, corners: Triangle, gap: number): boolean {
  const isNear = (other: Triangle, by: number) =>
    trianglesWithin(corners, other, by) || trianglesMeet(corners, other);
  if (core) return isNear([scaled(core.end, -1), core.end, core.end], core.radius + gap);
  let found = false;
  tree.near(corners, gap, (t) => (found ||= isNear(cornersOf(surface, t), gap)));
  return found;
}

export interface Penetration {
  /** The corners of the triangles that cross or touch the collider, and what they lead to inside it. */
  vertices: number[];
  /** How deep the deepest is. */
  depth: number;
}

/** Only triangles with a corner for which `suspect` holds are looked at. */
export function* findPenetration(
  cloth: Cloth,
  positions: Float32Array,
  { shape, pose }: { shape: ColliderShape; pose: Pose },
  gapFloor: number,
  suspect: (vertex: number) => boolean,
): Work<Penetration> {
  if (!shape.core) yield* within(0, 0.3, shape.buildTree());
  const local = inFrameOf(pose, { positions, indices: cloth.indices });
  // Above the margins of the shaders, so that they never find a touch that this has missed.
  const gap = Math.max(gapFloor, 2 ** -17 * (shape.size + length(pose.position)));
  const found = new Set<number>();
  for (let t = 0; t < cloth.indices.length / 3; t++) {
    if (isPause(t)) yield 0.3 + (2.1 * t) / cloth.indices.length;
    const corners = pointAt(cloth.indices, t);
    if (corners.some(suspect) && touches(shape, cornersOf(local, t), gap)) {
      for (const i of corners) found.add(i);
    }
  }

  let deepest = 0;
  const reached = new Set(found);
  for (const i of reached) {
    yield 1;
    const depth = depthIn(shape, pointAt(local.positions, i), cloth.medianEdge);
    if (depth <= 0) continue;
    deepest = Math.max(deepest, depth);
    found.add(i);
    for (const k of cloth.topology.rings[i]) reached.add(k);
  }
  return { vertices: [...found], depth: deepest };
}
