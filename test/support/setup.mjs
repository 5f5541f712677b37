/** Mocha runs this first. It brings all that the tests import up to date, and finds a GPU. */
import { writeFile } from 'node:fs/promises';
import { register } from 'node:module';
import '../../scripts/build-engine.mjs';
import { ifChanged } from '../../scripts/fingerprint.mjs';

// The tests' own WGSL, which may import the project's.
const [PROBES, inputs] = ['build/probes.ts', ['shaders/', 'test/shaders/']];
const task = { inputs, outputs: () => [PROBES], options: process.env.READABLE_WGSL };
await ifChanged('probes', task, async () => {
  const { generateShaders } = await import('../../scripts/link-shaders.mjs');
  const folders = inputs.map((folder) => new URL(`../../${folder}`, import.meta.url));
  await writeFile(PROBES, await generateShaders(...folders));
});

// It imports the engine, which has only now been built.
const { ensureAdapter } = await import('../../bench/device.mjs');
await ensureAdapter();

process.setSourceMapsEnabled(true);
register('./typescript.mjs', import.meta.url);
