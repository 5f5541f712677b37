/** Mocha runs this first. It brings all that the tests import up to date, and finds a GPU. */
import { register } from 'node:module';
import '../../scripts/build-engine.mjs';

await import('./probes.mjs');
// It imports the engine, which has only now been built.
const { ensureAdapter } = await import('../../bench/device.mjs');
await ensureAdapter();

process.setSourceMapsEnabled(true);
register('./typescript.mjs', import.meta.url);
