import { inlineScripts } from './scripts/inline-scripts.mjs';
import { compile, minify } from './scripts/plugins.mjs';

const banner = `/*! cloth-sim, MIT. Includes lit (BSD-3-Clause), comlink (Apache-2.0), earcut (ISC),
wgpu-matrix (MIT) and robust-predicates (Unlicense). */`;

export default {
  input: { 'cloth-sim': 'src/index.ts' },
  plugins: [inlineScripts(), ...compile()],
  output: {
    dir: 'dist',
    chunkFileNames: 'cloth-sim-[name].js',
    banner,
    plugins: [minify({ comments: /^!/ })],
  },
};
