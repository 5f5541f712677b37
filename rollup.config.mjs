import terser from '@rollup/plugin-terser';
import { compile, inlineScripts } from './scripts/inline-scripts.mjs';
import './scripts/write-shaders.mjs';

const banner = `/*! cloth-sim, MIT. Includes lit (BSD-3-Clause), comlink (Apache-2.0), earcut (ISC),
wgpu-matrix (MIT) and robust-predicates (Unlicense). */`;

export default [
  {
    input: { 'cloth-sim': 'src/index.ts' },
    plugins: [inlineScripts(), ...compile()],
    output: {
      dir: 'dist',
      chunkFileNames: 'cloth-sim-[name].js',
      banner,
      plugins: [terser({ format: { comments: /^!/ } })],
    },
  },
  { input: 'src/engine.ts', plugins: compile(), output: { file: 'build/engine.js' } },
  { input: 'src/element/markup.ts', plugins: compile(), output: { file: 'build/markup.js' } },
];
