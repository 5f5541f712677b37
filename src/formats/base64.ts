import type { Bytes } from './reading.ts';

export function fromBase64(text: string): Bytes {
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let n = 0; n < bytes.length; n++) bytes[n] = binary.charCodeAt(n);
  return bytes;
}

/** In lines of 76 characters, as MIME has it. */
export const toBase64Lines = (bytes: Bytes): string[] =>
  Array.from({ length: Math.ceil(bytes.length / 57) }, (_, n) =>
    btoa(String.fromCharCode(...bytes.subarray(57 * n, 57 * (n + 1)))),
  );
