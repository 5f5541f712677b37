import { ClothError } from '../scene/errors.ts';
import { fromBase64 } from './base64.ts';
import { downloadFile, type Download, type Progress } from './download.ts';
import type { Bytes } from './reading.ts';

const EMBEDDED = /^data:[^,]*;base64,/i;

/** A file that the one at `base` names. Embedded ones are not fetched, which a CSP might forbid. */
export async function readSideFile(
  reference: string,
  base: string,
  signal: AbortSignal,
  progress?: Progress,
): Promise<Download> {
  const prefix = EMBEDDED.exec(reference)?.[0];
  if (prefix) return { url: base, bytes: decodeEmbedded(reference.slice(prefix.length)) };
  if (!URL.canParse(reference, base)) {
    const scheme = /^(blob|data):/.exec(base)?.[0];
    const problem = scheme
      ? `A ${scheme} address has no files beside it. Serve them together, or use one GLB file.`
      : 'That is not an address.';
    throw new ClothError('fetch', problem);
  }
  return downloadFile(new URL(reference, base).href, signal, progress);
}

function decodeEmbedded(text: string): Bytes {
  try {
    return fromBase64(text.includes('%') ? decodeURIComponent(text) : text);
  } catch {
    throw new ClothError('format', 'Its base64 text is damaged.');
  }
}
