/** Runs the benchmark off the page's thread, as the element runs its cloth. */
import { timeFlags } from '../bench/speed/capacity.mjs';
import { adapterOf, runSuite } from '../bench/speed/suite.mjs';
import { DEFAULT_SETTINGS, requestDevice } from '../build/engine.js';

/** Messages would be part of what is timed, so few are sent. */
const MS_BETWEEN_PROGRESS = 250;

let toldAt = -Infinity;
function onStep(progress) {
  if (performance.now() < toldAt + MS_BETWEEN_PROGRESS) return;
  toldAt = performance.now();
  postMessage({ progress });
}

async function* runQuickly(device) {
  const { timestep } = DEFAULT_SETTINGS;
  const report = { adapter: adapterOf(device), scale: 1, timestep, scenes: {}, targets: [] };
  for await (const flags of timeFlags(device)) yield { report: { ...report, flags } };
}

addEventListener('message', async ({ data: options }) => {
  try {
    const device = await requestDevice(navigator.gpu, { timestamps: true, defaultLimits: true });
    const run = options.isQuick ? runQuickly : runSuite;
    for await (const { report } of run(device, { ...options, onStep })) postMessage({ report });
    postMessage({ ended: 'Done.' });
  } catch (error) {
    postMessage({ ended: error.message });
  }
});
