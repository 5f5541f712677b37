/** What differs between a browser and Node: addresses, and the files on disk. */
import { MAX_BYTES } from '../formats/limits.ts';
import { ClothError, messageOf } from '../scene/errors.ts';

interface NodeModules {
  'node:url': { pathToFileURL(path: string): URL; fileURLToPath(url: string): string };
  'node:fs/promises': {
    stat(path: string): Promise<{ size: number; isFile(): boolean }>;
    readFile(path: string, options: { signal?: AbortSignal | null }): Promise<BodyInit>;
  };
}

/** Node's modules are not imported, so that a page's bundler need not know them. */
const { process, location } = globalThis as {
  process?: { getBuiltinModule?<Name extends keyof NodeModules>(name: Name): NodeModules[Name] };
  location?: unknown;
};
const urls = process?.getBuiltinModule?.('node:url');
const files = process?.getBuiltinModule?.('node:fs/promises');

/** One letter before a colon is a Windows drive. */
const SCHEME = /^[a-z][a-z\d+.-]+:/i;

/** A relative address is relative to the page or the worker. In Node it is a path, from the working directory. */
export function toUrl(address: string): string {
  if (urls && !location && !SCHEME.test(address)) return urls.pathToFileURL(address).href;
  try {
    return new Request(address).url;
  } catch {
    return address; // The download says what is wrong with it.
  }
}

/** The global `fetch`, which in Node also reads `file:` addresses. */
export async function fetchOrRead(url: string, init?: RequestInit): Promise<Response> {
  if (!urls || !files || !url.startsWith('file:')) return globalThis.fetch(url, init);
  try {
    const path = urls.fileURLToPath(url);
    const stats = await files.stat(path);
    if (!stats.isFile()) throw new Error('It is not a file.');
    // The download refuses one that is too large by its length alone.
    const body =
      stats.size > MAX_BYTES ? null : await files.readFile(path, { signal: init?.signal });
    return new Response(body, { headers: { 'content-length': String(stats.size) } });
  } catch (cause) {
    throw new ClothError('fetch', `Could not read ${url}: ${messageOf(cause)}`);
  }
}
