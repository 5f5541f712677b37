/** Decodes KTX2 pictures with Basis Universal's transcoder. */
import { ClothError } from '../scene/errors.ts';
import type { Bytes } from './reading.ts';

interface Ktx2File {
  isValid(): boolean;
  getWidth(): number;
  getHeight(): number;
  startTranscoding(): number;
  transcodeImage(...given: [Uint8Array, ...number[]]): number;
  close(): void;
  delete(): void;
}

export interface Basis {
  initializeBasis(): void;
  KTX2File: new (bytes: Uint8Array) => Ktx2File;
}

/** The transcoder's number for four bytes a pixel. */
const RGBA32 = 13;
/** Pixels along a side, which take 256 MiB. */
const LARGEST = 8192;

/** The pixels of its first image. */
export function decodeKtx2(bytes: Bytes, basis: Basis) {
  basis.initializeBasis();
  const file = new basis.KTX2File(bytes);
  try {
    if (!file.isValid())
      throw new ClothError(
        'format',
        'It is damaged, or is a KTX2 file that holds neither ETC1S nor UASTC.',
      );
    const [width, height] = [file.getWidth(), file.getHeight()];
    if (Math.max(width, height) > LARGEST) {
      throw new ClothError(
        'too-large',
        `It has ${width} × ${height} pixels, and the limit is ${LARGEST} a side.`,
      );
    }
    const pixels = new Uint8Array(4 * width * height);
    if (!file.startTranscoding() || !file.transcodeImage(pixels, 0, 0, 0, RGBA32, 0, -1, -1)) {
      throw new ClothError('format', 'Its KTX2 data is damaged.');
    }
    return { pixels: new Uint8ClampedArray(pixels.buffer), width };
  } finally {
    file.close();
    file.delete();
  }
}
