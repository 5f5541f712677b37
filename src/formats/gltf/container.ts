/** From the bytes of a glTF or GLB file to its JSON, which nothing has checked yet. */
import type { GLTF } from '@gltf-transform/core';
import { ClothError, messageOf } from '../../scene/errors.ts';
import { limit, MAX_BYTES } from '../limits.ts';
import { quote, type Bytes } from '../reading.ts';
import { decodeText } from '../text.ts';

export interface Container {
  json: GLTF.IGLTF;
  /** A GLB file's own buffer. */
  binary?: Bytes;
}

const CHUNKS = { json: 0x4e4f534a, binary: 0x004e4942 };
const HEADER_BYTES = 12;
const CHUNK_HEADER_BYTES = 8;

/** Those that are read, and those that change only the look, which the cloth can do without. */
const HARMLESS = new RegExp(
  '^(KHR_(draco_mesh_compression|mesh_quantization|node_visibility|lights_punctual|xmp_json_ld)|' +
    '(KHR|EXT)_(meshopt_compression|materials_.*|texture_.*)|EXT_mesh_gpu_instancing)$',
);

export const fault = (problem: string) => new ClothError('format', `The glTF file ${problem}.`);

/** What an index in the file refers to. */
export function entry<T>(list: readonly T[] | undefined, index: number, what: string): T {
  if (typeof index === 'string') {
    throw fault(`refers to ${what} ${quote(index)}, which is text and not a number`);
  }
  const found = Number.isInteger(index) ? list?.[index] : undefined;
  if (found === undefined || found === null) {
    throw fault(`refers to ${what} ${index}, but has ${list?.length ?? 0}`);
  }
  return found;
}

/** A count, length or offset that the file gives. */
export function whole(value: unknown, what: string): number {
  if (typeof value === 'number' && Number.isInteger(value) && value >= 0) return value;
  throw fault(`gives ${quote(String(JSON.stringify(value)))} as ${what}`);
}

export const extensionOf = <T>({ extensions }: GLTF.IProperty, name: string) =>
  extensions?.[name] as T | undefined;

const wrongVersion = (version: string) =>
  new ClothError('format', `This is glTF ${version}, which cannot be read. Export it as glTF 2.0.`);

function chunksOf(bytes: Bytes): Map<number, Bytes> {
  const need = (length: number) => {
    limit(length, MAX_BYTES, 'bytes');
    if (length <= bytes.length) return;
    const message = `The GLB file is truncated: it has ${bytes.length} of ${length} bytes.`;
    throw new ClothError('format', message);
  };
  const view = new DataView(bytes.buffer, bytes.byteOffset);
  const word = (at: number) => view.getUint32(at, true);
  need(HEADER_BYTES);
  if (word(4) !== 2) throw wrongVersion(`${word(4)}.0`);
  need(word(8));
  const chunks = new Map<number, Bytes>();
  for (let at = HEADER_BYTES; at + CHUNK_HEADER_BYTES <= word(8) && chunks.size < 2;) {
    const start = at + CHUNK_HEADER_BYTES;
    need(start + word(at));
    chunks.set(word(at + 4), bytes.subarray(start, start + word(at)));
    at = start + word(at);
  }
  return chunks;
}

function parseJson(bytes: Bytes): GLTF.IGLTF {
  // Some programs pad a GLB file's JSON with zeros.
  const text = decodeText(bytes).replaceAll('\0', '');
  try {
    return JSON.parse(text) as GLTF.IGLTF;
  } catch (cause) {
    const message = messageOf(cause);
    const position = /position (\d+)$/.exec(message)?.[1];
    const line = position ? ` (line ${text.slice(0, Number(position)).split('\n').length})` : '';
    throw fault(`is truncated, or is not valid JSON: ${message}${line}`);
  }
}

export function openContainer(bytes: Bytes): Container {
  const chunks = String.fromCharCode(...bytes.subarray(0, 4)) === 'glTF' && chunksOf(bytes);
  const text = chunks ? chunks.get(CHUNKS.json) : bytes;
  if (!text) throw fault('has no JSON chunk');
  const json = parseJson(text);
  if (!json?.asset) {
    throw new ClothError('format', 'This is JSON, but not a glTF file: it has no "asset".');
  }
  const version = String(json.asset.minVersion ?? json.asset.version ?? '1.0');
  if (Number(version) !== 2 && (json.asset.minVersion || !version.startsWith('2.'))) {
    throw wrongVersion(version);
  }
  const unknown = json.extensionsRequired?.find((name) => !HARMLESS.test(name));
  if (unknown) {
    throw fault(
      `requires the extension ${quote(unknown)}, which cannot be read. Export it without`,
    );
  }
  return { json, binary: chunks ? chunks.get(CHUNKS.binary) : undefined };
}
