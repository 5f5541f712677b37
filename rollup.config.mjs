import { nodeResolve } from '@rollup/plugin-node-resolve';
import terser from '@rollup/plugin-terser';
import { rollup } from 'rollup';
import esbuild from 'rollup-plugin-esbuild';
import './scripts/write-shaders.mjs';

const compile = () => [nodeResolve(), esbuild({ target: 'es2022' })];
const minify = () => terser({ format: { comments: false } });

/** Bundles the worker, and offers its text as the module `worker-source`. */
function inlineWorker(input) {
  const id = '\0worker-source';
  return {
    name: 'inline-worker',
    resolveId: (source) => (source === 'worker-source' ? id : null),
    async load(requested) {
      if (requested !== id) return null;
      const bundle = await rollup({ input, plugins: compile() });
      const { output } = await bundle.generate({ format: 'iife', plugins: [minify()] });
      await bundle.close();
      return `export default ${JSON.stringify(output[0].code)};`;
    },
  };
}

const banner = `/*! cloth-sim, MIT. Includes lit (BSD-3-Clause), comlink (Apache-2.0), earcut (ISC),
wgpu-matrix (MIT) and robust-predicates (Unlicense). */`;

export default [
  {
    input: 'src/index.ts',
    plugins: [inlineWorker('workers/cloth.worker.ts'), ...compile()],
    output: {
      file: 'dist/cloth-sim.js',
      banner,
      plugins: [terser({ format: { comments: /^!/ } })],
    },
  },
  { input: 'src/engine.ts', plugins: compile(), output: { file: 'build/engine.js' } },
  { input: 'src/element/markup.ts', plugins: compile(), output: { file: 'build/markup.js' } },
];
