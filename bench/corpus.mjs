/** Drops every OBJ file under a folder on the floor or a collider, and judges every step. */
import * as engine from '../build/engine.js';
import { openDevice } from './device.mjs';
import { openFolder } from './folder.mjs';
import { startScene } from './scene.mjs';
import { percent } from './table.mjs';

const { values, usage, tabulate } = await openFolder('npm run corpus -- DIR [--steps N]', {
  steps: '100',
});
const steps = Number(values.steps);
if (!Number.isInteger(steps) || steps < 1) usage('--steps takes a whole number above zero.');

function heightOf(positions) {
  const { low, high } = engine.boxAround(positions);
  return high[1] - low[1];
}

async function run(device, { bodies, scale, resample }) {
  const { simulation } = await startScene(device, {
    pieces: [{ mesh: await resample(), scale }],
    colliders: bodies.map((mesh) => ({ mesh, scale })),
  });
  const { cloth } = simulation.gpuCloth;
  try {
    const atLoad = await simulation.countIntersections();
    const counts = [];
    for (let n = 0; n < steps; n++) {
      await simulation.advance();
      counts.push(await simulation.countIntersections());
    }
    const last = await simulation.snapshot();
    const most = counts.reduce((a, b) => Math.max(a, b));
    if (atLoad === 0 && most > 0) process.exitCode = 1;
    const statistics = simulation.takeStatistics();
    const height = heightOf(cloth.positions);
    return [
      statistics.vertices,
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
    simulation.destroy();
  }
}

const device = await openDevice();
await tabulate(
  ['Vertices', 'Intersections at load', 'Most', 'At end', 'ms/step'].concat([
    'Hard phases',
    'Guards/vertex',
    'Height',
    'Area',
  ]),
  (file) => run(device, file),
);
process.exit();
