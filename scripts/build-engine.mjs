/** Writes the engine into `build`, for the commands in `bench`. */
import { build } from 'esbuild';
import './write-shaders.mjs';

await build({
  entryPoints: { engine: 'src/engine/internals.ts', markup: 'src/element/markup.ts' },
  outdir: 'build',
  bundle: true,
  format: 'esm',
  target: 'es2022',
  external: ['node:*'],
});
