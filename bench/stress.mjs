/** Runs the stress scenes, and judges every step. Usage: npm run stress -- [SCENE...] */
import { STRESS } from '../demo/stress.js';
import { openDevice } from './device.mjs';
import { mountHeadless } from './stress/headless.mjs';
import { runStress } from './stress/run.mjs';
import { percent, table } from './table.mjs';

/** Outside the tight part of a scene, at most this share of collision steps may need the hard phase. */
const MOST_HARD = 0.1;

const chosen = process.argv.slice(2);
if (!chosen.every((name) => Object.hasOwn(STRESS, name))) {
  console.error(`The scenes are ${Object.keys(STRESS).join(', ')}. Name none to run them all.`);
  process.exit(2);
}

const device = await openDevice();
const print = table(
  [
    'Scene',
    'Vertices',
    'Steps',
    'Intersections',
    'Most lag, mm',
    'Hard phases',
    '… when tight',
    'ms/step',
    'Holds',
  ],
  6,
);
const share = ({ hardPhases, collisionSteps }) =>
  collisionSteps ? percent(hardPhases, collisionSteps) : '';
const notes = [];
for (const name of chosen.length > 0 ? chosen : Object.keys(STRESS)) {
  const scene = STRESS[name]();
  const cloth = await mountHeadless(device, scene.markup, ({ message }) =>
    notes.push(`${name}: ${message}`),
  );
  const { loose, tight, ...r } = await runStress(name, scene, cloth);
  cloth.simulation.destroy();
  const holds =
    r.reached && r.intersections === 0 && loose.hardPhases <= MOST_HARD * loose.collisionSteps;
  const [lag, ms] = [(1000 * r.lag).toFixed(1), r.stepMs.toFixed(0)];
  print([
    name,
    r.vertices,
    r.steps,
    r.intersections,
    lag,
    share(loose),
    share(tight),
    ms,
    holds ? 'yes' : 'NO',
  ]);
  notes.push(`${name}: ${r.achieved}.`);
  if (!holds) process.exitCode = 1;
}
console.log(`\n${notes.join('\n')}`);
process.exit();
