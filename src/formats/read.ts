/** From addresses to meshes, in their files' own units. */
import type { Mesh } from '../mesh/mesh.ts';
import { ClothError, messageOf } from '../scene/errors.ts';
import { inSlices } from '../scene/slices.ts';
import { downloadFile, shorten, type Download } from './download.ts';
import { formatOf } from './identify.ts';
import { scanObj, takeMesh, type ObjMesh } from './obj.ts';
import { isMaterialName } from './obj/scan.ts';
import type { Listeners } from './optional/context.ts';
import { runTask } from './optional/run.ts';
import { ignored, quote, type Choice } from './reading.ts';

export interface Wanted extends Choice {
  url: string;
}

/** How far a file is once it is fetched. The rest is parsing, and the files that it names. */
const FETCHED = 0.7;

async function readObj({ url, bytes }: Download, choices: Choice[], listeners: Listeners) {
  const { signal, warn, progress } = listeners;
  const file = await inSlices(scanObj(bytes), signal, progress);
  const taken: ObjMesh[] = [];
  for (const choice of choices) taken.push(await inSlices(takeMesh(file, choice), signal));
  const withMaterials = taken.filter((_, c) => !choices[c].bare);
  const names = [...new Set(withMaterials.flatMap(({ materialNames }) => materialNames.slice(1)))];
  if (file.lines.length > 0 && !choices.some(({ lined }) => lined)) warn(ignored('a set of lines'));
  for (const what of file.others) warn(ignored(what));
  const [named] = names.filter(isMaterialName);
  if (file.libraries.size === 0 && named)
    warn(ignored(`the material ${quote(named)} with no mtllib line`));
  if (file.libraries.size > 0 && withMaterials.length > 0) {
    const request = { url, libraries: [...file.libraries], attached: file.attached, names };
    try {
      const materials = await runTask('obj', 'materials', request, listeners);
      for (const { mesh, materialNames } of withMaterials) {
        mesh.palette = materialNames.map((name, n) => (n > 0 ? materials.get(name) : undefined));
      }
    } catch (cause) {
      signal.throwIfAborted();
      warn({ code: 'missing-file', message: `The materials are left out. ${messageOf(cause)}` });
    }
  }
  return taken.map(({ mesh }) => mesh);
}

function decode(file: Download, choices: Choice[], listeners: Listeners): Promise<Mesh[]> {
  const format = formatOf(file.bytes);
  if (format === 'obj') return readObj(file, choices, listeners);
  return runTask(format === 'gltf' ? format : 'sewing', 'read', { ...file, choices }, listeners);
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
    const choices = places.map((w): Choice => {
      const { names, bare, rigged, painted, lined } = wanted[w];
      return { names, bare, rigged, painted, lined };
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
