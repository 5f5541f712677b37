/** Prints the time of a step and of each of its stages. Usage: npm run bench -- [--size N] [--steps N] */
import { parseArgs } from 'node:util';
import * as engine from '../build/engine.js';
import { openDevice } from './device.mjs';
import { LEVEL, side, startScene } from './scene.mjs';
import { percent, table } from './table.mjs';

const EDGE = 0.01;
const WARM_UP_STEPS = 2;

const { values } = parseArgs({
  options: { size: { type: 'string', default: '40' }, steps: { type: 'string', default: '80' } },
});
const [size, steps] = [Number(values.size), Number(values.steps)];
if (![size, steps].every((value) => Number.isInteger(value) && value > 0)) {
  console.error('--size (edges along a side of the sheet) and --steps take whole numbers.');
  process.exit(2);
}

const sheet = { size: [size * EDGE, size * EDGE], edge: EDGE };
const SCENES = {
  draping: {
    pieces: [{ ...sheet, rotation: LEVEL, position: [0, 0.22 * size * EDGE, 0] }],
    colliders: [{ kind: 'sphere', size: Array(3).fill(0.4 * size * EDGE) }],
  },
  hanging: { pieces: [{ ...sheet, rotation: [5, 0, 0], pins: [{ at: [side('top')] }] }] },
  piling: { pieces: [{ ...sheet, rotation: [5, 0, 0] }] },
};

async function start(device, description) {
  const { simulation } = await startScene(device, description);
  await simulation.advance(WARM_UP_STEPS);
  simulation.reset();
  return simulation;
}

/** Timestamps split a step into many passes, so the whole step is timed in a run without them. */
async function measure(device, description) {
  const simulation = await start(device, description);
  for (let n = 0; n < steps; n++) await simulation.advance();
  const statistics = simulation.takeStatistics();
  const intersections = await simulation.countIntersections();

  const profiler = device.features.has('timestamp-query') ? new engine.Profiler(device) : undefined;
  simulation.reset();
  simulation.profiler = profiler;
  for (let n = 0; profiler && n < steps; n++) {
    await simulation.advance();
    await profiler.collect();
  }
  profiler?.destroy();
  simulation.destroy();
  return { ...statistics, intersections, stages: profiler?.milliseconds ?? new Map() };
}

const device = await openDevice();
const results = [];
for (const description of Object.values(SCENES)) results.push(await measure(device, description));

const print = table([`${steps} steps`, ...Object.keys(SCENES)], 28);
const row = (name, cell) => print([name, ...results.map(cell)]);
row('Vertices', (r) => r.vertices);
row('Step, ms', (r) => r.stepMs.toFixed(1));
for (const stage of results[0].stages.keys()) {
  row(`… ${stage}, ms`, (r) => ((r.stages.get(stage) ?? 0) / steps).toFixed(2));
}
row('Collision steps per step', (r) => (r.collisionSteps / steps).toFixed(2));
row('Hard phases', (r) => percent(r.hardPhases, r.collisionSteps));
row('Dispatches per step', (r) => Math.round(r.dispatches / steps));
row('GPU bytes per vertex', (r) => Math.round(r.gpuBytes / r.vertices));
row('Intersections at the end', (r) => r.intersections);
if (results[0].stages.size === 0)
  console.log('\nThis adapter has no timestamps to time stages by.');
process.exit(results.some((r) => r.intersections > 0) ? 1 : 0);
