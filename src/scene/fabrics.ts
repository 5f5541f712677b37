import type { Vector } from '../geometry/vector.ts';

export interface Fabric {
  /** kg/m² */
  density: number;
  /** N/m along the warp, along the weft, and in shear. */
  stretchStiffness: Vector;
  /** The longest an edge should get, over its rest length. */
  stretchLimit: number;
  /** N·m */
  bendStiffness: number;
  friction: number;
  /** 1/s */
  damping: number;
  /** The share of a held fold that stays. */
  crease: number;
  /** What its rest lengths are multiplied by. */
  restScale: number;
  /** What gravity is multiplied by, while the cloth is being put on. */
  gravityScale?: number;
}

const preset = (
  density: number,
  stretchStiffness: Vector,
  stretchLimit: number,
  bendStiffness: number,
  friction: number,
): Fabric => ({
  density,
  stretchStiffness,
  stretchLimit,
  bendStiffness,
  friction,
  damping: 0,
  crease: 0,
  restScale: 1,
});

/** `docs/fabrics.md` says which values are measured, and by whom, and which are chosen. */
export const FABRICS = {
  cotton: preset(0.15, [261, 261, 10], 1.1, 2.34e-6, 0.35),
  silk: preset(0.06, [150, 150, 2], 1.06, 0.25e-6, 0.25),
  wool: preset(0.235, [97, 97, 6], 1.1, 2.81e-6, 0.4),
  denim: preset(0.324, [1014, 205, 53], 1.1, 80e-6, 0.5),
  jersey: preset(0.187, [34, 17, 37], 1.5, 20e-6, 0.4),
  polyester: preset(0.165, [120, 120, 5], 1.1, 0.75e-6, 0.3),
  leather: preset(0.7, [3000, 3000, 1500], 1.1, 400e-6, 0.6),
};

/** A rigid panel that is part of the cloth. Stiffer costs more sweeps. */
export const RIGID = preset(2, [20_000, 20_000, 10_000], 1.1, 0.02, 0.35);

export type FabricName = keyof typeof FABRICS;
