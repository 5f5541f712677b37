/** The public types of `cloth-sim/three`. Their comments are shipped in `three.d.ts`. */
import type { BufferGeometry, Material, Mesh, Object3D, SkinnedMesh } from 'three';
import type {
  Cloth,
  ClothOptions,
  ColliderDescription,
  PieceDescription,
  PinDescription,
  SceneDescription,
  Statistics,
} from '../engine/index.ts';

export interface DrivenPin extends PinDescription {
  /** The vertices go with it, from where it is when it is first given. It takes the place of `offset` and `rotation`. */
  object?: Object3D;
}

export interface DrivenCollider extends ColliderDescription {
  /** The collider is where this is. It takes the place of `position` and `rotation`. */
  object?: Object3D;
  /** A mesh of the same file. Its bones give the collider its `pose`. */
  skinnedMesh?: SkinnedMesh;
}

/** A description for the engine, in the mesh's own coordinates, whose pins and colliders may be driven by objects. */
export interface ThreeDescription extends SceneDescription {
  pins?: readonly DrivenPin[];
  pieces?: readonly (PieceDescription & { pins?: readonly DrivenPin[] })[];
  colliders?: readonly DrivenCollider[];
}

/** A `WebGPURenderer` or a `WebGLRenderer`. */
export interface Renderer {
  render(scene: Object3D, camera: never): unknown;
}

export interface ClothMeshOptions extends ClothOptions {
  /** For all the cloth, in place of the file's materials. It should be double-sided. */
  material?: Material;
}

/** All the pieces of a cloth. The colliders are not drawn. */
export interface ClothMesh extends Mesh<BufferGeometry, Material | Material[]> {
  /** For `snapshot`, `countIntersections` and `export`. */
  readonly cloth: Cloth;
  /** Moves the cloth on by so many seconds. Call it before each `render`. It never waits, and a device that cannot keep up runs in slow motion. */
  advance(seconds: number): void;
  /** Takes `count` time steps, or one, and resolves when the mesh shows them. */
  step(count?: number): Promise<Statistics>;
  /** Replaces the whole description. What has not changed carries on. */
  update(description: ThreeDescription): Promise<void>;
  /** Puts the cloth back where it started. */
  reset(): Promise<void>;
  /** Frees the cloth, its geometry, and the materials that it has made. */
  dispose(): void;
}
