/** Runs the benchmark off the page's thread, as the element runs its cloth. */
import { runSuite } from '../bench/speed/suite.mjs';
import { requestDevice } from '../build/engine.js';

/** Messages would be part of what is timed, so few are sent. */
const MS_BETWEEN_PROGRESS = 250;

let toldAt = -Infinity;
function onStep(progress) {
  if (performance.now() < toldAt + MS_BETWEEN_PROGRESS) return;
  toldAt = performance.now();
  postMessage({ progress });
}

addEventListener('message', async ({ data: options }) => {
  try {
    const device = await requestDevice(navigator.gpu, { timestamps: true, defaultLimits: true });
    for await (const { report } of runSuite(device, { ...options, onStep })) {
      postMessage({ report });
    }
    postMessage({ ended: 'Done.' });
  } catch (error) {
    postMessage({ ended: error.message });
  }
});
