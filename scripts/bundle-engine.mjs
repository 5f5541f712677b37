/** Bundles the engine, for the package and for the commands in `bench`. */
import { readFile } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const installed = (path) => fileURLToPath(import.meta.resolve(path));

/** Draco's own script, which is minified already, and its WebAssembly in base64. */
export const readDraco = async () => ({
  script: await readFile(installed('draco3dgltf/draco_decoder_gltf_nodejs.js'), 'utf8'),
  wasm: await readFile(installed('draco3dgltf/draco_decoder_gltf.wasm'), 'base64'),
});

/** Draco's package reads its WebAssembly from the disk. This module carries it, and so runs anywhere. */
const portableDraco = {
  name: 'portable-draco',
  setup(bundler) {
    const namespace = 'portable';
    bundler.onResolve({ filter: /^draco3dgltf$/ }, () => ({ path: 'draco', namespace }));
    bundler.onLoad({ filter: /^draco$/, namespace }, async () => {
      const { script, wasm } = await readDraco();
      // With these names hidden, the script looks for nothing of its host.
      const contents = `import { fromBase64 } from './src/formats/base64.ts';
        const wasmBinary = fromBase64('${wasm}');
        var globalThis = { TextDecoder }, require, module, exports, define, __filename, __dirname;
        ${script};
        export default { createDecoderModule: () => DracoDecoderModule({ wasmBinary }) };`;
      return { contents, resolveDir: '.' };
    });
  },
};

/** `options` are esbuild's. */
export const bundleEngine = (options) =>
  build({
    bundle: true,
    format: 'esm',
    target: 'es2022',
    external: ['node:*'],
    inject: ['src/engine/globals.ts'],
    plugins: [portableDraco],
    ...options,
  });
