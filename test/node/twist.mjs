/** A stress scene that is small enough for a test, run as `npm run stress` runs them. */
import { openDevice } from '../../bench/device.mjs';
import { mountHeadless } from '../../bench/stress/headless.mjs';
import { runStress } from '../../bench/stress/run.mjs';
import { STRESS } from '../../demo/stress.js';

const scene = STRESS.twist({ edge: 0.2, speed: 300, seconds: 0.1 });
const cloth = await mountHeadless(await openDevice(), scene.markup);
console.log(`| twist | ${(await runStress('twist', scene, cloth)).achieved} |`);
process.exit();
