// This file heads the generated module. It undoes `scripts/pack-wgsl.mjs`, which explains the format.

type Declarations = ReadonlyMap<string, string>;

/** A variable's declaration ends in a comment, which is its name in the source. */
const GLOBAL_NAME = /(?<!\/\/)\b[A-Z]\w+/g;
const BINDING = /@binding\((\d+)\).*?var<(\w+)(,read_write)?.*\/\/(\w+)/g;

/** Each declaration's WGSL, by its name. */
export const unpackDeclarations = (packed: string): Declarations =>
  new Map(
    packed.split('`').map((text, n) => {
      const name = String.fromCharCode(65 + (n % 26)) + Math.floor(n / 26).toString(36);
      let count = 0;
      const nextLocal = () =>
        String.fromCharCode(97 + (count % 26)) + (Math.floor(count++ / 26) || '');
      return [name, text.replace('?', name).replaceAll('$', 'let #=').replace(/#/g, nextLocal)];
    }),
  );

/** The declarations that `roots` name, and all that those need. */
function gather(declarations: Declarations, roots: string[]): string {
  const names = new Set(roots);
  let code = '';
  for (const name of names) {
    const text = declarations.get(name)!;
    code += `${text}\n`;
    text.match(GLOBAL_NAME)?.forEach((needed) => names.add(needed));
  }
  return code;
}

const bindingsIn = (code: string) =>
  [...code.matchAll(BINDING)].map(([, binding, space, isWritten, name]) => ({
    name,
    binding: Number(binding),
    type: space === 'uniform' || isWritten ? space : 'read-only-storage',
  }));

/** A module, with the bindings of each compute entry point. `roots` are separated by spaces. */
export function unpackShader<Kernels>(declarations: Declarations, name: string, roots: string) {
  const kernels: Record<string, unknown> = {};
  for (const root of roots.split(' ')) {
    const code = gather(declarations, [root]);
    const entry = /@compute.*?fn (\w+)/.exec(code)?.[1];
    if (entry) kernels[entry] = bindingsIn(code);
  }
  return { name, code: gather(declarations, roots.split(' ')), kernels: kernels as Kernels };
}
