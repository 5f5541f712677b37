import type { Surface } from '../geometry/surface.ts';
import type { SurfaceAttributes } from './attributes.ts';
import type { Palette } from './material.ts';
import type { Pattern } from './pattern.ts';
import type { Rig } from './rig.ts';

/** Some triangles in a row, and all the names that they go by. */
export interface Group {
  names: readonly string[];
  triangles: number;
}

/** A surface as a file or a generator gives it. */
export interface Mesh extends Surface<Float64Array>, Partial<SurfaceAttributes> {
  /** The file's normal at each corner of each triangle. A simulated mesh takes from them only where shading is sharp. */
  normals?: Float32Array;
  palette?: Palette;
  /** Only a mesh that is as it was read has these two. A paint is a number for each vertex. */
  rig?: Rig;
  paints?: Readonly<Record<string, Float32Array>>;
  /** What the file calls its triangles, in runs. Only a mesh that is as it was read has these. */
  groups?: readonly Group[];
  /** The two ends of each loose edge, likewise. */
  lines?: Uint32Array;
  /** The sewing pattern that it was read from. */
  pattern?: Pattern;
  /** If it has been sewn or resampled, the surface as it was read. One that is to be drawn has its attributes. */
  original?: Mesh;
  /** Whether it is the outer skin of a file that has thickness. */
  isSkin?: boolean;
}
