import type { Download } from '../download.ts';
import { readGltf } from '../gltf/read.ts';
import { writeGlb } from '../gltf/write.ts';
import type { Choice } from '../reading.ts';
import { readSideFile } from '../side-files.ts';
import type { Context } from './context.ts';
import { exportMeshesOf, type Drape } from './export-meshes.ts';

export function read(
  { url, bytes, choices }: Download & { choices: readonly Choice[] },
  { signal, warn, progress, decoders }: Context,
) {
  const read = async (uri: string) => (await readSideFile(uri, url, signal, progress)).bytes;
  return readGltf(bytes, choices, { read, warn }, decoders);
}

export const write = async (drape: Drape, { signal }: Context) =>
  new Blob([await writeGlb(await exportMeshesOf(drape, signal))], { type: 'model/gltf-binary' });
