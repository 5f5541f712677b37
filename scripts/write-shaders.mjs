/** Writes `src/generated/shaders.ts` from the WGSL under `shaders/`. */
import { mkdir, writeFile } from 'node:fs/promises';
import { ifChanged } from './fingerprint.mjs';

const file = 'src/generated/shaders.ts';
const task = { inputs: ['shaders'], outputs: () => [file], options: process.env.READABLE_WGSL };

await ifChanged('shaders', task, async () => {
  const { generateShaders } = await import('./link-shaders.mjs');
  await mkdir('src/generated', { recursive: true });
  await writeFile(file, await generateShaders(new URL('../shaders/', import.meta.url)));
});
