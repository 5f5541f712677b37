import { readGltf } from '../../src/formats/gltf/read.ts';
import type { Choice } from '../../src/formats/reading.ts';
import type { Download } from '../download.ts';
import { readSideFile } from '../side-files.ts';
import type { Context } from './task.ts';

export function read(
  { url, bytes, choices }: Download & { choices: readonly Choice[] },
  { signal, warn, progress, decoders }: Context,
) {
  const read = async (uri: string) => (await readSideFile(uri, url, signal, progress)).bytes;
  return readGltf(bytes, choices, { read, warn }, decoders);
}
