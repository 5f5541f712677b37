/** From addresses to meshes, in their files' own units. */
import { formatOf } from '../src/formats/identify.ts';
import { parseObj } from '../src/formats/obj.ts';
import type { Choice } from '../src/formats/reading.ts';
import type { Mesh } from '../src/mesh/surface.ts';
import { ClothError } from '../src/scene/errors.ts';
import { downloadFile, shorten, type Download } from './download.ts';
import { runTask } from './optional/run.ts';
import type { Listeners } from './optional/task.ts';

export interface Wanted extends Choice {
  url: string;
}

/** How far a file is once it is fetched. The rest is parsing, and the files that it names. */
const FETCHED = 0.7;

async function decode(file: Download, choices: Choice[], listeners: Listeners): Promise<Mesh[]> {
  if (formatOf(file.bytes) === 'gltf') {
    return runTask('gltf', 'read', { ...file, choices }, listeners);
  }
  return choices.map(({ names }) => parseObj(file.bytes, names));
}

/** A mesh for each that is wanted. A file is fetched and decoded once, however many it gives. */
export async function readMeshes(
  wanted: readonly Wanted[],
  { signal, warn }: Omit<Listeners, 'progress'>,
  report: (share: number, stage: 'fetch' | 'parse') => void = () => {},
): Promise<Mesh[]> {
  const urls = [...new Set(wanted.map(({ url }) => url))];
  const shares = urls.map(() => 0);
  const advance = (n: number, share: number, stage: 'fetch' | 'parse') => {
    shares[n] = Math.max(shares[n], share);
    report(shares.reduce((sum, each) => sum + each) / urls.length, stage);
  };
  const files = await Promise.all(
    urls.map((url, n) => {
      advance(n, 0, 'fetch');
      return downloadFile(url, signal, (share) => advance(n, FETCHED * share, 'fetch'));
    }),
  );

  const meshes: Mesh[] = [];
  for (const [n, url] of urls.entries()) {
    const places = [...wanted.keys()].filter((w) => wanted[w].url === url);
    const choices = places.map((w) => ({ names: wanted[w].names, bare: wanted[w].bare }));
    const progress = (share: number) => advance(n, FETCHED + (1 - FETCHED) * share, 'parse');
    progress(0);
    try {
      const decoded = await decode(files[n], choices, { signal, warn, progress });
      places.forEach((w, c) => (meshes[w] = decoded[c]));
    } catch (cause) {
      if (!(cause instanceof ClothError) || urls.length === 1) throw cause;
      throw new ClothError(cause.code, `${shorten(url)}: ${cause.message}`);
    }
  }
  return meshes;
}
