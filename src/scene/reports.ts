/** The plain data that comes back from a simulation. */

export interface ProgressDetail {
  /** From 0 to 1, over the whole load. */
  fraction: number;
  stage: 'fetch' | 'parse' | 'resample' | 'prepare' | 'compile' | 'done';
}

export interface LoadDetail {
  vertices: number;
  triangles: number;
  /** As read, before any clean-up. */
  sourceTriangles: number;
  /** Crossing edge-triangle pairs at the start, after resampling, those with colliders included. */
  intersections: number;
}

export interface FrameDetail {
  frame: number;
  step: number;
  time: number;
}

/** Totals cover the `steps` since the last report. The rest describes the latest step. */
export interface Statistics {
  step: number;
  time: number;
  vertices: number;
  triangles: number;
  /** Vertex pairs being repelled. */
  contacts: number;
  guards: number;
  /** The largest edge length over its rest length. */
  maxStretch: number;
  /** Metres by which the drawn cloth is behind the solver's target, contact aside, or a collider behind its place. */
  lag: number;
  gpuBytes: number;

  steps: number;
  collisionSteps: number;
  /** Collision steps that needed the hard phase. */
  hardPhases: number;
  splits: number;
  merges: number;
  dispatches: number;

  /** The smallest last-resort fraction: 1 if it was not needed, 0 if a move was rejected. */
  minStepFraction: number;
  /** The mean time that a step took. */
  stepMs: number;
  /** Simulated time over the time that passed meanwhile. */
  realTimeRatio: number;
}

/** The drawn surface in world space. */
export interface Snapshot {
  positions: Float32Array;
  restPositions: Float32Array;
  indices: Uint32Array;
  /** Each vertex's piece, in document order. */
  pieces: Uint16Array;
  step: number;
  time: number;
}
