import type { Download } from '../download.ts';
import { readGltf } from '../gltf/read.ts';
import { writeGlb } from '../gltf/write.ts';
import type { Choice } from '../reading.ts';
import type { Context } from './context.ts';
import { exportMeshesOf, type Drape } from './export-meshes.ts';
import { readBeside } from './read-beside.ts';

export function read(
  { url, bytes, choices }: Download & { choices: readonly Choice[] },
  { signal, warn, progress, decoders }: Context,
) {
  const read = async (uri: string) => (await readBeside(uri, url, signal, progress)).bytes;
  return readGltf(bytes, choices, { read, warn }, decoders);
}

export const write = async (drape: Drape, context: Context) =>
  new Blob([await writeGlb(await exportMeshesOf(drape, context))], { type: 'model/gltf-binary' });
