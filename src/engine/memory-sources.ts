/** Files and meshes that a description holds in memory. In the scene, each goes by a made-up address. */
import { readMeshes } from '../formats/read.ts';
import type { Mesh } from '../mesh/mesh.ts';
import { ClothError } from '../scene/errors.ts';

/** A mesh that is simulated as it is given, with no clean-up. Tests and experiments make these. */
export class CleanMesh {
  constructor(readonly mesh: Mesh) {}
}

/** Bytes and a mesh are the engine's own copies. */
export type Content = Uint8Array<ArrayBuffer> | Blob | Mesh | CleanMesh;

export interface MemorySource {
  url: string;
  content: Content;
  /** Where the description has it, such as `pieces[0].src`. */
  path: string;
}

function sameNumbers(a: ArrayLike<number> = [], b: ArrayLike<number> = []): boolean {
  if (a.length !== b.length) return false;
  for (let n = 0; n < a.length; n++) if (a[n] !== b[n]) return false;
  return true;
}

function sameContent(a: Content | Uint8Array, b: Content | Uint8Array): boolean {
  if (a instanceof Uint8Array && b instanceof Uint8Array) return sameNumbers(a, b);
  if (a instanceof CleanMesh && b instanceof CleanMesh) return a.mesh === b.mesh;
  if (!('positions' in a && 'positions' in b)) return a === b;
  return (['positions', 'indices', 'uvs'] as const).every((name) => sameNumbers(a[name], b[name]));
}

let lastNumber = 0;

/** Those of one description. */
export class MemorySources {
  readonly all: MemorySource[] = [];

  /** A source that is the same as one of the `earlier` keeps its address, and so is not loaded again. */
  add(given: Content | Uint8Array, path: string, earlier: readonly MemorySource[]): string {
    const known = [...this.all, ...earlier].find(({ content }) => sameContent(content, given));
    const content = known?.content ?? (given instanceof Uint8Array ? given.slice() : given);
    const url = known?.url ?? `memory:${++lastNumber}`;
    this.all.push({ url, content, path });
    return url;
  }

  find = (url: string) => this.all.find((source) => source.url === url);

  /** `readMeshes`, for these addresses as well as real ones. */
  readonly read: typeof readMeshes = async (wanted, listeners, report) => {
    const meshes = wanted.map(({ url }) => {
      const content = this.find(url)?.content;
      if (content instanceof CleanMesh) return content.mesh;
      return content && 'positions' in content ? content : undefined;
    });
    const blobUrls = new Map<string, string>();
    const files = wanted
      .filter((_, w) => !meshes[w])
      .map((file) => {
        const content = this.find(file.url)?.content as BlobPart | undefined;
        if (content && !blobUrls.has(file.url)) {
          blobUrls.set(file.url, URL.createObjectURL(new Blob([content])));
        }
        return { ...file, url: blobUrls.get(file.url) ?? file.url };
      });
    try {
      const read = await readMeshes(files, listeners, report);
      let next = 0;
      return meshes.map((mesh) => mesh ?? read[next++]);
    } catch (cause) {
      if (!(cause instanceof ClothError)) throw cause;
      let { message } = cause;
      for (const [url, blobUrl] of blobUrls) {
        message = message.replaceAll(blobUrl, this.find(url)?.path ?? url);
      }
      throw new ClothError(cause.code, message);
    } finally {
      for (const blobUrl of blobUrls.values()) URL.revokeObjectURL(blobUrl);
    }
  };
}
