import { readExr } from 'hdrify/dist/exr/readExr.js';
import { readHdr } from 'hdrify/dist/hdr/readHdr.js';
import { ClothError, messageOf } from '../../scene/errors.ts';
import { byteToLinear } from '../../scene/values.ts';
import { decodeKtx2 } from '../ktx2.ts';
import { lightOf, type Radiance } from '../panorama.ts';
import type { Bytes } from '../reading.ts';
import type { Context } from './context.ts';

export const ktx2 = async (bytes: Bytes, { decoders }: Context) =>
  decodeKtx2(bytes, await decoders.basis());

function radianceOf(source: Bytes | ImageBitmap): Radiance {
  if (source instanceof Uint8Array) {
    try {
      return { ...(source[0] === 0x76 ? readExr(source) : readHdr(source)), channels: 4 };
    } catch (cause) {
      throw new ClothError('format', `It is not a whole HDR or EXR image: ${messageOf(cause)}`);
    }
  }
  const { width, height } = source;
  const context = new OffscreenCanvas(width, height).getContext('2d')!;
  context.drawImage(source, 0, 0);
  const data = Float32Array.from(context.getImageData(0, 0, width, height).data, byteToLinear);
  return { width, height, data, channels: 4 };
}

/** From an HDR or EXR file, or from a picture that the browser has decoded. */
export const panorama = (source: Bytes | ImageBitmap) =>
  Promise.resolve(lightOf(radianceOf(source)));
