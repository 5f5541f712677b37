/** Finds the MTL files and pictures that an OBJ file names. */
import type { Material } from '../../mesh/material.ts';
import { messageOf, type Warn } from '../../scene/errors.ts';
import { fromBase64 } from '../base64.ts';
import { otherFormatOf } from '../identify.ts';
import { once } from '../once.ts';
import { loadPicture, pictureOf } from '../picture.ts';
import { ignored, quote, type Bytes } from '../reading.ts';
import { decodeText } from '../text.ts';
import { materialOf, scanMtl } from './mtl.ts';
import { ATTACHED, isMaterialName } from './scan.ts';

export interface MaterialRequest {
  /** Of the OBJ file. */
  url: string;
  libraries: readonly string[];
  attached: string;
  names: readonly string[];
}

type Found = { url: string; bytes: Bytes };
export type Fetch = (reference: string, base: string) => Promise<Found>;

const withoutComment = (name: string) => name.replace(/\s*#.*/, '');
/** Programs change the case of a name, quote it, or write its spaces as underscores. */
const spelling = (name: string) =>
  withoutComment(name)
    .toLowerCase()
    .replace(/^"(.*)"$/, '$1')
    .replace(/\s+/g, '_');

/** One line may list several files, and a name may hold spaces. */
const pathsIn = (line: string): string[] =>
  line
    .replace(/(?<=\.mtl"?)\s*#.*/i, '')
    .split(/(?<=\.mtl"?)\s+/i)
    .filter(Boolean);

/** The addresses to try. A path is often from its author's disk, with the file beside the mesh. */
function addressesOf(written: string): string[] {
  const path = written.replace(/^"(.*)"$/, '$1');
  if (/^(https?|data|blob):/i.test(path)) return [path];
  const steps = path.split(/[\\/]+/).map((step) => encodeURIComponent(step));
  const isOnDisk = /^([a-z]:|file:|\\|\/\/|\/(Users|home)\/)/i.test(path);
  const unescaped = /%[\da-f]{2}/i.test(path) ? [steps.join('/').replaceAll('%25', '%')] : [];
  return [...new Set([...(isOnDisk ? [] : [steps.join('/'), ...unescaped]), ...steps.slice(-1)])];
}

/** The first address that passes `check`. Failing that, it throws what the first one did. */
async function find(path: string, base: string, fetch: Fetch, check: (bytes: Bytes) => unknown) {
  const failures: unknown[] = [];
  for (const address of addressesOf(path)) {
    try {
      const found = await fetch(address, base);
      check(found.bytes);
      return found;
    } catch (cause) {
      failures.push(cause);
    }
  }
  throw failures[0];
}

/** The lines of each side file that the OBJ file carries in its comments. */
function unpack(attached: string): Map<string, string[]> {
  const files = new Map<string, string[]>();
  for (const [, name, line] of attached.matchAll(new RegExp(`^${ATTACHED}(\\S+) (.*)`, 'gm'))) {
    if (!files.has(name)) files.set(name, []);
    files.get(name)?.push(line);
  }
  return files;
}

function checkMtl(bytes: Bytes): void {
  const otherFormat = otherFormatOf(bytes);
  if (otherFormat) throw new Error(`It is ${otherFormat}.`);
}

/** The material of each name, if a library has it. What is missing is a warning. */
export async function readMaterials(
  { url, libraries, attached, names }: MaterialRequest,
  fetch: Fetch,
  warn: Warn,
): Promise<Map<string, Material>> {
  const carried = unpack(attached);
  const warnOnce = once((what: string) => warn(ignored(what)));
  const readLibrary = async (path: string) => {
    const lines = carried.get(path);
    try {
      const file = lines ? undefined : await find(path, url, fetch, checkMtl);
      const materials = scanMtl(file ? decodeText(file.bytes) : (lines?.join('\n') ?? ''));
      const picture = once((name: string) => {
        const base64 = carried.get(name)?.join('');
        const read = async () =>
          base64
            ? fromBase64(base64)
            : (await find(name, file?.url ?? url, fetch, (bytes) => pictureOf(name, bytes))).bytes;
        return loadPicture(name.startsWith('data:') ? 'embedded' : name, read, warn);
      });
      return [...materials].map(([name, statements]) => ({ name, statements, picture }));
    } catch (cause) {
      const message = `The MTL file ${quote(path)} is left out. ${messageOf(cause)}`;
      warn({ code: 'missing-file', message });
      return undefined;
    }
  };
  const paths = [...new Set(libraries.flatMap(pathsIn))];
  const read = await Promise.all(paths.map(readLibrary));
  // The first library to have a name gives it its meaning.
  const all = read.toReversed().flatMap((materials) => materials ?? []);
  const lookups = [(name: string) => name, withoutComment, spelling].map((keyOf) => {
    const byKey = new Map(all.map((each) => [keyOf(each.name), each]));
    return (name: string) => byKey.get(keyOf(name)) ?? [];
  });
  const found = names.map(async (name) => {
    const { statements, picture } = lookups.flatMap((lookUp) => lookUp(name)).at(0) ?? {};
    return statements && picture
      ? [[name, await materialOf(name, statements, picture, warnOnce)] as const]
      : [];
  });
  const materials = new Map((await Promise.all(found)).flat());
  const missing = names.filter((name) => !materials.has(name) && isMaterialName(name));
  // A library that could not be read has had its warning.
  if (missing.length > 0 && !read.includes(undefined)) {
    const others = missing.length > 1 ? ` and ${missing.length - 1} more` : '';
    const message = `The materials that no MTL file defines are left out: ${quote(missing[0])}${others}.`;
    warn({ code: 'missing-file', message });
    warn(ignored(`the material ${quote(missing[0])}${others} with no definition`));
  }
  return materials;
}
