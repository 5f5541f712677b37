/** The bytes of a file's buffer views. A buffer is fetched only when one of its views is read. */
import type { GLTF } from '@gltf-transform/core';
import type { MeshoptDecoder } from 'meshoptimizer/decoder';
import { ClothError, messageOf } from '../../scene/errors.ts';
import { limit, MAX_BYTES } from '../limits.ts';
import { once } from '../once.ts';
import { quote, type Bytes, type SideFiles } from '../reading.ts';
import { entry, extensionOf, fault, whole, type Container } from './container.ts';

export type Meshopt = typeof MeshoptDecoder;

type Range = Pick<GLTF.IBufferView, 'buffer' | 'byteOffset' | 'byteLength'>;

interface Packing extends Range {
  count: number;
  byteStride: number;
  mode: string;
  filter?: string;
}

export class Views {
  constructor(
    private readonly container: Container,
    private readonly files: SideFiles,
  ) {}

  definition(n: number): GLTF.IBufferView {
    return entry(this.container.json.bufferViews, n, 'buffer view');
  }

  /** Its length once it is unpacked. */
  length(n: number): number {
    const packing = this.packing(n);
    const what = `a size of buffer view ${n}`;
    const length = packing
      ? whole(packing.count, what) * whole(packing.byteStride, what)
      : whole(this.definition(n).byteLength, what);
    limit(length, MAX_BYTES, `bytes in buffer view ${n}`);
    return length;
  }

  /** How meshopt packed it, unless the file has it unpacked as well. */
  packing(n: number): Packing | undefined {
    const view = this.definition(n);
    const { json, binary } = this.container;
    const name = Object.keys(view.extensions ?? {}).find((key) =>
      /_meshopt_compression$/.test(key),
    );
    if (!name) return undefined;
    const isStored = json.buffers?.[view.buffer]?.uri ?? (view.buffer === 0 && binary);
    return isStored && !json.extensionsRequired?.includes(name)
      ? undefined
      : extensionOf(view, name);
  }

  async read(n: number, meshopt?: Meshopt): Promise<Bytes> {
    const packing = this.packing(n);
    if (!packing || !meshopt) return this.#slice(this.definition(n), n);
    const packed = await this.#slice(packing, n);
    const bytes = new Uint8Array(this.length(n));
    const { count, byteStride, mode, filter } = packing;
    try {
      meshopt.decodeGltfBuffer(bytes, count, byteStride, packed, mode, filter);
    } catch (cause) {
      throw fault(`has damaged meshopt data in buffer view ${n}: ${messageOf(cause)}`);
    }
    return bytes;
  }

  async #slice({ buffer, byteOffset = 0, byteLength }: Range, n: number): Promise<Bytes> {
    const what = `the place of buffer view ${n}`;
    const end = whole(byteOffset, what) + whole(byteLength, what);
    limit(end, MAX_BYTES, `bytes in buffer ${buffer}`);
    const bytes = await this.#buffer(buffer);
    if (end <= bytes.length) return bytes.subarray(byteOffset, end);
    throw fault(
      `needs ${end} bytes of ${this.#nameOf(buffer)}, which is truncated to ${bytes.length}`,
    );
  }

  #nameOf(n: number): string {
    const { uri } = entry(this.container.json.buffers, n, 'buffer');
    return `buffer ${uri && !uri.startsWith('data:') ? quote(uri) : n}`;
  }

  readonly #buffer = once(async (n: number): Promise<Bytes> => {
    const { json, binary } = this.container;
    const { uri, byteLength } = entry(json.buffers, n, 'buffer');
    limit(whole(byteLength, `the length of buffer ${n}`), MAX_BYTES, `bytes in buffer ${n}`);
    if (uri === undefined) {
      if (binary && n === 0) return binary;
      throw fault(`has no data for buffer ${n}`);
    }
    const bytes = await this.files.read(uri).catch((cause: unknown) => {
      const code = cause instanceof ClothError ? cause.code : 'format';
      throw new ClothError(code, `The glTF file needs its ${this.#nameOf(n)}. ${messageOf(cause)}`);
    });
    // A server's stand-in for a missing file would be read as coordinates.
    const head = String.fromCharCode(...bytes.subarray(0, 40));
    const isPage = /^\s*<(!doctype|html)/i.test(head);
    if (isPage || head.startsWith('version https://git-lfs')) {
      throw fault(
        `needs its ${this.#nameOf(n)}, but that is a ${isPage ? 'web page' : 'Git LFS pointer'}`,
      );
    }
    return bytes;
  });
}
