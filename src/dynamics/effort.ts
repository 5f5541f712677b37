/** How hard the solver works on a cloth. `docs/dynamics.md` has the measurements behind the figures. */
import { fabricsIn, type Cloth } from '../mesh/cloth.ts';
import type { Fabric } from '../scene/fabrics.ts';
import type { Settings } from '../scene/scene.ts';
import type { Outlook } from './solver.ts';
import { stretchLimitOf } from './stretch-limit.ts';

export interface Effort {
  newtonIterations: number;
  /** The most in each Newton iteration. A solve that has converged skips the rest. */
  sweeps: number;
}

/** Cloth turns too far for one linearisation in much more than this `span` of seconds. */
const NEWTON = { span: 0.01, most: 3 };
/**
 * Cloth that goes more `travel` in a step coasts far into what it hits, and one linearisation there
 * tears at its edges. It gets two, each with this `share` of the sweeps.
 */
const FAST = { travel: 8, share: 0.6 };
/**
 * Each of these that a limb goes in a step, in metres, adds a Newton iteration. A kick pulls cloth onto the skin and
 * crumples it, and with fewer it is pinched and loses area. A walk is just under this.
 */
const KICK = 0.04;
/**
 * A pile's springs are stiffer than its cloth. With fewer sweeps it sags `inPile`, and creeps for a second
 * longer when `settling`, which it does as its travel falls under 1.
 */
export const SWEEPS = { least: 8, inPile: 18, settling: 54, most: 250 };
/** Cloth counts as a pile from this many contacts a vertex. */
const PILED = 0.2;
/** The share of each stiffness that the preconditioner and the start leave to the sweeps. */
const STRETCH_SHARE = 0.125;
const BEND_SHARE = 20;
/** Few edges are at their stretch limit, and most of those only partly. */
const LIMIT_SHARE = 0.2 * STRETCH_SHARE;

/**
 * Conjugate gradients need about √κ sweeps, where κ is the stiffest mode's stiffness over a vertex's
 * inertia. These are the κ that come from each of a fabric's stiffnesses.
 */
export function conditionsOf(fabric: Fabric, edge: number, timestep: number) {
  const inertia = (fabric.density * (fabric.restScale * edge) ** 2) / timestep ** 2;
  return {
    stretch: (STRETCH_SHARE * Math.max(...fabric.stretchStiffness)) / inertia,
    limit: (LIMIT_SHARE * stretchLimitOf(fabric).limitStiffness) / inertia,
    bend: (BEND_SHARE * fabric.bendStiffness) / (fabric.restScale * edge) ** 2 / inertia,
  };
}

export function sweepsFor(fabric: Fabric, edge: number, timestep: number): number {
  const { stretch, limit, bend } = conditionsOf(fabric, edge, timestep);
  return Math.sqrt(Math.max(stretch, limit) + bend);
}

function newtonIterationsFor(
  { pieces, timestep }: Settings,
  { isBuried, limbs = 0 }: Outlook,
): number {
  // The collider contacts of buried cloth contradict one another, and each iteration lets go of some.
  if (isBuried) return NEWTON.most;
  // Layers that rest face to face can slide. Only a second iteration sees that a jerk has broken their grip.
  const least = pieces.some(({ thickness }) => thickness !== 'auto') ? 2 : 1;
  const wanted = Math.max(Math.round(timestep / NEWTON.span), 1 + Math.floor(limbs / KICK));
  return Math.max(least, Math.min(wanted, NEWTON.most));
}

export function effortFor(
  cloth: Cloth,
  settings: Settings,
  outlook: Outlook = { contacts: 0, travel: 0, isBuried: false },
): Effort {
  const piled = Math.min(outlook.contacts / (cloth.positions.length / 3) / PILED, 1);
  const wanted = Math.max(
    SWEEPS.least,
    Math.max(SWEEPS.inPile, SWEEPS.settling * (1 - outlook.travel)) * Math.sqrt(piled),
    ...cloth.pieces.flatMap((piece, p) =>
      fabricsIn(piece, settings.pieces[p]).map((fabric) =>
        sweepsFor(fabric, piece.medianEdge, settings.timestep),
      ),
    ),
  );
  const sweeps = Math.min(Math.round(wanted), SWEEPS.most);
  const newtonIterations = newtonIterationsFor(settings, outlook);
  return newtonIterations === 1 && outlook.travel > FAST.travel
    ? { newtonIterations: 2, sweeps: Math.round(FAST.share * sweeps) }
    : { newtonIterations, sweeps };
}
