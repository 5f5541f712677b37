/** Writes one mesh with one material as a GLB file. */

const [FLOAT, UNSIGNED_INT] = [5126, 5125];
const padding = (size) => (4 - (size % 4)) % 4;

/**
 * `points` and `uvs` have an entry for each vertex, and `faces` are triangles. `material` is in
 * glTF's terms, and its texture indices are places in `pictures`, which are `Blob`s.
 */
export function glb({ points, uvs, faces }, material, pictures) {
  const arrays = [points, uvs].map((rows) => Float32Array.from(rows.flat()));
  const parts = [...arrays, Uint32Array.from(faces.flat()), ...pictures].map((p) => new Blob([p]));
  let size = 0;
  const bufferViews = parts.map(({ size: byteLength }) => {
    const view = { buffer: 0, byteOffset: size, byteLength };
    size += byteLength + padding(byteLength);
    return view;
  });
  const bound = (pick) =>
    [0, 1, 2].map((k) => points.map((p) => Math.fround(p[k])).reduce((a, b) => pick(a, b)));
  const text = JSON.stringify({
    asset: { version: '2.0' },
    extensionsUsed: ['KHR_materials_sheen'],
    scene: 0,
    scenes: [{ nodes: [0] }],
    nodes: [{ mesh: 0 }],
    meshes: [
      { primitives: [{ attributes: { POSITION: 0, TEXCOORD_0: 1 }, indices: 2, material: 0 }] },
    ],
    materials: [{ doubleSided: true, ...material }],
    textures: pictures.map((_, source) => ({ source })),
    images: pictures.map(({ type }, n) => ({ bufferView: 3 + n, mimeType: type })),
    accessors: [
      { type: 'VEC3', count: points.length, min: bound(Math.min), max: bound(Math.max) },
      { type: 'VEC2', count: uvs.length },
      { type: 'SCALAR', count: 3 * faces.length, componentType: UNSIGNED_INT },
    ].map((accessor, bufferView) => ({ bufferView, componentType: FLOAT, ...accessor })),
    bufferViews,
    buffers: [{ byteLength: size }],
  });
  const json = text + ' '.repeat(padding(text.length));
  const word = (value) => Uint32Array.of(value);
  const header = ['glTF', word(2), word(28 + json.length + size)];
  const data = parts.flatMap((part) => [part, new Uint8Array(padding(part.size))]);
  return new Blob([...header, word(json.length), 'JSON', json, word(size), 'BIN\0', ...data], {
    type: 'model/gltf-binary',
  });
}
