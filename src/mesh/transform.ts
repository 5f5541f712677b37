import { mapPoints, place, quaternionOf, rotate } from '../geometry/pose.ts';
import { multiply, pointAt, subtract, type Vector } from '../geometry/vector.ts';
import type { Transform } from '../scene/scene.ts';
import type { Mesh } from './mesh.ts';

/** Points of a piece or collider in the world, relative to an `origin` there. */
export function transformedPoints(
  points: ArrayLike<number>,
  transform: Transform,
  origin: Vector = [0, 0, 0],
) {
  const pose = { ...transform, rotation: quaternionOf(transform.rotation) };
  return mapPoints(points, (point) =>
    subtract(place(pose, multiply(point, transform.scale)), origin),
  );
}

/** The same for a mesh, with its normals. */
export function transformed(mesh: Mesh, transform: Transform, origin?: Vector): Mesh {
  const rotation = quaternionOf(transform.rotation);
  const unscale = pointAt(
    transform.scale.map((factor) => 1 / factor),
    0,
  );
  const turn = (normal: Vector) => rotate(rotation, multiply(normal, unscale));
  return {
    ...mesh,
    positions: transformedPoints(mesh.positions, transform, origin),
    normals: mesh.normals && Float32Array.from(mapPoints(mesh.normals, turn)),
  };
}
