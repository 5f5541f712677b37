import { ClothError } from '../scene/errors.ts';
import type { Bytes } from './reading.ts';

/** Pixels along the longer side. */
const SIDE = 2048;

/** Only a page can draw SVG. As an image, it runs no script and fetches nothing. */
export async function rasterize(bytes: Bytes): Promise<ImageBitmap> {
  const image = new Image();
  image.src = URL.createObjectURL(new Blob([bytes], { type: 'image/svg+xml' }));
  try {
    await image.decode();
  } catch {
    const causes =
      'It must be well-formed and have its xmlns, and a Content Security Policy must allow "img-src blob:".';
    throw new ClothError('format', `The browser cannot draw it as SVG. ${causes}`);
  } finally {
    URL.revokeObjectURL(image.src);
  }
  const sides = [image.naturalWidth || SIDE, image.naturalHeight || SIDE];
  const [width, height] = sides.map((side) => Math.ceil((SIDE * side) / Math.max(...sides)));
  const canvas = new OffscreenCanvas(width, height);
  canvas.getContext('2d')?.drawImage(image, 0, 0, width, height);
  return canvas.transferToImageBitmap();
}
