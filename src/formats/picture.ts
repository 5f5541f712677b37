import type { Picture } from '../mesh/material.ts';
import { messageOf, type Warn } from '../scene/errors.ts';
import { ignored, quote, type Bytes } from './reading.ts';

/** The images that browsers decode in a worker, by how they start. Names and servers often lie. */
const TYPES: readonly [RegExp, string][] = [
  [/^\x89PNG/, 'image/png'],
  [/^\xff\xd8\xff/, 'image/jpeg'],
  [/^RIFF[^]{4}WEBP/, 'image/webp'],
  [/^[^]{4}ftypavi[fs]/, 'image/avif'],
  [/^GIF8/, 'image/gif'],
  [/^BM/, 'image/bmp'],
];

/** The file is there, but is no picture that can be used. */
class WrongFormat extends Error {}

export function pictureOf(name: string, bytes: Bytes): Picture {
  const head = String.fromCharCode(...bytes.subarray(0, 12));
  const mimeType = TYPES.find(([pattern]) => pattern.test(head))?.[1];
  if (mimeType) return { name, mimeType, bytes };
  const what = head.includes('KTX') ? 'a KTX image, and not' : 'not';
  throw new WrongFormat(`It is ${what} PNG, JPEG, WebP, AVIF, GIF or BMP.`);
}

/** A picture that cannot be had is a warning, and the cloth does without it. */
export async function loadPicture(
  name: string,
  read: () => Promise<Bytes>,
  warn: Warn,
): Promise<Picture | undefined> {
  try {
    return pictureOf(name, await read());
  } catch (cause) {
    const message = `The texture ${quote(name)} is left out. ${messageOf(cause)}`;
    warn({ code: 'missing-file', message });
    if (cause instanceof WrongFormat) warn(ignored(`the picture ${quote(name)} in another format`));
    return undefined;
  }
}
