import type { SurfaceAttributes } from './attributes.ts';
import type { Mesh } from './mesh.ts';
import type { PieceInput } from './piece.ts';

/** Where each vertex of a mesh rides on the simulated one. */
export interface Binding {
  /** A triangle of the piece as it was loaded, and a weight for each of its corners. */
  triangles: Uint32Array;
  weights: Float32Array;
  /** 1 in a part that keeps its shape, all of which rides on one point. */
  rigid: Uint8Array;
}

export const emptyBinding = (vertices: number): Binding => ({
  triangles: new Uint32Array(vertices),
  weights: new Float32Array(3 * vertices),
  rigid: new Uint8Array(vertices),
});

/** A piece's simulated triangles as they were loaded, with all that drawing needs of them. */
export type LaidOutMesh = Mesh & SurfaceAttributes & { flat: Float32Array };

/** A mesh's positions at even times, from the start of so many seconds to their end. */
export interface Motion {
  duration: number;
  loop: boolean;
  frames: Float32Array[];
}

/** A piece as it is drawn now, or else the `collider` of that number. */
export interface Drape extends Mesh, Pick<PieceInput, 'panels' | 'isLaidOut'> {
  restPositions?: Float32Array;
  collider?: number;
  motion?: Motion;
}

/** What is drawn in their place, at rest. */
export interface CarriedMesh extends Mesh {
  normals: Float32Array;
  binding: Binding;
}
