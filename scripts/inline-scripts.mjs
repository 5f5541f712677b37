import { nodeResolve } from '@rollup/plugin-node-resolve';
import terser from '@rollup/plugin-terser';
import { rollup } from 'rollup';
import esbuild from 'rollup-plugin-esbuild';

export const compile = () => [nodeResolve(), esbuild({ target: 'es2022' })];
const minify = () => terser({ format: { comments: false } });

/** Bundles the worker, and offers its text as the module `worker-source`. */
export function inlineScripts() {
  const input = 'workers/cloth.worker.ts';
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
