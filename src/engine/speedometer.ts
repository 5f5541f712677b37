/** Measures how fast a device steps cloth, on flags of growing size. */
import { replyDelayOf } from '../gpu/reply-delay.ts';
import { prepareCloth } from '../mesh/cloth.ts';
import { makeSheet } from '../mesh/sheet.ts';
import { DEFAULT_SETTINGS, IDENTITY, type Settings } from '../scene/scene.ts';
import { workOf, type Speedometer } from './fit.ts';
import { Simulation } from './simulation.ts';

/** Edges along the side of each flag. A step of a small one is mostly overhead, so it makes a device look slower than it is. */
const SIDES = [16, 40, 100];
const EDGE = 0.02;
/** Steps are timed for this long at least, and for as long again as a reply takes. */
const TIMED_MS = 30;
const MOST_STEPS = 64;

const FLAG: Settings = {
  ...DEFAULT_SETTINGS,
  wind: [4, 0, 1],
  pieces: DEFAULT_SETTINGS.pieces.map((piece) => {
    const at = [{ kind: 'side', side: 'top', text: 'top' } as const];
    return { ...piece, pins: [{ at, rotation: [0, 0, 0], offset: [0, 0, 0] }] };
  }),
};

/** The speed on one flag, and the milliseconds of a step. */
async function time(device: GPUDevice, side: number) {
  const delay = await replyDelayOf(device);
  const mesh = makeSheet([side * EDGE, side * EDGE], EDGE);
  const cloth = prepareCloth([{ mesh, transform: IDENTITY }]);
  const simulation = await Simulation.open(device, cloth, FLAG);
  try {
    await simulation.prepare();
    await simulation.advance();
    for (let steps = 2; ; steps *= 2) {
      const began = performance.now();
      const advancing = simulation.advance(steps);
      await device.queue.onSubmittedWorkDone();
      // A late reply comes up to its delay after the work.
      const ms = performance.now() - began - delay / 2;
      await advancing;
      if (ms < TIMED_MS + delay && steps < MOST_STEPS) continue;
      const stepMs = Math.max(ms, 1) / steps;
      return { stepMs, speed: (1000 * workOf(cloth.pieceOf.length, 0)) / stepMs };
    }
  } finally {
    simulation.destroy();
  }
}

const timings = new WeakMap<GPUDevice, ReturnType<typeof time>[]>();

/** Each flag is timed once on a device, and only while the one before has run in real time. */
export const speedometerOf =
  (device: GPUDevice): Speedometer =>
  async (enough) => {
    const known = timings.get(device) ?? [];
    timings.set(device, known);
    let best = 0;
    for (const [n, side] of SIDES.entries()) {
      const { stepMs, speed } = await (known[n] ??= time(device, side));
      best = Math.max(best, speed);
      if (best >= enough || stepMs > 1000 * FLAG.timestep) break;
    }
    return best;
  };
