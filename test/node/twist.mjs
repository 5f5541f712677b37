/** A stress scene that is small enough for a test, run as `npm run stress` runs them. */
import { openDevice } from '../../bench/device.mjs';
import { runStress } from '../../bench/stress/run.mjs';
import { STRESS } from '../../demo/stress.js';

const scene = STRESS.twist({ edge: 0.2, speed: 300, seconds: 0.1 });
const { achieved } = await runStress(await openDevice(), 'twist', scene);
console.log(`| twist | ${achieved} |`);
process.exit();
