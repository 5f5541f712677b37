/** Lets cloth drape before it starts, for `settle`. */
import type { Simulation } from './simulation.ts';
import { NOTHING_SAVED, type Saved } from './start.ts';

/** The most seconds of `auto`. */
const LONGEST = 5;
/** Steps between two replies. With fewer, a browser whose replies are late waits longer; with more, a landing lags. */
export const BATCH = 4;

/** Steps cloth that is at its start or has just been sewn, with its lists and grabs held back. Returns where that leads, as a start. */
export async function settle(
  simulation: Simulation,
  signal?: AbortSignal,
  progress?: (share: number) => void,
): Promise<Saved> {
  const { settle: asked, timestep } = simulation.settings;
  const { timelines } = simulation.world;
  const start = simulation.step;
  const steps = Math.round((asked === 'auto' ? LONGEST : asked) / timestep);
  timelines.areHeld = true;
  try {
    while (simulation.step - start < steps && !simulation.isAsleep) {
      signal?.throwIfAborted();
      await simulation.advance(Math.min(BATCH, start + steps - simulation.step));
      progress?.((simulation.step - start) / steps);
    }
  } finally {
    timelines.areHeld = false;
  }
  const { pieces, poses, bodies, windRun, ground } = await simulation.save();
  const drape = pieces.map((saved) => saved && { from: saved.from, piece: saved.piece });
  return { ...NOTHING_SAVED, pieces: drape, poses, bodies, windRun, ground, isDraped: true };
}
