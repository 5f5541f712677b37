/** Bakes a loop of a flag, and measures the file and its error. */
import validator from 'gltf-validator';
import { createCloth } from '../build/engine.js';
import { errorOf, play } from './bakes/play.mjs';
import { readCommandLine } from './command-line.mjs';
import { openDevice } from './device.mjs';

const { positionals, refuse } = readCommandLine('Usage: npm run bakes');
if (positionals.length > 0) refuse('It takes no arguments.');

const FLAG = {
  shape: 'sheet',
  size: [1.5, 1],
  edgeLength: 0.0188,
  pin: 'left',
  wind: [6, 0, 1],
  settle: 1,
};
/** The loop's blend takes its last quarter. */
const [DURATION, COMPARED] = [3, 225];
const LIMITS = { bytes: 1.5e6, rms: 0.002 };

const device = await openDevice();
const [baked, cloth] = [await createCloth(device, FLAG), await createCloth(device, FLAG)];
const blob = await baked.export('glb', { duration: DURATION, loop: true });
const { issues } = await validator.validateBytes(new Uint8Array(await blob.arrayBuffer()));
const { rms, most } = await errorOf(cloth, await play(blob), COMPARED);
const holds = blob.size <= LIMITS.bytes && rms <= LIMITS.rms && issues.numErrors === 0;
console.log(
  `${cloth.loaded.vertices} vertices for ${DURATION} s take ${(blob.size / 1e6).toFixed(2)} MB, with ${issues.numErrors} errors in the validator.\n` +
    `Played in three.js, they are within ${(1000 * rms).toFixed(2)} mm rms and ${(1000 * most).toFixed(0)} mm at most. Holds: ${holds ? 'yes' : 'NO'}`,
);
process.exit(holds ? 0 : 1);
