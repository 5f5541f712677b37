/** The plain data that comes back from a simulation. */

export interface ProgressDetail {
  /** From 0 to 1, over the whole load, or the whole bake. */
  fraction: number;
  /** What the load is doing. */
  stage: 'fetch' | 'parse' | 'resample' | 'prepare' | 'compile' | 'settle' | 'done' | 'bake';
}

export interface LoadDetail {
  /** Of the simulated mesh. */
  vertices: number;
  /** Of the simulated mesh. */
  triangles: number;
  /** As read, before any clean-up. */
  sourceTriangles: number;
  /** Crossing edge-triangle pairs at the start, after resampling, those with colliders included. */
  intersections: number;
  /** The names that the files offer for `variant-name`. */
  variants: string[];
  /** The clips that the colliders' files offer for `animation`. One with no name is listed by its number. */
  animations: string[];
}

export interface FrameDetail {
  /** Frames so far. */
  frame: number;
  /** Time steps taken. */
  step: number;
  /** Simulated seconds. */
  time: number;
}

export interface SettledDetail {
  /** Time steps taken. */
  step: number;
  /** Simulated seconds. */
  time: number;
}

/** Totals cover the `steps` since the last report. The rest describes the latest step. */
export interface Statistics {
  /** Time steps taken. */
  step: number;
  /** Simulated seconds. */
  time: number;
  /** Of the simulated mesh, with its splits. */
  vertices: number;
  /** Of the simulated mesh, with its splits. */
  triangles: number;
  /** Vertices that are [asleep](element.md#sleep), and cost nothing. */
  sleeping: number;
  /** Vertices at which a character has [let go of the cloth](characters.md#pinched-cloth). */
  pinched: number;
  /** Vertex pairs being repelled. */
  contacts: number;
  /** Planes that the certificate needed. */
  guards: number;
  /** The largest edge length over its rest length. */
  maxStretch: number;
  /** Metres by which the drawn cloth is behind the solver's target, contact aside, or a pin or collider behind its place. */
  lag: number;
  /** GPU memory in use. */
  gpuBytes: number;

  /** Time steps since the last report. */
  steps: number;
  /** Total of collision steps. */
  collisionSteps: number;
  /** Total of collision steps that needed the hard phase. */
  hardPhases: number;
  /** Total of edges split. */
  splits: number;
  /** Total of splits undone. */
  merges: number;
  /** Total of GPU dispatches. */
  dispatches: number;
  /** Total of the solver's sweeps over the cloth. Calm cloth needs few. */
  solverSweeps: number;

  /** The smallest last-resort fraction: 1 if it was not needed, 0 if a move was rejected. */
  minStepFraction: number;
  /** The mean time that a step took. */
  stepMs: number;
  /** Simulated time over the time that passed meanwhile. */
  realTimeRatio: number;
}

/**
 * The simulated surface in world space. It is welded, and has no unused vertices. The loaded vertices
 * keep their numbers, and those of splits follow them.
 */
export interface Snapshot {
  /** x, y and z of each vertex. */
  positions: Float32Array;
  /** The same, at rest. */
  restPositions: Float32Array;
  /** Three vertices for each triangle. */
  indices: Uint32Array;
  /** Each vertex's piece, in document order. */
  pieces: Uint16Array;
  /** With `layout: 'render'`: x, y and z of each vertex's normal. */
  normals?: Float32Array;
  /** Likewise its u and v, with v pointing up the picture. They are 0 in a piece that has none. */
  uvs?: Float32Array;
  /** If they were asked for: the triangles of each collider, as they are drawn. */
  colliders?: { positions: Float32Array; indices: Uint32Array }[];
  /** Time steps taken. */
  step: number;
  /** Simulated seconds. */
  time: number;
}

export interface SnapshotOptions {
  /** Adds `colliders`. */
  colliders?: boolean;
  /** `render` gives what is drawn, with `normals` and `uvs`. Its vertices are those of `export('glb')`, in that order. */
  layout?: 'simulated' | 'render';
}

export interface ExportOptions {
  /** Seconds to simulate, from where the cloth is. The GLB file then has that [animation](baking.md). */
  duration?: number;
  /** Its frames a second, from 1 to 240. The default is 50. */
  fps?: number;
  /** Its end is blended into its start. */
  loop?: boolean;
  /** Adds the colliders that are drawn. */
  colliders?: boolean;
}
