/** From the file of an `environment-image` to its light. */
import { decodeImage } from '../formats/image.ts';
import { runTask } from '../formats/optional/run.ts';
import type { Panorama } from '../formats/panorama.ts';
import { headOf } from '../formats/picture.ts';
import type { Bytes } from '../formats/reading.ts';

export interface Environment extends Omit<Panorama, 'levels'> {
  texture: GPUTexture;
}

/** How Radiance's and OpenEXR's files start. */
const HIGH_RANGE = /^(#\?|v\/1)/;
const SMALL = { resizeWidth: 512, resizeHeight: 256, resizeQuality: 'high' } as const;

/** The caller owns the texture. */
export async function loadEnvironment(
  device: GPUDevice,
  bytes: Bytes,
  signal: AbortSignal,
): Promise<Environment> {
  const source = HIGH_RANGE.test(headOf(bytes)) ? bytes : await decodeImage(bytes, signal, SMALL);
  const { levels, ...key } = await runTask('pictures', 'panorama', source, {
    signal,
    warn() {},
    progress() {},
  });
  const height = Math.sqrt(levels[0].length / 2);
  const texture = device.createTexture({
    label: 'panorama',
    size: [2 * height, height],
    format: 'rgb9e5ufloat',
    mipLevelCount: levels.length,
    usage: GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_DST,
  });
  levels.forEach((texels, mipLevel) => {
    const size = [(2 * height) >> mipLevel, height >> mipLevel];
    device.queue.writeTexture({ texture, mipLevel }, texels, { bytesPerRow: 4 * size[0] }, size);
  });
  return { ...key, texture };
}
