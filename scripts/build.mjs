/** Writes `dist` for pages, and `build` for the commands in `bench`. */
import { mkdir, rm, writeFile } from 'node:fs/promises';
import { bundleEngine } from './bundle-engine.mjs';
import { filesIn, ifChanged } from './fingerprint.mjs';
import { BANNER, notices } from './notices.mjs';
import './build-engine.mjs';

await mkdir('dist', { recursive: true });
const NOTICES = 'dist/THIRD-PARTY-NOTICES.txt';
await ifChanged('notices', { inputs: [], outputs: () => [NOTICES] }, () =>
  writeFile(NOTICES, notices()),
);

const scripts = () => filesIn('dist').filter((file) => /cloth-sim[\w-]*\.js$/.test(file));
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

const engine = () => filesIn('dist').filter((file) => /(engine[\w-]*|three|cli)\.js$/.test(file));
await ifChanged('engine', { inputs: [...sources, 'cli'], outputs: engine }, async () => {
  for (const file of engine()) await rm(file);
  await bundleEngine({
    entryPoints: {
      engine: 'src/engine/index.ts',
      three: 'src/three/index.ts',
      cli: 'cli/index.ts',
    },
    outdir: 'dist',
    splitting: true,
    chunkNames: 'engine-[name]-[hash]',
    minify: true,
    banner: { js: BANNER },
  });
});

const [TYPES, ENGINE_TYPES, THREE_TYPES] = ['cloth-sim', 'engine', 'three'].map(
  (name) => `dist/${name}.d.ts`,
);
const MANIFEST = 'dist/custom-elements.json';
const contract = {
  inputs: [
    'src/index.ts',
    'src/element',
    'src/engine/index.ts',
    'src/engine/api.ts',
    'src/scene',
    'src/three',
  ],
  outputs: () => [TYPES, ENGINE_TYPES, THREE_TYPES, MANIFEST],
};
await ifChanged('contract', contract, async () => {
  const { format } = await import('prettier');
  const { types } = await import('./contract/types.mjs');
  const { engineTypes } = await import('./contract/engine-types.mjs');
  const { threeTypes } = await import('./contract/three-types.mjs');
  const { manifest } = await import('./contract/manifest.mjs');
  const writeTypes = async (filepath, text) =>
    writeFile(filepath, await format(text, { filepath, singleQuote: true, printWidth: 100 }));
  await writeTypes(TYPES, types());
  await writeTypes(ENGINE_TYPES, engineTypes());
  await writeTypes(THREE_TYPES, threeTypes());
  await writeFile(MANIFEST, manifest());
});
