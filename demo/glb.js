/** Writes one mesh as a GLB file. */

const COMPONENTS = { Float32Array: 5126, Uint32Array: 5125, Uint8Array: 5121 };
const TYPES = { 1: 'SCALAR', 2: 'VEC2', 3: 'VEC3', 4: 'VEC4', 16: 'MAT4' };
const padding = (size) => (4 - (size % 4)) % 4;

/** The members of the JSON that a rig adds. Each joint has a `name`, a `place` and a `parent`, and is not turned at rest. */
function rigOf({ joints, clip: { name, times, channels } }, accessor) {
  const input = accessor(times.map((time) => [time]));
  const unbind = ({ place }) => [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, ...place.map((x) => -x), 1];
  const nodes = joints.map(({ name, place, parent }, j) => {
    const children = [...joints.keys()].filter((child) => joints[child].parent === j);
    const translation = place.map((x, k) => x - (joints[parent]?.place[k] ?? 0));
    return { name, translation, ...(children.length > 0 && { children }) };
  });
  return {
    scenes: [{ nodes: [0, joints.length] }],
    nodes: [...nodes, { mesh: 0, skin: 0 }],
    skins: [{ joints: [...joints.keys()], inverseBindMatrices: accessor(joints.map(unbind)) }],
    animations: [
      {
        name,
        samplers: channels.map(({ values }) => ({ input, output: accessor(values) })),
        channels: channels.map(({ node, path }, sampler) => ({ sampler, target: { node, path } })),
      },
    ],
  };
}

/**
 * `points`, any `uvs` and the `skins` of any `rig` have an entry for each vertex. Each of `parts` has `faces`, which
 * are triangles, and a `material` in glTF's terms, whose texture indices are places in the `Blob`s of `pictures`.
 */
export function glb({ points, uvs, rig }, parts, pictures = []) {
  const [blobs, bufferViews, accessors] = [[], [], []];
  let size = 0;
  const view = (blob) => {
    blobs.push(blob, new Uint8Array(padding(blob.size)));
    bufferViews.push({ buffer: 0, byteOffset: size, byteLength: blob.size });
    size += blob.size + padding(blob.size);
    return bufferViews.length - 1;
  };
  const accessor = (rows, Type = Float32Array) => {
    const bound = (pick) =>
      rows[0].map((_, k) => rows.map((row) => Math.fround(row[k])).reduce((a, b) => pick(a, b)));
    const bufferView = view(new Blob([Type.from(rows.flat())]));
    const layout = { type: TYPES[rows[0].length], componentType: COMPONENTS[Type.name] };
    const bounds = { min: bound(Math.min), max: bound(Math.max) };
    return accessors.push({ bufferView, count: rows.length, ...layout, ...bounds }) - 1;
  };
  const attributes = {
    POSITION: accessor(points),
    TEXCOORD_0: uvs && accessor(uvs),
    JOINTS_0:
      rig &&
      accessor(
        rig.skins.map(({ joints }) => joints),
        Uint8Array,
      ),
    WEIGHTS_0: rig && accessor(rig.skins.map(({ weights }) => weights)),
  };
  const primitives = parts.map(({ faces }, material) => {
    const indices = accessor(
      faces.flat().map((i) => [i]),
      Uint32Array,
    );
    return { attributes, indices, material };
  });
  const text = JSON.stringify({
    asset: { version: '2.0' },
    extensionsUsed: ['KHR_materials_sheen', 'KHR_texture_transform'],
    scene: 0,
    ...(rig ? rigOf(rig, accessor) : { scenes: [{ nodes: [0] }], nodes: [{ mesh: 0 }] }),
    meshes: [{ primitives }],
    materials: parts.map(({ material }) => ({ doubleSided: true, ...material })),
    ...(pictures.length > 0 && {
      textures: pictures.map((_, source) => ({ source })),
      images: pictures.map((blob) => ({ bufferView: view(blob), mimeType: blob.type })),
    }),
    ...{ accessors, bufferViews },
    buffers: [{ byteLength: size }],
  });
  const json = text + ' '.repeat(padding(text.length));
  const word = (value) => Uint32Array.of(value);
  const header = ['glTF', word(2), word(28 + json.length + size)];
  return new Blob([...header, word(json.length), 'JSON', json, word(size), 'BIN\0', ...blobs], {
    type: 'model/gltf-binary',
  });
}
