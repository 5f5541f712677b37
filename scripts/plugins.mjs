/** The Rollup plugins that every bundle in `dist` goes through. */
import { readFileSync } from 'node:fs';
import { nodeResolve } from '@rollup/plugin-node-resolve';
import terser from '@rollup/plugin-terser';
import esbuild from 'rollup-plugin-esbuild';
import { filesIn, fingerprint, recall, store } from './fingerprint.mjs';

/** The text of the source files that use wgpu-matrix, less their plain imports of it. */
const matrixUsers = (isLeftOut) =>
  filesIn('src', 'workers')
    .filter((file) => !isLeftOut(file))
    .map((file) => readFileSync(file, 'utf8'))
    .filter((text) => text.includes('wgpu-matrix'))
    .join('\n')
    .replace(/import \{( (type )?\w+,?)+ \} from 'wgpu-matrix'/g, '');

/**
 * wgpu-matrix builds `mat4`, `vec3` and the rest in functions, which hides from a bundler that most
 * of their members are unused. This drops those. One that is used other than by a dot stays whole.
 */
function pruneMatrices(leftOut) {
  const isLeftOut = (file) => leftOut && file.replaceAll('\\', '/').includes(leftOut);
  return {
    name: 'prune-matrices',
    transform(code, id) {
      if (isLeftOut(id) && code.includes('wgpu-matrix')) this.error(`${id} was to be left out.`);
      if (!id.includes('wgpu-matrix.module')) return null;
      const ours = matrixUsers(isLeftOut);
      const calls = ours + code.match(/\bvec\d\.\w+\(/g);
      const { body } = this.parse(code);
      const unused = [...code.matchAll(/(\w+): getAPI(\$\d)?\(/g)]
        .filter(([, space]) => !new RegExp(`\\b${space}[dn]?\\b(?!\\s*\\.\\w)`).test(ours))
        .flatMap(([, space, suffix = '']) => {
          const factory = body.find((node) => node.id?.name === `getAPIImpl${suffix}`);
          const isUsed = (name) => new RegExp(`\\b${space}[dn]?\\s*\\.${name}\\b`).test(calls);
          return factory.body.body
            .at(-1)
            .argument.properties.filter(({ key }) => !isUsed(key.name));
        })
        .sort((a, b) => a.start - b.start);
      return unused.reduceRight(
        (text, { start, end }) => text.slice(0, start) + text.slice(end).replace(/^,/, ''),
        code,
      );
    },
  };
}

/** A field that is declared without a value then leaves no code. */
const tsconfigRaw = { compilerOptions: { useDefineForClassFields: false } };

/** `leftOut` is a folder of the source that the bundle has nothing of. */
export const compile = (leftOut) => [
  nodeResolve(),
  esbuild({ target: 'es2022', tsconfigRaw }),
  pruneMatrices(leftOut),
];

/** `code` with `let` for each `const`, which Terser can then join with its neighbours. */
function withoutConst(code, tree) {
  const starts = [];
  const visit = (node) => {
    if (node?.type === 'VariableDeclaration' && node.kind === 'const') starts.push(node.start);
    if (node && typeof node === 'object') Object.values(node).forEach(visit);
  };
  visit(tree);
  const letters = code.split('');
  for (const start of starts) letters.splice(start, 5, ...'let  ');
  return letters.join('');
}

/** Terser, which takes most of a build's time, on the chunks that have changed. */
export function minify({ comments = false } = {}) {
  const plugin = terser({ ecma: 2020, compress: { passes: 2 }, format: { comments } });
  return {
    name: 'minify',
    async renderChunk(code, chunk, options) {
      const name = `${options.format}-${chunk.name}`;
      const key = fingerprint(['scripts/plugins.mjs', 'package-lock.json'], code + comments);
      const small =
        recall(name, key) ??
        (await plugin.renderChunk(withoutConst(code, this.parse(code)), chunk, options));
      store(name, key, small);
      return small;
    },
  };
}
