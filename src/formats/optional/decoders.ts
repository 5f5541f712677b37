import { ClothError, messageOf } from '../../scene/errors.ts';
import type { Decoders } from './context.ts';

/** Starts a decoder's WebAssembly, and names the likely cause if it cannot. */
export async function startDecoder<Decoder>(
  name: keyof Decoders,
  start: () => Promise<Decoder>,
): Promise<Decoder> {
  try {
    return await start();
  } catch (cause) {
    throw new ClothError(
      'worker',
      `The file needs the ${name} decoder, whose WebAssembly did not start. A Content Security ` +
        `Policy must allow "script-src '${name === 'basis' ? '' : 'wasm-'}unsafe-eval'". The browser said "${messageOf(cause)}".`,
    );
  }
}
