/**
 * Links WGSL files into a TypeScript module.
 *
 * Bindings, struct layouts and constants are declared once, in WGSL. This script derives the
 * TypeScript side from them, so the two languages cannot disagree.
 */
import { readFile, readdir } from 'node:fs/promises';
import { link, RecordResolver } from 'wesl';
import { ResourceType, WgslReflect } from 'wgsl_reflect/wgsl_reflect.module.js';
import { allowedFor, LAYERS } from './layers.mjs';
import { shorten } from './shorten-wgsl.mjs';

async function readSources(shaderFolder) {
  const files = (await readdir(shaderFolder, { recursive: true }))
    .filter((file) => file.endsWith('.wgsl'))
    .map((file) => file.replaceAll('\\', '/'))
    .sort();
  const texts = await Promise.all(files.map((f) => readFile(new URL(f, shaderFolder), 'utf8')));
  return Object.fromEntries(files.map((file, i) => [file, texts[i]]));
}

/** Shaders keep the same layers as the TypeScript, where dependency-cruiser holds them. */
function checkLayers(file, text) {
  const [folder] = file.split('/');
  for (const [, imported] of text.matchAll(/^import package::(\w+)/gm)) {
    if (LAYERS.flat().includes(folder) && !allowedFor(folder).includes(imported)) {
      throw new Error(`${file} imports from ${imported}, which is not in a layer under its own.`);
    }
  }
}

const stripComments = (code) =>
  code.replace(/\/\*[\s\S]*?\*\/|\/\/.*/g, '').replace(/\s*\n\s*/g, '\n');

function describeBinding({ name, binding, resourceType, access }) {
  if (resourceType === ResourceType.Uniform) return { name, binding, type: 'uniform' };
  return { name, binding, type: access === 'read_write' ? 'storage' : 'read-only-storage' };
}

function describeStruct({ size, members }) {
  const fields = members.map(({ name, offset, type }) => {
    const scalar = /u32|\du\b/.test(type.getTypeName()) ? 'u32' : 'f32';
    return [name, { offset, scalar }];
  });
  return { size, fields: Object.fromEntries(fields) };
}

function reflect(name, code) {
  try {
    return new WgslReflect(code);
  } catch (cause) {
    // Its parser takes a condition that starts with a parenthesis to end at the matching one.
    const line = code.split('\n')[Number(/Line: (\d+)/.exec(cause.message)?.[1]) - 1];
    throw new Error(`Cannot reflect ${name}: ${cause.message}\n${line ?? ''}`, { cause });
  }
}

/** Links one module against the project's WGSL, and lists what its compute entry points bind. */
async function linkShader(name, resolver) {
  const linked = await link({ rootModuleName: name, resolver, sourceMap: false });
  const code = stripComments(linked.dest);
  const { entry, structs } = reflect(name, code);
  const kernels = entry.compute.map((e) => [e.name, e.resources.map(describeBinding)]);
  return { name, code, kernels, structs };
}

/** Constants that are declared once, however many shaders use them. */
class Pool {
  #names = new Map();

  /** The name of the constant that holds `value`. */
  refer = (value) => {
    const text = JSON.stringify(value);
    if (!this.#names.has(text)) this.#names.set(text, `_${this.#names.size}`);
    return this.#names.get(text);
  };

  toString() {
    return [...this.#names].map(([text, name]) => `const ${name} = ${text} as const;\n`).join('');
  }
}

const DIRECTIVE = /^(enable|requires|diagnostic)\b/;

/** The WGSL of all modules, each declaration once. A module is a list of their numbers. */
class Declarations {
  #numbers = new Map();

  /** An expression for the code of a module. Order is free in WGSL, except that directives lead. */
  refer(declarations) {
    for (const text of declarations) {
      if (!this.#numbers.has(text)) this.#numbers.set(text, this.#numbers.size);
    }
    const rank = (text) => (DIRECTIVE.test(text) ? -1 : this.#numbers.get(text));
    const numbers = declarations
      .toSorted((a, b) => rank(a) - rank(b))
      .map((text) => this.#numbers.get(text));
    // Differences are mostly 1, so they compress well.
    return `/* @__PURE__ */ wgsl([${numbers.map((number, i) => number - (numbers[i - 1] ?? 0))}])`;
  }

  toString() {
    const text = JSON.stringify([...this.#numbers.keys()].join('\n'));
    return `const lines = /* @__PURE__ */ ${text}.split('\\n');
const wgsl = (steps: number[], at = 0) => steps.map((step) => lines[(at += step)]).join('\\n');\n`;
  }
}

const identifier = (name) => name.replace(/[/_](\w)/g, (_, letter) => letter.toUpperCase());

/** The text of a module that exports every file with an entry point, its layouts and constants. */
export async function generateShaders(...folders) {
  const sources = Object.assign({}, ...(await Promise.all(folders.map(readSources))));
  const resolver = new RecordResolver(sources, { keepComments: false });
  const [declarations, pool] = [new Declarations(), new Pool()];
  const exports = new Map();
  const add = (name, expression) => {
    const line = `export const ${name} = ${expression} as const;\n`;
    if ((exports.get(name) ?? line) !== line) throw new Error(`WGSL declares ${name} twice.`);
    exports.set(name, line);
  };
  const shaders = [];
  for (const [file, text] of Object.entries(sources)) {
    checkLayers(file, text);
    for (const [, name, value] of text.matchAll(/^const (\w+) = ([\d.e-]+)u?;/gm)) {
      add(name, Number(value));
    }
    if (!/@(compute|vertex)/.test(text)) continue;
    shaders.push(await linkShader(file.replace('.wgsl', ''), resolver));
  }
  const short = shorten(shaders.map(({ code }) => code));
  for (const [n, { name, code, kernels, structs }] of shaders.entries()) {
    const wgsl = process.env.READABLE_WGSL ? JSON.stringify(code) : declarations.refer(short[n]);
    const bindings = kernels.map(([entry, list]) => `${entry}: [${list.map(pool.refer)}]`);
    add(`${identifier(name)}Shader`, `{ name: '${name}', code: ${wgsl}, kernels: {${bindings}} }`);
    for (const struct of structs) {
      add(`${struct.name}Layout`, JSON.stringify(describeStruct(struct)));
    }
  }
  const body = [...exports.values()].join('');
  return `// Generated by scripts/link-shaders.mjs.\n${declarations}${pool}${body}`;
}
