import { parseObj } from '../src/formats/obj.ts';
import { prepareCloth, type Cloth } from '../src/mesh/cloth.ts';
import { makeSheet } from '../src/mesh/sheet.ts';
import type { Surface } from '../src/mesh/surface.ts';
import { inMetres } from '../src/mesh/units.ts';
import { ClothError, messageOf } from '../src/scene/errors.ts';
import type { Report } from '../src/scene/protocol.ts';
import type { Piece } from '../src/scene/scene.ts';

/** The longest string that a browser holds is about twice this. */
const MOST_BYTES = 256 * 2 ** 20;
/** The share of the progress that the download stands for. */
const FETCHED = 0.4;

/** A `data:` address is the whole file, which no message should repeat. */
const shorten = (url: string) => (url.length > 200 ? `${url.slice(0, 200)}…` : url);

async function download(url: string, signal: AbortSignal, report: Report): Promise<Uint8Array> {
  const tooLarge = () =>
    new ClothError('too-large', `${shorten(url)} is larger than ${MOST_BYTES / 2 ** 20} MiB.`);
  const response = await fetch(url, { signal });
  if (!response.ok) {
    const status = `${response.status} ${response.statusText}`.trim();
    throw new ClothError('fetch', `Could not fetch ${shorten(url)}: the server said ${status}.`);
  }
  const expected = Number(response.headers.get('content-length'));
  if (expected > MOST_BYTES) throw tooLarge();

  let received = 0;
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      received += chunk.length;
      if (received > MOST_BYTES) return controller.terminate();
      // A compressed response is longer than it said.
      const fraction = expected > 0 ? FETCHED * Math.min(received / expected, 1) : 0;
      report('progress', { fraction, stage: 'fetch' });
      controller.enqueue(chunk);
    },
  });
  const bytes = await new Response(response.body?.pipeThrough(counter)).arrayBuffer();
  if (received > MOST_BYTES) throw tooLarge();
  return new Uint8Array(bytes);
}

async function readSource(
  { source, transform }: Piece,
  signal: AbortSignal,
  report: Report,
): Promise<Surface> {
  if (source.kind === 'sheet') return makeSheet(source.size, source.edgeLength);
  report('progress', { fraction: 0, stage: 'fetch' });
  const bytes = await download(source.url, signal, report).catch((cause: unknown) => {
    if (cause instanceof ClothError) throw cause;
    // A browser does not tell a script which of these it was.
    throw new ClothError(
      'fetch',
      `Could not fetch ${shorten(source.url)}: the address is wrong, the network failed, or the ` +
        `server does not allow this page (CORS). The browser said "${messageOf(cause)}".`,
    );
  });
  report('progress', { fraction: FETCHED, stage: 'parse' });
  return inMetres(parseObj(bytes), source.units, transform.scale, (w) => report('warning', w));
}

/** Everything of a load that needs no GPU. */
export async function loadCloth(piece: Piece, signal: AbortSignal, report: Report): Promise<Cloth> {
  const surface = await readSource(piece, signal, report);
  report('progress', { fraction: 0.55, stage: 'prepare' });
  return prepareCloth(surface, piece.transform);
}
