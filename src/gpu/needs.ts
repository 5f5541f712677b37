import type { Compilable } from './kernel.ts';

/** What of a scene decides which kernels it runs. All of it is known before any file has come. */
export interface Features {
  hasColliders: boolean;
  /** Whether a collider is animated or posed. */
  hasSkin: boolean;
  sews: boolean;
  hasSlack: boolean;
  hasThickness: boolean;
  remeshes: boolean;
  creases: boolean;
}

/** A stage's kernels for a scene: those of every time step, and those that only trouble or a change of the mesh calls for. */
export interface Needed {
  always: Compilable[];
  rarely?: Compilable[];
}
