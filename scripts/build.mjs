/** Writes `dist` for pages, and `build` for the commands in `bench`. */
import { rm } from 'node:fs/promises';
import { build } from 'esbuild';
import { filesIn, ifChanged } from './fingerprint.mjs';
import './write-shaders.mjs';

await build({
  entryPoints: { engine: 'src/engine.ts', markup: 'src/element/markup.ts' },
  outdir: 'build',
  bundle: true,
  format: 'esm',
  target: 'es2022',
  external: ['node:*'],
});

const inputs = ['src', 'workers', 'rollup.config.mjs', 'tsconfig.json'];
await ifChanged('dist', { inputs, outputs: ['dist'] }, async () => {
  const { rollup } = await import('rollup');
  const { default: config } = await import('../rollup.config.mjs');
  const bundle = await rollup(config);
  const { output } = await bundle.write(config.output);
  await bundle.close();
  const isCurrent = (file) => output.some(({ fileName }) => file.endsWith(fileName));
  for (const file of filesIn('dist')) if (!isCurrent(file)) await rm(file);
});
