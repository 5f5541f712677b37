/** Writes `src/generated/shaders.ts` from the WGSL under `shaders/`. */
import { mkdir, writeFile } from 'node:fs/promises';
import { generateShaders } from './link-shaders.mjs';

const folder = new URL('../src/generated/', import.meta.url);
await mkdir(folder, { recursive: true });
await writeFile(
  new URL('shaders.ts', folder),
  await generateShaders(new URL('../shaders/', import.meta.url)),
);
