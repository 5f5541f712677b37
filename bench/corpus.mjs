/** Drops every mesh under a folder on the floor or a collider, and judges its steps. */
import * as engine from '../build/engine.js';
import { openDevice } from './device.mjs';
import { openFolder } from './folder.mjs';
import { percent } from './table.mjs';

const { values, refuse, tabulate } = await openFolder(
  'npm run corpus -- DIR [--steps N] [--judge-every N] [--wind SPEED]',
  { steps: '100', 'judge-every': '1', wind: '0' },
);
const [steps, judgeEvery] = ['steps', 'judge-every'].map((name) => {
  const count = Number(values[name]);
  if (!Number.isInteger(count) || count < 1) refuse(`--${name} takes a whole number above zero.`);
  return count;
});
const wind = [Number(values.wind), 0, 0];
if (!Number.isFinite(wind[0])) refuse('--wind takes a speed along X in m/s.');

function heightOf(positions) {
  const { low, high } = engine.boxAround(positions);
  return high[1] - low[1];
}

async function run(device, description, warn) {
  // The table has a column for intersections.
  const onWarning = (warning) => warning.code !== 'intersections' && warn(warning);
  const running = await engine.createCloth(device, { ...description, wind }, { onWarning });
  const simulation = engine.RunningCloth.simulationOf(running);
  const { cloth } = simulation.gpuCloth;
  try {
    const atLoad = await running.countIntersections();
    const counts = [];
    for (let n = 0; n < steps; n++) {
      // Unlike `step()`, this lets the statistics add up over the whole run.
      await simulation.advance();
      const isJudged = (n + 1) % judgeEvery === 0 || n + 1 === steps;
      if (isJudged) counts.push(await running.countIntersections());
    }
    const last = await running.snapshot();
    const most = counts.reduce((a, b) => Math.max(a, b));
    if (atLoad === 0 ? most > 0 : counts.at(-1) > atLoad) process.exitCode = 1;
    const statistics = simulation.takeStatistics();
    const height = heightOf(cloth.positions);
    return [
      statistics.vertices,
      cloth.topology.partCount,
      atLoad,
      most,
      counts.at(-1),
      statistics.stepMs.toFixed(0),
      `${statistics.hardPhases}/${statistics.collisionSteps}`,
      (statistics.guards / statistics.vertices).toFixed(1),
      height > 0 ? percent(heightOf(last.positions), height) : 'flat',
      percent(engine.surfaceArea(last), engine.surfaceArea(cloth)),
    ];
  } finally {
    running.destroy();
  }
}

const device = await openDevice();
await tabulate(
  ['Vertices', 'Parts', 'Intersections at load', 'Most', 'At end', 'ms/step'].concat([
    'Hard phases',
    'Guards/vertex',
    'Height',
    'Area',
  ]),
  (description, warn) => run(device, description, warn),
);
process.exit();
