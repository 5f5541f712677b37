import { compose } from '../geometry/matrix.ts';
import { cornersOf, usedBox, type Box, type Surface } from '../geometry/surface.ts';
import { TriangleTree } from '../geometry/triangle-tree.ts';
import { cross, dot, length, pointAt, scaled, subtract, type Vector } from '../geometry/vector.ts';
import { type Work } from '../geometry/work.ts';
import { ClothError } from '../scene/errors.ts';
import { IDENTITY, type SolidSource } from '../scene/scene.ts';
import type { Mesh } from './mesh.ts';
import { SIZES } from './piece.ts';
import { reframed, type Rig } from './rig.ts';
import { makeBox, makeRound } from './solids.ts';
import { transformed } from './transform.ts';

/** Every point within `radius` of the segment from −`end` to `end`. */
export interface Core {
  end: Vector;
  radius: number;
}

/** A collider's geometry in its own frame, in metres. */
export class ColliderShape {
  readonly box: Box;
  /** No part of it is farther than this from its origin. */
  readonly size: number;
  #tree?: TriangleTree;

  /**
   * `surface` is what is drawn and judged, facing outwards. With a `core`, cloth meets that smooth
   * shape instead, which contains the surface. `drawn` is the same surface with a file's materials. With
   * a `rig` it can deform, and this is its shape at rest.
   */
  constructor(
    readonly surface: Surface<Float32Array>,
    readonly core?: Core,
    readonly drawn?: Mesh,
    readonly rig?: Rig,
  ) {
    const high =
      core &&
      pointAt(
        core.end.map((reach) => reach + core.radius),
        0,
      );
    this.box = high ? { low: scaled(high, -1), high } : usedBox(surface);
    this.size = surface.indices.reduce(
      (most, i) => Math.max(most, length(pointAt(surface.positions, i))),
      0,
    );
    if (!(this.size <= SIZES.most)) {
      const message = `A collider reaches ${this.size} m from its origin. Check its units and scale.`;
      throw new ClothError('too-large', message);
    }
  }

  get tree(): TriangleTree {
    return (this.#tree ??= new TriangleTree(this.surface));
  }

  /** Builds `tree` ahead of its first use. */
  *buildTree(): Work<void> {
    this.#tree ??= yield* TriangleTree.build(this.surface);
  }

  /** Whether no turn about its origin changes it. */
  get isBall(): boolean {
    return this.core !== undefined && length(this.core.end) === 0;
  }
}

const inSingle = ({ positions, indices }: Surface): Surface<Float32Array> => ({
  positions: Float32Array.from(positions),
  indices,
});

/** Six times the volume that the surface encloses, if it is closed. Negative if it faces inwards. */
function signedVolume(surface: Surface): number {
  const { low, high } = usedBox(surface);
  const middle = scaled(subtract(high, scaled(low, -1)), 0.5);
  let volume = 0;
  for (let t = 0; t < surface.indices.length / 3; t++) {
    const [a, b, c] = cornersOf(surface, t).map((corner) => subtract(corner, middle));
    volume += dot(a, cross(b, c));
  }
  return volume;
}

/** Any triangles will do: open, in several parts, crossing one another, or of no area. */
export function meshShape(mesh: Mesh, scale: Vector): ColliderShape {
  const drawn = transformed(mesh, { ...IDENTITY, scale });
  const surface = inSingle(drawn);
  const outwards = signedVolume(surface) < 0 ? mesh.indices.toReversed() : mesh.indices;
  const hasLook = mesh.palette?.some(Boolean) || mesh.colors;
  return new ColliderShape(
    { ...surface, indices: outwards },
    undefined,
    hasLook ? drawn : undefined,
    mesh.rig && reframed(mesh.rig, compose(undefined, undefined, scale)),
  );
}

/** A capsule lies along its longest extent. Unequal extents across a round solid make it a mesh. */
export function solidShape({ kind, size }: SolidSource, scale: Vector): ColliderShape {
  if (kind === 'box') return meshShape(makeBox(size), scale);
  const axis = [1, 0, 2].find((k) => size[k] === Math.max(...size)) ?? 1;
  const cap = kind === 'capsule' ? Math.min(...size) / 2 : size[axis] / 2;
  const stretch = (k: number, value: number) => Math.abs(scale[k]) * value;
  const radii = pointAt(
    size.map((side, k) => stretch(k, k === axis ? cap : side / 2)),
    0,
  );
  const reach = stretch(axis, size[axis] / 2 - cap);
  const end = pointAt([0, 0, 0].with(axis, reach), 0);
  const round = Math.min(...radii) > (1 - 1e-9) * Math.max(...radii);
  const core = round ? { end, radius: Math.max(...radii) } : undefined;
  return new ColliderShape(inSingle(makeRound(radii, axis, reach)), core);
}
