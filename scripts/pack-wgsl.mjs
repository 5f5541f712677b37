/**
 * Joins short WGSL declarations into one string, and leaves out the names that follow from their
 * places, which gzip cannot guess. `unpack-shaders.ts` restores them. WGSL uses none of these marks:
 *
 * - A backtick separates two declarations.
 * - `?` is the declaration's own name.
 * - `#` is its next local name.
 * - `$` is `let #=`.
 */
import { globalName, localName } from './shorten-wgsl.mjs';

function pack(declaration, n) {
  if (/[`?#$]/.test(declaration)) throw new Error(`This is not WGSL: ${declaration}`);
  let count = 0;
  const mark = (name) => (name === localName(count) ? (count++, '#') : name);
  return declaration
    .replace(new RegExp(`\\b${globalName(n)}\\b`), '?')
    .replace(/(?<=\b(?:let|var|const) )\w+|\w+(?=:)/g, mark)
    .replaceAll('let #=', () => '$');
}

export const packDeclarations = (declarations) => declarations.map(pack).join('`');
