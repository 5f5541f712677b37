/** A module hook that lets Node import the TypeScript source. */
import { readFile } from 'node:fs/promises';
import { transform } from 'esbuild';

const tsconfigRaw = await readFile(new URL('../../tsconfig.json', import.meta.url), 'utf8');
const options = { loader: 'ts', target: 'es2022', sourcemap: 'inline', tsconfigRaw };

export async function load(url, context, next) {
  if (!url.endsWith('.ts')) return next(url, context);
  const text = await readFile(new URL(url), 'utf8');
  const { code } = await transform(text, { ...options, sourcefile: url });
  return { format: 'module', source: code, shortCircuit: true };
}
