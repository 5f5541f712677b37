/** Writes `dist` for pages, and `build` for the commands in `bench`. */
import { mkdir, rm, writeFile } from 'node:fs/promises';
import { filesIn, ifChanged } from './fingerprint.mjs';
import { notices } from './notices.mjs';
import './build-engine.mjs';

await mkdir('dist', { recursive: true });
await writeFile('dist/THIRD-PARTY-NOTICES.txt', notices());

const scripts = () => filesIn('dist').filter((file) => file.endsWith('.js'));
const sources = ['src', 'workers', 'rollup.config.mjs', 'tsconfig.json'];
await ifChanged('scripts', { inputs: sources, outputs: scripts }, async () => {
  const { rollup } = await import('rollup');
  const { default: config } = await import('../rollup.config.mjs');
  const bundle = await rollup(config);
  const { output } = await bundle.write(config.output);
  await bundle.close();
  const isCurrent = (file) => output.some(({ fileName }) => file.endsWith(fileName));
  for (const file of scripts()) if (!isCurrent(file)) await rm(file);
});

const [TYPES, MANIFEST] = ['dist/cloth-sim.d.ts', 'dist/custom-elements.json'];
const contract = ['src/index.ts', 'src/element', 'src/scene'];
await ifChanged('contract', { inputs: contract, outputs: () => [TYPES, MANIFEST] }, async () => {
  const { format } = await import('prettier');
  const { types } = await import('./contract/types.mjs');
  const { manifest } = await import('./contract/manifest.mjs');
  await writeFile(
    TYPES,
    await format(types(), { filepath: TYPES, singleQuote: true, printWidth: 100 }),
  );
  await writeFile(MANIFEST, manifest());
});
