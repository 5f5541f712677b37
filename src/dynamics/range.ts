/** What becomes of cloth that is too stiff for its edge length and its time step. */
import { fabricsIn, type Cloth } from '../mesh/cloth.ts';
import type { Warn } from '../scene/errors.ts';
import type { Fabric } from '../scene/fabrics.ts';
import { SHORTEST_TIMESTEP, type Settings } from '../scene/scene.ts';
import { conditionsOf, SWEEPS, sweepsFor } from './effort.ts';
import { stretchLimitOf } from './stretch-limit.ts';

/** At a larger κ, the rounding of elastic forces in f32 outweighs the cloth's inertia. */
const MOST_CONDITION = 1e6;

/** The fabric as the solver has it: with a spring for its stretch limit, and no stiffer than f32 resolves. */
export function solvable(fabric: Fabric, edge: number, timestep: number) {
  const { stretch, limit, bend } = conditionsOf(fabric, edge, timestep);
  const kept = (condition: number) => Math.min(MOST_CONDITION / condition, 1);
  const stiffest = Math.max(...fabric.stretchStiffness) * kept(stretch);
  const { stretchLimit, limitStiffness } = stretchLimitOf(fabric);
  return {
    gravityScale: 1,
    ...fabric,
    stretchStiffness: fabric.stretchStiffness.map((k) => Math.min(k, stiffest)),
    stretchLimit,
    limitStiffness: limitStiffness * kept(limit),
    bendStiffness: fabric.bendStiffness * kept(bend),
  };
}

/** Rounds down to two digits, so that a remedy can be typed as it stands. */
function roundedDown(value: number): number {
  const unit = 10 ** (Math.floor(Math.log10(value)) - 1);
  return Number((Math.floor(value / unit) * unit).toPrecision(2));
}

function messageFor(fabric: Fabric, edge: number, timestep: number): string | undefined {
  const excess = sweepsFor(fabric, edge, timestep) / SWEEPS.most;
  if (excess <= 1) return undefined;
  const { stretch, limit, bend } = conditionsOf(fabric, edge, timestep);
  const cause = {
    [limit]: `stretch-limit of ${Number((100 * (fabric.stretchLimit - 1)).toPrecision(3))}%`,
    [bend]: `bend-stiffness of ${fabric.bendStiffness} N·m`,
    [stretch]: `stretch-stiffness of ${Math.max(...fabric.stretchStiffness)} N/m`,
  }[Math.max(stretch, limit, bend)];
  const shorter = roundedDown(timestep / excess);
  return (
    `A ${cause} is more than the solver resolves at a density of ${fabric.density} kg/m², ` +
    `edges of ${Number((1000 * edge).toPrecision(2))} mm and a timestep of ${timestep} s. ` +
    'The cloth may be softer and slower than it should be. ' +
    (shorter < SHORTEST_TIMESTEP
      ? 'Use a softer fabric or longer edges.'
      : `Use a softer fabric, longer edges, or a timestep of ${shorter} s or less.`)
  );
}

/** Raises `range`, once for each piece that goes out of it. */
export class RangeWatch {
  #warned: boolean[] = [];

  constructor(
    private readonly cloth: Cloth,
    private readonly warn: Warn,
  ) {}

  check({ pieces, timestep }: Settings): void {
    this.#warned = this.cloth.pieces.map((piece, p) => {
      const messages = fabricsIn(piece, pieces[p]).map((each) =>
        messageFor(each, piece.medianEdge, timestep),
      );
      const message = messages.find(Boolean);
      if (message && !this.#warned[p]) this.warn({ code: 'range', message });
      return message !== undefined;
    });
  }
}
