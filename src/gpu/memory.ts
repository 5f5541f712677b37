import { ClothError } from '../scene/errors.ts';
import { nextTask } from '../scene/slices.ts';

/** A buffer that can be read back, or bound to be read. Neither WebGPU nor a kernel that writes accepts this type. */
export type ReadOnlyBuffer = Pick<GPUBuffer, 'label' | 'size'>;

export const bindingOf = (buffer: ReadOnlyBuffer): GPUBindingResource => ({
  buffer: buffer as GPUBuffer,
});

type Contents = number | ArrayBuffer | ArrayBufferView<ArrayBuffer>;

/** WebGPU binds no empty array, so every buffer has room for one element of any of our structs. */
const SMALLEST_BUFFER = 256;

/** Of a texture with four bytes a texel. */
function bytesOf({ width, height, mipLevelCount }: GPUTexture): number {
  let texels = 0;
  for (let n = 0; n < mipLevelCount; n++) texels += (width >> n || 1) * (height >> n || 1);
  return 4 * texels;
}

/** Throws if the scene's things of that `label` need more than the `limit` of one buffer. */
export function checkSize(label: string, needed: number, limit: number): void {
  if (needed <= limit) return;
  const mebibytes = (bytes: number) => Math.ceil(bytes / 2 ** 20);
  throw new ClothError(
    'too-large',
    `The scene's ${label} need ${mebibytes(needed)} MiB, and one GPU buffer holds ` +
      `${mebibytes(limit)} MiB. Use a mesh with fewer or more even triangles.`,
  );
}

/** Owns a set of buffers and textures, so that they can be counted and freed together. */
export class Memory {
  readonly #buffers = new Set<GPUBuffer>();
  readonly #textures = new Set<GPUTexture>();
  #destroyed = false;

  constructor(readonly device: GPUDevice) {}

  get bytes(): number {
    const buffers = [...this.#buffers].reduce((sum, buffer) => sum + buffer.size, 0);
    return [...this.#textures].reduce((sum, texture) => sum + bytesOf(texture), buffers);
  }

  /** A storage buffer with the given contents, or with that many zero bytes. It can be drawn from. */
  storage(label: string, contents: Contents, usage = 0): GPUBuffer {
    const { STORAGE, COPY_SRC, VERTEX } = GPUBufferUsage;
    return this.#create(label, contents, STORAGE | COPY_SRC | VERTEX | usage);
  }

  uniform(label: string, contents: Contents): GPUBuffer {
    return this.#create(label, contents, GPUBufferUsage.UNIFORM);
  }

  vertices(label: string, contents: Contents): GPUBuffer {
    return this.#create(label, contents, GPUBufferUsage.VERTEX, this.device.limits.maxBufferSize);
  }

  /** Replaces a storage buffer by one of another size, with as much of its contents as fits. */
  resized(old: GPUBuffer, size: number): GPUBuffer {
    if (Math.max(size, SMALLEST_BUFFER) === old.size) return old;
    const buffer = this.storage(old.label, size);
    const encoder = this.device.createCommandEncoder({ label: `resizing ${old.label}` });
    encoder.copyBufferToBuffer(old, 0, buffer, 0, Math.min(old.size, buffer.size));
    this.device.queue.submit([encoder.finish()]);
    this.free(old);
    return buffer;
  }

  /** Replaces a storage buffer by an empty one of another size. */
  replaced(old: GPUBuffer, size: number): GPUBuffer {
    const buffer = this.storage(old.label, size);
    this.free(old);
    return buffer;
  }

  /** Takes a texture over. One that comes after `destroy` is freed at once. */
  adopt(texture: GPUTexture): GPUTexture {
    if (this.#destroyed) texture.destroy();
    else this.#textures.add(texture);
    return texture;
  }

  free(buffer: GPUBuffer): void {
    this.#buffers.delete(buffer);
    buffer.destroy();
  }

  destroy(): void {
    for (const buffer of this.#buffers) this.free(buffer);
    for (const texture of this.#textures) texture.destroy();
    this.#textures.clear();
    this.#destroyed = true;
  }

  #create(
    label: string,
    contents: Contents,
    usage: number,
    limit = this.device.limits.maxStorageBufferBindingSize,
  ): GPUBuffer {
    const needed = typeof contents === 'number' ? contents : contents.byteLength;
    checkSize(label, needed, limit);
    const buffer = this.device.createBuffer({
      label,
      size: Math.max(needed, SMALLEST_BUFFER),
      usage: usage | GPUBufferUsage.COPY_DST,
    });
    if (typeof contents !== 'number') this.device.queue.writeBuffer(buffer, 0, contents);
    this.#buffers.add(buffer);
    return buffer;
  }
}

/** Bytes that are copied out of a read-back in one task, which takes about a millisecond. */
const CHUNK = 2 ** 21;

/** What `buffer` holds once all work submitted so far is done. Later work does not affect it. */
export async function readBuffer(
  device: GPUDevice,
  buffer: ReadOnlyBuffer,
  size = buffer.size,
): Promise<ArrayBuffer> {
  const staging = device.createBuffer({
    label: `read-back of ${buffer.label}`,
    size,
    usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST,
  });
  const encoder = device.createCommandEncoder({ label: staging.label });
  encoder.copyBufferToBuffer(buffer as GPUBuffer, 0, staging, 0, size);
  device.queue.submit([encoder.finish()]);
  try {
    await staging.mapAsync(GPUMapMode.READ);
    const [mapped, copy] = [new Uint8Array(staging.getMappedRange()), new Uint8Array(size)];
    for (let start = 0; start < size; start += CHUNK) {
      if (start > 0) await nextTask();
      copy.set(mapped.subarray(start, start + CHUNK), start);
    }
    return copy.buffer;
  } finally {
    staging.destroy();
  }
}
