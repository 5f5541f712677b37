import { ClothError } from '../scene/errors.ts';
import { decodeText } from './text.ts';

const EXPORT = 'Export it as GLB or OBJ';

/** Files that people hand over by mistake, known by how they start. */
const IMPOSTORS: readonly [RegExp, string][] = [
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
  [/^(PK\x03\x04|\x1f[‹\x8b])/, 'a ZIP or gzip archive. Unpack it'],
];

/** What a file's first bytes show it to be. Throws `format` for one that is plainly no mesh. */
export function formatOf(bytes: Uint8Array): 'gltf' | 'obj' {
  const head = decodeText(bytes.subarray(0, 4096));
  if (/^(glTF|\s*\{\s*")/.test(head)) return 'gltf';
  const impostor =
    IMPOSTORS.find(([pattern]) => pattern.test(head))?.[1] ??
    (/\0[^\0]/.test(head) && 'other binary data');
  if (!impostor) return 'obj';
  throw new ClothError('format', `This is not an OBJ or glTF file but ${impostor}.`);
}
