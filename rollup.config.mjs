import { inlineScripts } from './scripts/inline-scripts.mjs';
import { BANNER } from './scripts/notices.mjs';
import { compile, minify } from './scripts/plugins.mjs';

/** A server has neither, and Lit needs them to declare a class. */
const STAND_INS = 'const { HTMLElement = class {}, CSSStyleSheet = class {} } = globalThis;';

export default {
  input: { 'cloth-sim': 'src/index.ts' },
  plugins: [inlineScripts(), ...compile()],
  // The elements use no templates, and merely importing lit-html needs a document and a policy.
  treeshake: { moduleSideEffects: (id) => !/[/\\]lit-(html|element)[/\\]/.test(id) },
  output: {
    dir: 'dist',
    chunkFileNames: 'cloth-sim-[name].js',
    banner: BANNER,
    intro: ({ isEntry }) => (isEntry ? STAND_INS : ''),
    plugins: [minify({ comments: /^!/ })],
  },
};
