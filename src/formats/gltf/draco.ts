/** What Draco data says of its own size, which the decoder would take on trust. */
import { fault } from './container.ts';

export const DRACO = 'KHR_draco_mesh_compression';

export interface DracoPacking {
  bufferView: number;
  attributes: Record<string, number>;
}

const HAS_METADATA = 0x80;

/** Reads the header of bitstream 2, which is the one that glTF allows. */
export function dracoCounts(bytes: Uint8Array): { vertices: number; triangles: number } {
  let at = 0;
  const byte = () => {
    if (at >= bytes.length) throw fault('has truncated Draco data');
    return bytes[at++];
  };
  const skip = (count: number) => void (at += count);
  const varint = () => {
    for (let value = 0, scale = 1; ; scale *= 128) {
      const next = byte();
      value += (next & 127) * scale;
      if (next < 128) return value;
    }
  };
  const word = () => byte() + 2 ** 8 * byte() + 2 ** 16 * byte() + 2 ** 24 * byte();
  const skipMetadata = () => {
    for (let entries = varint(); entries > 0; entries--) {
      skip(byte());
      skip(varint());
    }
    for (let children = varint(); children > 0; children--) {
      skip(byte());
      skipMetadata();
    }
  };

  const header = Array.from({ length: 11 }, byte);
  const [major, minor, , isEdgebreaker, , flags] = header.slice(5);
  if (String.fromCharCode(...header.slice(0, 5)) !== 'DRACO' || major !== 2) {
    throw fault('has damaged Draco data');
  }
  if (flags & HAS_METADATA) {
    for (let attributes = varint(); attributes > 0; attributes--) {
      varint();
      skipMetadata();
    }
    skipMetadata();
  }
  if (!isEdgebreaker) {
    const count = minor < 2 ? word : varint;
    return { triangles: count(), vertices: count() };
  }
  skip(1);
  if (minor < 2) varint();
  return { vertices: varint(), triangles: varint() };
}
