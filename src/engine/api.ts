/** The engine's public types. Their comments are shipped in `engine.d.ts`. */
import type { WarningDetail } from '../scene/errors.ts';
import type {
  ExportOptions,
  LoadDetail,
  ProgressDetail,
  Snapshot,
  SnapshotOptions,
  Statistics,
} from '../scene/reports.ts';
import type { Tables } from '../scene/tables.ts';

/** Triangles in memory. They are welded, resampled and given a unit as those of a file are. */
export interface MeshData {
  /** x, y and z of each vertex. */
  positions: ArrayLike<number>;
  /** Three vertices for each triangle, counted from 0. */
  indices: ArrayLike<number>;
  /** u and v of each vertex. v points up the picture, as in OBJ and three.js. */
  uvs?: ArrayLike<number> | null;
}

/** An address or, in Node, a path; the bytes of an OBJ, glTF or GLB file, or of a sewing pattern; or triangles. */
export type MeshSource = string | URL | ArrayBuffer | ArrayBufferView | Blob | MeshData;

/** Any value is checked as it is read. The shipped types give each the type of its property's setter. */
type Values<Kind extends keyof Tables> = { [Name in keyof Tables[Kind]]?: unknown };

/** The properties of a `<cloth-pin>`. */
export interface PinDescription extends Values<'PIN'> {
  /** A name of your own. */
  id?: string;
}

/** The properties of a `<cloth-panel>`. */
export interface PanelDescription extends Values<'PANEL'> {
  /** A name of your own. */
  id?: string;
}

/** The properties of a `<cloth-piece>`. */
export interface PieceDescription extends Values<'PIECE'> {
  /** Tells `update` which of several pieces of the same shape this is. */
  id?: string;
  /** What the cloth is made from, in place of a `shape`. */
  src?: MeshSource | null;
  /** What holds this piece. */
  pins?: readonly PinDescription[];
  /** The parts of that piece that have another fabric or look. */
  panels?: readonly PanelDescription[];
}

/** The properties of a `<cloth-collider>`. */
export interface ColliderDescription extends Values<'COLLIDER'> {
  /** What pins `follow` it by. It also tells `update` which of several colliders of the same shape this is. */
  id?: string;
  /** What the collider is made from, in place of a `shape`. */
  src?: MeshSource | null;
}

/** The properties of a `<cloth-sim>`. With a `src` or a `shape`, it is itself the first piece. */
export interface SceneDescription extends Values<'SIM'> {
  /** A name of your own. */
  id?: string;
  /** What the scene's own piece is made from, in place of a `shape`. */
  src?: MeshSource | null;
  /** Short for one collider with this `src`. */
  collider?: MeshSource | null;
  /** What holds the scene's own piece. */
  pins?: readonly PinDescription[];
  /** The parts of that piece that have another fabric or look. */
  panels?: readonly PanelDescription[];
  /** They inherit the fabric, `edgeLength`, `thickness`, `units` and `up` of the scene. */
  pieces?: readonly PieceDescription[];
  /** What the cloth cannot pass through. */
  colliders?: readonly ColliderDescription[];
}

export interface ClothOptions {
  /** Something was ignored, guessed or cannot be met. Without it, warnings go to the console. */
  onWarning?: (warning: WarningDetail) => void;
  /** A load has advanced, whether the first or one that `update` began, or a bake has. */
  onProgress?: (progress: ProgressDetail) => void;
  /** Cancels `createCloth`, which then rejects with its reason. It has no effect on a cloth that has loaded. */
  signal?: AbortSignal;
}

/** A scene on a device. Its calls run in the order in which they are made, awaited or not. */
export interface Cloth {
  /** What the latest load has made. */
  readonly loaded: LoadDetail;
  /** Replaces the whole description. What has not changed carries on, and a failure changes nothing. */
  update(description: SceneDescription): Promise<void>;
  /** Takes `count` time steps, or one, and resolves to their statistics. */
  step(count?: number): Promise<Statistics>;
  /** Puts the cloth back where it started, or had settled, at step 0. */
  reset(): Promise<void>;
  /** The surface in world space. */
  snapshot(options?: SnapshotOptions): Promise<Snapshot>;
  /** The number of crossing edge-triangle pairs, those with colliders included, by an exact test. */
  countIntersections(): Promise<number>;
  /** The draped cloth as a file, with its UVs and materials, or its next seconds as a baked animation. */
  export(format: 'glb' | 'obj', options?: ExportOptions): Promise<Blob>;
  /** Frees the cloth's memory, and leaves the device open. Unfinished and later calls reject. */
  destroy(): void;
}
