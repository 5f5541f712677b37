import { LIMIT_RAMP } from '../generated/shaders.ts';
import type { Fabric } from '../scene/fabrics.ts';

/** At its stretch limit, an edge carries the weight of this many metres of its fabric. */
const LIMIT_LOAD = 10;
const STANDARD_GRAVITY = 9.81;
/** Tighter limits are solved as this one, and wider ones as none. Both keep f32 finite. */
const STRAINS = { least: 0.002, most: 1e6 };

/** The stretch limit and its spring, as the solver has them. */
export function stretchLimitOf({ density, gravityScale = 1, stretchLimit }: Fabric) {
  const strain = Math.min(Math.max(stretchLimit - 1, STRAINS.least), STRAINS.most);
  const tension = LIMIT_LOAD * STANDARD_GRAVITY * density * Math.max(gravityScale, 1);
  return { stretchLimit: 1 + strain, limitStiffness: (2 * tension) / (LIMIT_RAMP * strain) };
}
