/** Writes one mesh as a GLB file. */

const [FLOAT, UNSIGNED_INT] = [5126, 5125];
const padding = (size) => (4 - (size % 4)) % 4;

/**
 * `points` and `uvs` have an entry for each vertex. Each of `parts` has `faces`, which are triangles,
 * and a `material` in glTF's terms, whose texture indices are places in the `Blob`s of `pictures`.
 */
export function glb({ points, uvs }, parts, pictures) {
  const arrays = [points, uvs].map((rows) => Float32Array.from(rows.flat()));
  arrays.push(...parts.map(({ faces }) => Uint32Array.from(faces.flat())));
  const blobs = [...arrays.map((array) => new Blob([array])), ...pictures];
  let size = 0;
  const bufferViews = blobs.map(({ size: byteLength }) => {
    const view = { buffer: 0, byteOffset: size, byteLength };
    size += byteLength + padding(byteLength);
    return view;
  });
  const bound = (pick) =>
    [0, 1, 2].map((k) => points.map((p) => Math.fround(p[k])).reduce((a, b) => pick(a, b)));
  const attributes = { POSITION: 0, TEXCOORD_0: 1 };
  const text = JSON.stringify({
    asset: { version: '2.0' },
    extensionsUsed: ['KHR_materials_sheen', 'KHR_texture_transform'],
    scene: 0,
    scenes: [{ nodes: [0] }],
    nodes: [{ mesh: 0 }],
    meshes: [{ primitives: parts.map((_, n) => ({ attributes, indices: 2 + n, material: n })) }],
    materials: parts.map(({ material }) => ({ doubleSided: true, ...material })),
    textures: pictures.map((_, source) => ({ source })),
    images: pictures.map(({ type }, n) => ({ bufferView: arrays.length + n, mimeType: type })),
    accessors: [
      { type: 'VEC3', count: points.length, min: bound(Math.min), max: bound(Math.max) },
      { type: 'VEC2', count: uvs.length },
      ...arrays
        .slice(2)
        .map(({ length }) => ({ type: 'SCALAR', count: length, componentType: UNSIGNED_INT })),
    ].map((accessor, bufferView) => ({ bufferView, componentType: FLOAT, ...accessor })),
    bufferViews,
    buffers: [{ byteLength: size }],
  });
  const json = text + ' '.repeat(padding(text.length));
  const word = (value) => Uint32Array.of(value);
  const header = ['glTF', word(2), word(28 + json.length + size)];
  const data = blobs.flatMap((blob) => [blob, new Uint8Array(padding(blob.size))]);
  return new Blob([...header, word(json.length), 'JSON', json, word(size), 'BIN\0', ...data], {
    type: 'model/gltf-binary',
  });
}
