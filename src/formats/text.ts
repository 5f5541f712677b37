/**
 * Bytes to text. The encoding is told by rule and not by a detector such as chardet or jschardet: a
 * mesh has too few words for statistics, and they misread UTF-16 with no mark, or accented names.
 */

/** Known by a byte order mark, or by the zeros around a first character that is ASCII. */
function wideEncodingOf([a, b, c, d]: Uint8Array): string | undefined {
  if ((a === 0xff && b === 0xfe) || (a && b === 0)) return c || d ? 'utf-16le' : 'utf-32le';
  if ((a === 0xfe && b === 0xff) || (a === 0 && b)) return 'utf-16be';
  return a === 0 && b === 0 && d ? 'utf-32be' : undefined;
}

/** No browser decodes UTF-32, so it is rewritten as UTF-16. */
function fromUtf32(bytes: Uint8Array, littleEndian: boolean): Uint16Array {
  const view = new DataView(bytes.buffer, bytes.byteOffset);
  const units = new Uint16Array(bytes.length >> 1);
  let count = 0;
  for (let at = 0; at + 4 <= bytes.length; at += 4) {
    const point = view.getUint32(at, littleEndian);
    if (point > 0xffff) units[count++] = 0xd7c0 + (point >> 10);
    units[count++] = point > 0xffff ? 0xdc00 + (point & 1023) : point;
  }
  return units.subarray(0, count);
}

/** Text that is not Unicode is taken for Windows-1252, which includes Latin-1. */
export function decodeText(bytes: Uint8Array): string {
  const wide = wideEncodingOf(bytes);
  if (wide?.includes('32')) {
    return new TextDecoder('utf-16le').decode(fromUtf32(bytes, wide.endsWith('le')));
  }
  try {
    return new TextDecoder(wide, { fatal: !wide }).decode(bytes);
  } catch {
    // Without `stream`, Node 20 decodes this as Latin-1, which lacks œ, € and curly quotes.
    return new TextDecoder('windows-1252').decode(bytes, { stream: true }).replace(/^ï»¿/, '');
  }
}
