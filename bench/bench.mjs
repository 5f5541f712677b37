/** Prints the time of a step and of each of its stages. Usage: npm run bench -- [--size N] [--steps N] */
import { parseArgs } from 'node:util';
import * as engine from '../build/engine.js';
import { openDevice } from './device.mjs';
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

const SCENES = {
  hanging: { pins: [{ kind: 'side', side: 'top', text: 'top' }] },
  piling: {},
};

async function start(device, settings) {
  const sheet = engine.makeSheet([size * EDGE, size * EDGE], EDGE);
  const cloth = engine.prepareCloth(sheet, { ...engine.IDENTITY, rotation: [5, 0, 0] });
  const simulation = await engine.Simulation.create(device, cloth, {
    ...engine.DEFAULT_SETTINGS,
    ...settings,
  });
  await simulation.advance(WARM_UP_STEPS);
  simulation.reset();
  return simulation;
}

/** Timestamps split a step into many passes, so the whole step is timed in a run without them. */
async function measure(device, settings) {
  const simulation = await start(device, settings);
  for (let n = 0; n < steps; n++) await simulation.advance();
  const statistics = simulation.takeStatistics();
  const intersections = engine.countIntersections(await simulation.snapshot());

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
for (const settings of Object.values(SCENES)) results.push(await measure(device, settings));

const print = table([`${steps} steps`, ...Object.keys(SCENES)], 28);
const row = (name, cell) => print([name, ...results.map(cell)]);
row('Vertices', (r) => r.vertices);
row('Step, ms', (r) => r.stepMs.toFixed(1));
for (const stage of results[0].stages.keys()) {
  row(`… ${stage}, ms`, (r) => (r.stages.get(stage) / steps).toFixed(2));
}
row('Collision steps per step', (r) => (r.collisionSteps / steps).toFixed(2));
row('Hard phases', (r) => percent(r.hardPhases, r.collisionSteps));
row('Dispatches per step', (r) => Math.round(r.dispatches / steps));
row('GPU bytes per vertex', (r) => Math.round(r.gpuBytes / r.vertices));
row('Intersections at the end', (r) => r.intersections);
if (results[0].stages.size === 0)
  console.log('\nThis adapter has no timestamps to time stages by.');
process.exit(results.some((r) => r.intersections > 0) ? 1 : 0);
