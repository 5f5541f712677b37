/** Links the tests' own WGSL, which may import the project's, into `build/probes.ts`. */
import { writeFile } from 'node:fs/promises';
import { ifChanged } from '../../scripts/fingerprint.mjs';

const [PROBES, inputs] = ['build/probes.ts', ['shaders/', 'test/shaders/']];
const task = { inputs, outputs: () => [PROBES], options: process.env.READABLE_WGSL };

await ifChanged('probes', task, async () => {
  const { generateShaders } = await import('../../scripts/link-shaders.mjs');
  const folders = inputs.map((folder) => new URL(`../../${folder}`, import.meta.url));
  await writeFile(PROBES, await generateShaders(...folders));
});
