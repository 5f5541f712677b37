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
import { packDeclarations } from './pack-wgsl.mjs';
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

/** Safari packs the elements of such an array, and may then fail to copy one. */
function checkPortable(file, text) {
  if (/array<vec3.>;/.test(text)) throw new Error(`${file} has a buffer of vec3. Use vec4.`);
}

const stripComments = (code) =>
  code.replace(/\/\*[\s\S]*?\*\/|\/\/.*/g, '').replace(/\s*\n\s*/g, '\n');

function describeBinding({ name, binding, resourceType, access }) {
  if (resourceType === ResourceType.Uniform) return { name, binding, type: 'uniform' };
  return { name, binding, type: access === 'read_write' ? 'storage' : 'read-only-storage' };
}

function describeStruct({ size, members }) {
  const fields = members.map(({ name, offset, type }) => {
    return [name, /u32|\du\b/.test(type.getTypeName()) ? [offset, 'u32'] : [offset]];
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
  return { name, code, kernels: Object.fromEntries(kernels), structs };
}

/** The element's bundle has no use for the shaders of `three`, so they are packed apart, where a bundler can drop them. */
const packOf = ({ name }) => (name.startsWith('three/') ? 'threeDeclarations' : 'declarations');

/** An expression for each shader, and the code that must come before them. */
async function express(shaders, isReadable) {
  if (isReadable) {
    const literal = ({ name, code, kernels }) =>
      `${JSON.stringify({ name, code, kernels })} as const`;
    return { head: '', expressions: shaders.map(literal) };
  }
  let head = await readFile(new URL('unpack-shaders.ts', import.meta.url), 'utf8');
  const expressions = new Map();
  for (const pack of new Set(shaders.map(packOf))) {
    const members = shaders.filter((shader) => packOf(shader) === pack);
    const { declarations, roots } = shorten(members.map(({ code }) => code));
    const packed = JSON.stringify(packDeclarations(declarations));
    head += `const ${pack} = /* @__PURE__ */ unpackDeclarations(${packed});\n`;
    members.forEach((shader, n) =>
      expressions.set(
        shader,
        `/* @__PURE__ */ unpackShader<${JSON.stringify(shader.kernels)}>(${pack}, '${shader.name}', '${roots[n].join(' ')}')`,
      ),
    );
  }
  return { head, expressions: shaders.map((shader) => expressions.get(shader)) };
}

const identifier = (name) => name.replace(/[/_](\w)/g, (_, letter) => letter.toUpperCase());

/** The text of a module that exports every file with an entry point, its layouts and constants. */
export async function generateShaders(...folders) {
  const sources = Object.assign({}, ...(await Promise.all(folders.map(readSources))));
  const resolver = new RecordResolver(sources, { keepComments: false });
  const exports = new Map();
  const add = (name, expression) => {
    const line = `export const ${name} = ${expression};\n`;
    if ((exports.get(name) ?? line) !== line) throw new Error(`WGSL declares ${name} twice.`);
    exports.set(name, line);
  };
  const shaders = [];
  for (const [file, text] of Object.entries(sources)) {
    checkLayers(file, text);
    checkPortable(file, text);
    for (const [, name, value] of text.matchAll(/^const (\w+) = (0x[\da-f]+|[\d.e-]+)u?;/gm)) {
      add(name, `${Number(value)} as const`);
    }
    if (!/@(compute|vertex)/.test(text)) continue;
    shaders.push(await linkShader(file.replace('.wgsl', ''), resolver));
  }
  const { head, expressions } = await express(shaders, process.env.READABLE_WGSL);
  for (const [n, { name, structs }] of shaders.entries()) {
    add(`${identifier(name)}Shader`, expressions[n]);
    for (const struct of structs) {
      add(`${struct.name}Layout`, `${JSON.stringify(describeStruct(struct))} as const`);
    }
  }
  return `// Generated by scripts/link-shaders.mjs.\n${head}${[...exports.values()].join('')}`;
}
