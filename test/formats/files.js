/** Small files for the tests, and a way to read them with no server. */
import { readGltf } from '../../src/formats/gltf/read.ts';
import { ClothError } from '../../src/scene/errors.ts';
import { dracoModule, gltfValidator, readAsset } from '#host';

export const utf8 = (text) => new TextEncoder().encode(text);
export const base64 = (bytes) => btoa(String.fromCharCode(...bytes));
export const bytesOf = async (blob) => new Uint8Array(await blob.arrayBuffer());
export const blobUrl = (contents) => URL.createObjectURL(new Blob([contents]));
export const rounded = (values) => Array.from(values, (value) => Math.round(1e5 * value) / 1e5 + 0);

export const SQUARE = [0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0];

/** A picture that is red at the top left, green at the top right, blue at the bottom left, and yellow. */
export const quarters = (type = 'image/png') =>
  readAsset(new URL(`pictures/quarters.${type.replace('image/', '')}`, import.meta.url));

const COMPONENTS = new Map([
  [Int8Array, 5120],
  [Uint8Array, 5121],
  [Int16Array, 5122],
  [Uint16Array, 5123],
  [Uint32Array, 5125],
  [Float32Array, 5126],
]);
const SIZES = { SCALAR: 1, VEC2: 2, VEC3: 3, VEC4: 4, MAT4: 16 };
const padded = (bytes, fill) => [...bytes, ...Array(-bytes.length & 3).fill(fill)];
const words = (...values) => new Uint8Array(Uint32Array.from(values).buffer);

/** Writes glTF without the library that reads it. Tests change `json` as they like. */
export class Gltf {
  json = { asset: { version: '2.0' }, accessors: [], bufferViews: [], meshes: [], nodes: [] };
  binary = [];

  view(array, more) {
    const bytes = new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
    const view = { buffer: 0, byteOffset: this.binary.length, byteLength: bytes.length, ...more };
    this.binary = this.binary.concat(padded(bytes, 0));
    return this.json.bufferViews.push(view) - 1;
  }

  /** A plain array is taken for floats. */
  accessor(type, values, more) {
    const array = Array.isArray(values) ? Float32Array.from(values) : values;
    const componentType = COMPONENTS.get(array.constructor);
    const count = array.length / SIZES[type];
    const accessor = { type, componentType, count, bufferView: this.view(array), ...more };
    return this.json.accessors.push(accessor) - 1;
  }

  /** Adds a node with a mesh of one primitive, which is the unit square unless it is told otherwise. */
  square({ attributes, ...primitive } = {}, node = {}) {
    attributes = { ...attributes, POSITION: attributes?.POSITION ?? this.accessor('VEC3', SQUARE) };
    const indices = this.accessor('SCALAR', Uint16Array.of(0, 1, 2, 0, 2, 3));
    const mesh = this.json.meshes.push({ primitives: [{ attributes, indices, ...primitive }] }) - 1;
    this.json.nodes.push({ mesh, ...node });
    return this;
  }

  /** Adds members to the JSON. */
  with(members) {
    Object.assign(this.json, members);
    return this;
  }

  #text(uri) {
    const { buffers: [, ...others] = [] } = this.json;
    const buffers = [{ uri, byteLength: this.binary.length }, ...others];
    return utf8(JSON.stringify({ ...this.json, buffers }, undefined, 1));
  }

  gltf(uri = `data:application/octet-stream;base64,${base64(this.binary)}`) {
    return this.#text(uri);
  }

  glb() {
    const [text, { binary }] = [padded(this.#text(), 32), this];
    return Uint8Array.from([
      ...words(0x46546c67, 2, 28 + text.length + binary.length, text.length, 0x4e4f534a),
      ...text,
      ...words(binary.length, 0x004e4942),
      ...binary,
    ]);
  }
}

/** A square of cloth in a glTF file, with the picture upright on it. */
export function printedSquare(picture, side = 1, material = {}) {
  const file = new Gltf();
  const POSITION = file.accessor(
    'VEC3',
    SQUARE.map((x) => side * x),
    { min: [0, 0, 0], max: [side, side, 0] },
  );
  const TEXCOORD_0 = file.accessor('VEC2', [0, 1, 1, 1, 1, 0, 0, 0]);
  const pbrMetallicRoughness = { baseColorTexture: { index: 0 }, metallicFactor: 0 };
  return file.square({ attributes: { POSITION, TEXCOORD_0 }, material: 0 }).with({
    materials: [{ name: 'print', pbrMetallicRoughness, ...material }],
    textures: [{ source: 0 }],
    images: [
      typeof picture === 'string'
        ? { uri: picture }
        : { bufferView: file.view(picture), mimeType: 'image/png' },
    ],
  });
}

/** The GLB file `bytes`, compressed by `method`, which is 'draco' or 'meshopt'. */
export async function compressed(bytes, method, options = {}) {
  const { WebIO } = await import('@gltf-transform/core');
  const { EXTMeshoptCompression, KHRDracoMeshCompression } =
    await import('@gltf-transform/extensions');
  const { MeshoptEncoder } = await import('meshoptimizer/encoder');
  await MeshoptEncoder.ready;
  const Extension = method === 'draco' ? KHRDracoMeshCompression : EXTMeshoptCompression;
  const io = new WebIO().registerExtensions([Extension]).registerDependencies({
    'draco3d.encoder': method === 'draco' && (await dracoModule('Encoder')),
    'meshopt.encoder': MeshoptEncoder,
  });
  const document = await io.readBinary(bytes);
  document.createExtension(Extension).setRequired(true).setEncoderOptions(options);
  return io.writeBinary(document);
}

/** Reads a glTF file beside the files in `beside`. `asked` lists the files and decoders it wanted. */
export async function readBeside(bytes, { beside = {}, choices = [{ names: [] }] } = {}) {
  const [warnings, asked] = [[], []];
  const files = {
    warn: (warning) => warnings.push(warning),
    async read(uri) {
      asked.push(uri);
      if (uri in beside) return Uint8Array.from(beside[uri]);
      throw new ClothError('fetch', 'It is not there.');
    },
  };
  const decoders = {
    draco: () => (asked.push('draco'), dracoModule('Decoder')),
    async meshopt() {
      asked.push('meshopt');
      const { MeshoptDecoder } = await import('meshoptimizer/decoder');
      return MeshoptDecoder.ready.then(() => MeshoptDecoder);
    },
  };
  const meshes = await readGltf(
    bytes instanceof Gltf ? bytes.glb() : bytes,
    choices,
    files,
    decoders,
  );
  return { ...meshes[0], meshes, warnings, asked };
}

/** The errors that the Khronos validator finds in a GLB file. */
export async function validationErrors(bytes) {
  const { issues } = await (await gltfValidator()).validateBytes(bytes, {});
  return issues.messages.filter(({ severity }) => severity === 0);
}

export const failureOf = (promise) =>
  promise.then(
    () => Promise.reject(new Error('It did not fail.')),
    (error) => error,
  );
