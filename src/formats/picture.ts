import type { Picture } from '../mesh/material.ts';
import { messageOf, type Warn } from '../scene/errors.ts';
import { ignored, quote, type Bytes } from './reading.ts';

/** The images that can be drawn, by how they start. Names and servers often lie. */
const TYPES: readonly [RegExp, string][] = [
  [/^\x89PNG/, 'image/png'],
  [/^\xff\xd8\xff/, 'image/jpeg'],
  [/^RIFF[^]{4}WEBP/, 'image/webp'],
  [/^[^]{4}ftypavi[fs]/, 'image/avif'],
  [/^GIF8/, 'image/gif'],
  [/^BM/, 'image/bmp'],
  [/^\xabKTX 20/, 'image/ktx2'],
  [/^(\xef\xbb\xbf)?\s*<(\?xml|!--|!doctype svg|svg)/i, 'image/svg+xml'],
];

/** The file is there, but is no picture that can be used. */
class WrongFormat extends Error {}

export const headOf = (bytes: Bytes): string => String.fromCharCode(...bytes.subarray(0, 256));

export const mimeTypeOf = (bytes: Bytes): string | undefined =>
  TYPES.find(([pattern]) => pattern.test(headOf(bytes)))?.[1];

export function pictureOf(name: string, bytes: Bytes): Picture {
  const mimeType = mimeTypeOf(bytes);
  if (mimeType) return { name, mimeType, bytes };
  throw new WrongFormat('It is not PNG, JPEG, WebP, AVIF, GIF, BMP, SVG or KTX2.');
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
