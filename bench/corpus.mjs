/**
 * Drops every OBJ file under a folder on the floor or a collider, and judges every step.
 * Usage: npm run corpus -- DIR [--steps N] [--units UNIT] [--scale S] [--only TEXT] [--collider OBJ]
 */
import { readdir, readFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import * as engine from '../build/engine.js';
import { openDevice } from './device.mjs';
import { startScene } from './scene.mjs';
import { percent, table } from './table.mjs';

function usage(problem) {
  console.error(`${problem}
Usage: npm run corpus -- DIR [--steps N] [--units UNIT] [--scale S] [--only TEXT] [--collider OBJ]`);
  process.exit(2);
}

const option = (fallback) => ({ type: 'string', default: fallback });
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    steps: option('100'),
    units: option('auto'),
    scale: option('1'),
    only: option(''),
    collider: option(''),
  },
});
const steps = Number(values.steps);
const scale = Array(3).fill(Number(values.scale));
if (positionals.length !== 1) usage('Name one folder.');
if (!Number.isInteger(steps) || steps < 1) usage('--steps takes a whole number above zero.');
if (!(scale[0] > 0)) usage('--scale takes a number above zero.');
if (!['auto', ...Object.keys(engine.METRES_PER_UNIT)].includes(values.units)) {
  usage(`"${values.units}" is not a unit.`);
}

// npm runs scripts in the project's root, and says in INIT_CWD where the user was.
const fromUser = (path) => resolve(process.env.INIT_CWD ?? '.', path);
const folder = fromUser(positionals[0]);
const files = (await readdir(folder, { recursive: true }).catch((error) => usage(error.message)))
  .filter((file) => /\.(obj|glb|gltf)$/i.test(file) && file.includes(values.only))
  .sort();
if (files.length === 0) usage(`${folder} holds no mesh.`);

function heightOf(positions) {
  const { low, high } = engine.boxAround(positions);
  return high[1] - low[1];
}

async function run(device, file, note) {
  const source = engine.parseObj(await readFile(join(folder, file)));
  const unit = engine.unitOf(source, values.units, scale, ({ message }) => note(message));
  const inScene = (mesh) => ({ mesh: engine.inMetres(mesh, unit), scale });
  const bodies = values.collider ? [await readFile(fromUser(values.collider))] : [];
  const { simulation } = await startScene(device, {
    pieces: [inScene(source)],
    colliders: bodies.map((bytes) => inScene(engine.parseObj(bytes))),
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
const print = table(
  ['Mesh', 'Vertices', 'Intersections at load', 'Most', 'At end', 'ms/step'].concat([
    'Hard phases',
    'Guards/vertex',
    'Height',
    'Area',
  ]),
  Math.max(...files.map((file) => file.length)),
);
const notes = [];
for (const file of files) {
  const note = (message) => notes.push(`${file}: ${message}`);
  try {
    print([file, ...(await run(device, file, note))]);
  } catch (error) {
    if (error.name !== 'ClothError') throw error;
    print([file, error.code]);
    note(error.message);
  }
}
if (notes.length > 0) console.log(`\n${notes.join('\n')}`);
process.exit();
