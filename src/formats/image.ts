/** From the bytes of any picture to its pixels. It needs a browser. */
import { ClothError } from '../scene/errors.ts';
import { rasterize, runTask } from './optional/run.ts';
import { mimeTypeOf } from './picture.ts';
import type { Bytes } from './reading.ts';

async function sourceOf(bytes: Bytes, signal: AbortSignal): Promise<ImageBitmapSource> {
  const type = mimeTypeOf(bytes);
  if (type === 'image/svg+xml') return rasterize(bytes);
  if (type !== 'image/ktx2') return new Blob([bytes]);
  const { pixels, width } = await runTask('pictures', 'ktx2', bytes, {
    signal,
    warn() {},
    progress() {},
  });
  return new ImageData(pixels, width);
}

export async function decodeImage(
  bytes: Bytes,
  signal: AbortSignal,
  options: ImageBitmapOptions = {},
): Promise<ImageBitmap> {
  const source = await sourceOf(bytes, signal);
  return createImageBitmap(source, { premultiplyAlpha: 'none', ...options }).catch(() => {
    throw new ClothError('format', 'It is not an image that this browser can decode.');
  });
}
