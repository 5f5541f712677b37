/** Bundles the engine, for the package and for the commands in `bench`. */
import { readFile } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const installed = (path) => fileURLToPath(import.meta.resolve(path));

/** The decoders that Emscripten has built: the function that each script defines, the script, and its WebAssembly. */
const DECODERS = {
  draco: [
    'DracoDecoderModule',
    'draco3dgltf/draco_decoder_gltf_nodejs.js',
    'draco3dgltf/draco_decoder_gltf.wasm',
  ],
  basis: [
    'BASIS',
    'three/addons/libs/basis/basis_transcoder.js',
    'three/addons/libs/basis/basis_transcoder.wasm',
  ],
};

/** The script is minified already, and the WebAssembly is given in base64. */
export async function readDecoder(name) {
  const [factory, script, wasm] = DECODERS[name];
  return {
    factory,
    script: await readFile(installed(script), 'utf8'),
    wasm: await readFile(installed(wasm), 'base64'),
  };
}

/** The name and the default export that the source imports, by module. */
const MODULES = {
  draco3dgltf: ['draco', '{ createDecoderModule: create }'],
  'three/addons/libs/basis/basis_transcoder.js': ['basis', 'create'],
};

/** Their packages read the WebAssembly from the disk. These modules carry it, and so run anywhere. */
const portableDecoders = {
  name: 'portable-decoders',
  setup(bundler) {
    const namespace = 'portable';
    bundler.onResolve({ filter: /^(draco3dgltf|three\/.*basis_transcoder\.js)$/ }, ({ path }) => {
      return { path: MODULES[path][0], pluginData: MODULES[path][1], namespace };
    });
    bundler.onLoad({ filter: /./, namespace }, async ({ path, pluginData: exported }) => {
      const { factory, script, wasm } = await readDecoder(path);
      // With these names hidden, the script looks for nothing of its host.
      const contents = `import { fromBase64 } from './src/formats/base64.ts';
        const wasmBinary = fromBase64('${wasm}');
        var globalThis = { TextDecoder }, process, require, module, exports, define, __filename, __dirname;
        ${script};
        const create = () => ${factory}({ wasmBinary });
        export default ${exported};`;
      return { contents, resolveDir: '.' };
    });
  },
};

/** The user's own copies are used. The Basis decoder comes from a folder of three, and is bundled. */
const peers = {
  name: 'peers',
  setup: (bundler) => bundler.onResolve({ filter: /^(three|webgpu)$/ }, () => ({ external: true })),
};

/** `options` are esbuild's. */
export const bundleEngine = (options) =>
  build({
    bundle: true,
    format: 'esm',
    target: 'es2022',
    external: ['node:*'],
    inject: ['src/engine/globals.ts'],
    plugins: [portableDecoders, peers],
    ...options,
  });
