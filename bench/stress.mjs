/** Runs the stress scenes, and judges every step. */
import { STRESS } from '../demo/stress.js';
import { readNames } from './command-line.mjs';
import { openDevice } from './device.mjs';
import { runStress } from './stress/run.mjs';
import { percent, table } from './table.mjs';

/** Outside the tight part of a scene, at most this share of collision steps may need the hard phase. */
const MOST_HARD = 0.1;

const { names } = readNames('stress', 'scene', Object.keys(STRESS));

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
    'End hash',
    'Holds',
  ],
  6,
);
const share = ({ hardPhases, collisionSteps }) =>
  collisionSteps ? percent(hardPhases, collisionSteps) : '';
const notes = [];
for (const name of names) {
  const note = ({ message }) => notes.push(`${name}: ${message}`);
  const { loose, tight, ...r } = await runStress(device, name, STRESS[name](), note);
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
    r.hash,
    holds ? 'yes' : 'NO',
  ]);
  notes.push(`${name}: ${r.achieved}.`);
  if (!holds) process.exitCode = 1;
}
console.log(`\n${notes.join('\n')}`);
process.exit();
