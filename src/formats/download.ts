import { ClothError, messageOf } from '../scene/errors.ts';
import { MAX_BYTES } from './limits.ts';
import type { Bytes } from './reading.ts';

export type Progress = (fraction: number) => void;

export interface Download {
  /** Where it was found, after redirects. The files that it names are relative to that. */
  url: string;
  bytes: Bytes;
}

const PROBE_MS = 3000;

/** A `data:` address is the whole file, which no message should repeat. */
export const shorten = (url: string) => (url.length > 200 ? `${url.slice(0, 200)}…` : url);

async function read(url: string, signal: AbortSignal, progress: Progress): Promise<Download> {
  const tooLarge = () =>
    new ClothError('too-large', `${shorten(url)} is larger than ${MAX_BYTES / 2 ** 20} MiB.`);
  const response = await fetch(url, { signal });
  if (!response.ok) {
    const status = `${response.status} ${response.statusText}`.trim();
    throw new ClothError('fetch', `Could not fetch ${shorten(url)}: the server said ${status}.`);
  }
  const expected = Number(response.headers.get('content-length'));
  if (expected > MAX_BYTES) {
    void response.body?.cancel();
    throw tooLarge();
  }

  let received = 0;
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      received += chunk.length;
      if (received > MAX_BYTES) return controller.terminate();
      // A compressed response is longer than it said.
      progress(expected > 0 ? Math.min(received / expected, 1) : 0);
      controller.enqueue(chunk);
    },
  });
  const bytes = await new Response(response.body?.pipeThrough(counter)).arrayBuffer();
  if (received > MAX_BYTES) throw tooLarge();
  return { url: response.url || url, bytes: new Uint8Array(bytes) };
}

/** A browser does not say why a request failed. It was CORS if only one that reads nothing gets through. */
async function isRefused(url: string, signal: AbortSignal): Promise<boolean> {
  const passes = (mode: RequestMode) =>
    fetch(url, {
      method: 'HEAD',
      mode,
      signal: AbortSignal.any([signal, AbortSignal.timeout(PROBE_MS)]),
    }).then(
      () => true,
      () => false,
    );
  return /^https?:/.test(url) && (await passes('no-cors')) && !(await passes('cors'));
}

/** The whole of a file. Every failure is a `fetch` or `too-large` error that names it. */
export async function downloadFile(
  url: string,
  signal: AbortSignal,
  progress: Progress = () => {},
): Promise<Download> {
  try {
    return await read(url, signal, progress);
  } catch (cause) {
    if (cause instanceof ClothError) throw cause;
    const problem = (await isRefused(url, signal))
      ? 'the server does not allow this page to read it (CORS). It must send the header ' +
        'Access-Control-Allow-Origin.'
      : 'the address is wrong, the network failed, or a policy (CORS, CSP) forbids it. The ' +
        `browser said "${messageOf(cause)}".`;
    throw new ClothError('fetch', `Could not fetch ${shorten(url)}: ${problem}`);
  }
}

export const download = async (url: string, signal: AbortSignal): Promise<Bytes> =>
  (await downloadFile(url, signal)).bytes;
