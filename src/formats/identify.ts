import { ClothError } from '../scene/errors.ts';
import { decodeText } from './text.ts';

const EXPORT = 'Export it as GLB or OBJ';

/** Files that people hand over by mistake, known by how they start. */
const OTHER_FORMATS: readonly [RegExp, string][] = [
  [/^\s*<[^]*<COLLADA/, `a COLLADA file. ${EXPORT}`],
  [/^\s*(?=<)[^]*<(!doctype html|html|head|body)/i, 'a web page. Check its address'],
  [/^\s*</, 'XML or HTML. Check its address'],
  [/^version https:\/\/git-lfs/, 'a Git LFS pointer. Fetch the real file with "git lfs pull"'],
  [/^(Kaydara FBX|; FBX)/, `an FBX file. ${EXPORT}`],
  [/^ply\s/, `a PLY file. ${EXPORT}`],
  [/^solid\b[^]*\bfacet\b/, `an STL file. ${EXPORT}`],
  [/^(#usda|PXR-USDC)/, `a USD file. ${EXPORT}`],
  [/^BLENDER/, `a Blender file. ${EXPORT}`],
  // eslint-disable-next-line no-control-regex -- These are the marks of ZIP and gzip.
  [/^(PK\x03\x04|\x1f‹)/, 'a ZIP or gzip archive. Unpack it'],
];

/** A pattern starts with one of these keys, and glTF has none of them. */
const PATTERN = /^\s*\{\s*"(pattern|properties|(parameter|constraint)(s|_order))"/;

const headOf = (bytes: Uint8Array) => decodeText(bytes.subarray(0, 4096));

/** What a file is, if it is plainly not the text that was expected. */
export function otherFormatOf(bytes: Uint8Array): string | undefined {
  const head = headOf(bytes);
  const known = OTHER_FORMATS.find(([pattern]) => pattern.test(head))?.[1];
  // Text may be padded with zeros after its last line.
  return known ?? (head.replace(/\n\0+$/, '').includes('\0') ? 'other binary data' : undefined);
}

/** What a file's first bytes show it to be. Throws `format` for one that is plainly no mesh. */
export function formatOf(bytes: Uint8Array): 'gltf' | 'obj' | 'pattern' {
  if (PATTERN.test(headOf(bytes))) return 'pattern';
  if (/^(glTF|\s*\{\s*")/.test(headOf(bytes))) return 'gltf';
  const otherFormat = otherFormatOf(bytes);
  if (!otherFormat) return 'obj';
  throw new ClothError('format', `This is not an OBJ or glTF file but ${otherFormat}.`);
}
