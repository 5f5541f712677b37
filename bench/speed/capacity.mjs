/** The quick run: times ever larger flags, to find how many vertices the device runs in real time. */
import { createCloth, DEFAULT_SETTINGS, RunningCloth } from '../../build/engine.js';

/** The last is within what WebGPU's default buffers hold. */
const VERTICES = [150, 500, 1500, 5000, 15_000, 50_000, 150_000, 400_000];
const SIZE = [1.5, 1];
/** Milliseconds: no flag is begun after the `last`, and each flies for the `leadIn` or 1 simulated second before it is `timed`. */
const PLAN = { last: 30_000, leadIn: 1500, timed: 1000 };
/** Steps are submitted in batches that take about this many milliseconds, so that the wait for a reply counts for little. */
const BATCH = { ms: 250, most: 64 };
const REAL_TIME_MS = 1000 * DEFAULT_SETTINGS.timestep;

async function timeFlag(device, vertices) {
  const edgeLength = Math.sqrt((SIZE[0] * SIZE[1]) / vertices / Math.sqrt(0.75));
  const flag = { shape: 'sheet', size: SIZE, edgeLength, pin: 'left', wind: [6, 0, 1] };
  const cloth = await createCloth(device, flag);
  try {
    const simulation = RunningCloth.simulationOf(cloth);
    let batch = 1;
    const stepMsOver = async (ms, most = Infinity) => {
      const [began, first] = [performance.now(), simulation.step];
      const pace = () => (performance.now() - began) / (simulation.step - first);
      do {
        await simulation.advance(batch);
        batch = Math.min(Math.ceil(BATCH.ms / pace()), BATCH.most);
      } while (performance.now() < began + ms && simulation.step < most);
      return pace();
    };
    await stepMsOver(PLAN.leadIn, 1 / DEFAULT_SETTINGS.timestep);
    return { vertices: cloth.loaded.vertices, stepMs: await stepMsOver(PLAN.timed) };
  } finally {
    cloth.destroy();
  }
}

/** Yields the `vertices` and `stepMs` of the flags so far, until one is slower than real time. */
export async function* timeFlags(device) {
  const [flags, began] = [[], performance.now()];
  for (const vertices of VERTICES) {
    flags.push(await timeFlag(device, vertices));
    yield flags;
    if (flags.at(-1).stepMs > REAL_TIME_MS || performance.now() > began + PLAN.last) return;
  }
}
