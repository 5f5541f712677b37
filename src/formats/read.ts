/** From addresses to meshes, in their files' own units. */
import type { Mesh } from '../mesh/mesh.ts';
import { ClothError } from '../scene/errors.ts';
import { downloadFile, shorten, type Download } from './download.ts';
import { formatOf } from './identify.ts';
import type { Listeners } from './optional/context.ts';
import { runTask } from './optional/run.ts';
import type { Choice } from './reading.ts';

export interface Wanted extends Choice {
  url: string;
}

/** How far a file is once it is fetched. The rest is parsing, and the files that it names. */
const FETCHED = 0.7;

const SCRIPTS = { gltf: 'gltf', obj: 'obj', pattern: 'sewing' } as const;

const decode = (file: Download, choices: Choice[], listeners: Listeners): Promise<Mesh[]> =>
  runTask(SCRIPTS[formatOf(file.bytes)], 'read', { ...file, choices }, listeners);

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
    const choices = places.map((w): Choice => {
      const { names, bare, rigged, painted, lined, grouped } = wanted[w];
      return { names, bare, rigged, painted, lined, grouped };
    });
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
