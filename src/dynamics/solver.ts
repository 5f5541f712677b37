import type { Recorder } from '../gpu/recorder.ts';
import type { Settings } from '../scene/scene.ts';
import type { GpuCloth } from '../state/gpu-cloth.ts';

/** What the CPU knows of the cloth's motion. It is a few steps old. */
export interface Outlook {
  contacts: number;
  /** How far it moves in a step against itself, or against what it may hit, in max displacements. */
  travel: number;
  /** Whether some cloth has yet to be pushed out of a collider. */
  isBuried: boolean;
  /** The most metres that a joint of a body has lately gone in a step. */
  limbs?: number;
}

/**
 * Takes a full time step and knows nothing of self-collision. It reads each `Motion`'s position
 * and velocity, and writes its displacement. Nothing that it writes there can break the promise.
 */
export interface Solver {
  /** Records one time step. The first after a load or a reset has a `start`. */
  step(recorder: Recorder, settings: Settings, start?: 'new' | 'resumed', outlook?: Outlook): void;
  /** How many sweeps over the cloth the steps submitted since the last call took. */
  takeSweeps?(): Promise<number>;
}

export type SolverFactory = (cloth: GpuCloth) => Solver;
