import * as base64 from '@exodus/bytes/base64.js';
import type { Bytes } from './reading.ts';

/** The text may be wrapped in lines. Throws if it is damaged. */
export const fromBase64 = (text: string): Bytes => base64.fromBase64(text.replace(/\s/g, ''));

/** In lines of 76 characters, as MIME has it. */
export const toBase64Lines = (bytes: Bytes): string[] =>
  base64.toBase64(bytes).match(/.{1,76}/g) ?? [];
