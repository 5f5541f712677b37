import type { Download } from '../download.ts';
import type { DrapedPiece } from '../export-look.ts';
import { exportMeshesOf } from '../export-mesh.ts';
import { readGltf } from '../gltf/read.ts';
import { writeGlb } from '../gltf/write.ts';
import type { Choice } from '../reading.ts';
import type { Context } from './context.ts';
import { readBeside } from './read-beside.ts';

export function read(
  { url, bytes, choices }: Download & { choices: readonly Choice[] },
  { signal, warn, progress, decoders }: Context,
) {
  const read = async (uri: string) => (await readBeside(uri, url, signal, progress)).bytes;
  return readGltf(bytes, choices, { read, warn }, decoders);
}

export const write = async (drape: readonly DrapedPiece[], { warn }: Context) =>
  new Blob([await writeGlb(await exportMeshesOf(drape, warn))], { type: 'model/gltf-binary' });
