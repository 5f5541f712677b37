import { ClothError } from '../scene/errors.ts';

/** Files that people hand over by mistake, known by how they start. */
const IMPOSTORS: readonly [RegExp, string][] = [
  [/^\s*<(!doctype html|html|head|body)/i, 'a web page. Check its address'],
  [/^version https:\/\/git-lfs/, 'a Git LFS pointer. Fetch the real file with "git lfs pull"'],
  [/^glTF|^\s*\{[^]*"asset"/, 'glTF, which cannot be read yet. Export it as OBJ'],
  [/^(Kaydara FBX|; FBX)/, 'an FBX file. Export it as OBJ'],
  [/^ply\s/, 'a PLY file. Export it as OBJ'],
  [/^solid\b[^]*\bfacet\b/, 'an STL file. Export it as OBJ'],
  [/^\s*</, 'XML or HTML. Check its address'],
];

function encodingOf([first, second]: Uint8Array): string {
  if ((first === 0xff && second === 0xfe) || (first !== 0 && second === 0)) return 'utf-16le';
  if ((first === 0xfe && second === 0xff) || (first === 0 && second !== 0)) return 'utf-16be';
  return 'utf-8';
}

/** The text of a mesh file. Throws `format` for a file that is plainly something else. */
export function decodeMeshText(bytes: Uint8Array): string {
  const text = new TextDecoder(encodingOf(bytes)).decode(bytes);
  const head = text.slice(0, 4096);
  const impostor = IMPOSTORS.find(([pattern]) => pattern.test(head))?.[1];
  if (impostor) throw new ClothError('format', `This is not an OBJ file but ${impostor}.`);
  if (head.includes('\0')) throw new ClothError('format', 'This is binary data, not an OBJ file.');
  return text;
}
