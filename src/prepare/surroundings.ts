/** What a piece has to keep clear of, in the piece's own frame. */
import { CollisionMesh } from '../geometry/contacts.ts';
import { mapPoints, place, quaternionOf, toLocal } from '../geometry/pose.ts';
import type { Surface } from '../geometry/surface.ts';
import { multiply, scaled } from '../geometry/vector.ts';
import type { ColliderShape } from '../mesh/collider-shape.ts';
import type { PieceInput } from '../mesh/piece.ts';
import type { Placement } from '../scene/scene.ts';

export interface PlacedShape extends Placement {
  shape: Pick<ColliderShape, 'surface' | 'core'>;
}

interface PlacedSurface {
  surface: Surface;
  radius: number;
  placement: Placement;
}

/** Cloth meets the smooth core of a round collider, which is a segment with a radius. */
export function colliderSurface({
  shape: { surface, core },
  ...placement
}: PlacedShape): PlacedSurface {
  if (!core) return { surface, radius: 0, placement };
  const positions = [...scaled(core.end, -1), ...core.end];
  return {
    surface: { positions, indices: Uint32Array.of(0, 1, 1) },
    radius: core.radius,
    placement,
  };
}

export function pieceSurface({
  mesh,
  transform,
}: Pick<PieceInput, 'mesh' | 'transform'>): PlacedSurface {
  const positions = mapPoints(mesh.positions, (point) => multiply(point, transform.scale));
  return { surface: { positions, indices: mesh.indices }, radius: 0, placement: transform };
}

export function collisionMeshIn(
  frame: Placement,
  { surface, radius, placement }: PlacedSurface,
): CollisionMesh {
  const [from, to] = [placement, frame].map(({ rotation, position }) => {
    return { rotation: quaternionOf(rotation), position };
  });
  const positions = mapPoints(surface.positions, (point) => toLocal(to, place(from, point)));
  return new CollisionMesh({ positions, indices: surface.indices }, radius);
}
