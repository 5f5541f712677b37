/** The Rollup plugins that every bundle in `dist` goes through. */
import { readFileSync } from 'node:fs';
import { nodeResolve } from '@rollup/plugin-node-resolve';
import terser from '@rollup/plugin-terser';
import esbuild from 'rollup-plugin-esbuild';
import { filesIn, fingerprint, recall, store } from './fingerprint.mjs';

/**
 * wgpu-matrix builds `mat4`, `vec3` and the rest in functions, which hides from a bundler that most
 * of their members are unused. This drops each member that no file which imports it has a word for.
 */
function pruneMatrices() {
  return {
    name: 'prune-matrices',
    transform(code, id) {
      if (!id.includes('wgpu-matrix.module')) return null;
      const users = filesIn('src', 'workers')
        .map((file) => readFileSync(file, 'utf8'))
        .filter((text) => text.includes('wgpu-matrix'));
      const ownUses = code.match(/(?<=\bvec\d\.)\w+(?=\()/g);
      const used = new Set([...users.join().match(/\w+/g), ...ownUses]);
      const unused = this.parse(code)
        .body.filter((node) => node.id?.name.startsWith('getAPIImpl'))
        .flatMap((node) => node.body.body.at(-1).argument.properties)
        .filter(({ key }) => !used.has(key.name));
      return unused.reduceRight(
        (text, { start, end }) => text.slice(0, start) + text.slice(end).replace(/^,/, ''),
        code,
      );
    },
  };
}

export const compile = () => [nodeResolve(), esbuild({ target: 'es2022' }), pruneMatrices()];

/** Terser, which takes most of a build's time, on the chunks that have changed. */
export function minify({ comments = false } = {}) {
  const plugin = terser({ ecma: 2020, compress: { passes: 2 }, format: { comments } });
  return {
    name: 'minify',
    async renderChunk(code, chunk, options) {
      const name = `${options.format}-${chunk.name}`;
      const key = fingerprint(['scripts/plugins.mjs', 'package-lock.json'], code + comments);
      const small = recall(name, key) ?? (await plugin.renderChunk(code, chunk, options));
      store(name, key, small);
      return small;
    },
  };
}
