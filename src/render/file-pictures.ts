import type { Memory } from '../gpu/memory.ts';
import type { MapName, Material, Picture } from '../mesh/material.ts';
import type { Warn } from '../scene/errors.ts';
import { MAPS, type Pictures } from './looks.ts';
import { leftOut, loadPicture, type PictureFormat } from './pictures.ts';

/** The pictures of a scene's files, as textures that are freed with it. */
export class FilePictures {
  readonly #failed = new Set<Picture>();
  readonly #textures: Record<PictureFormat, Map<Picture, GPUTexture>> = {
    'rgba8unorm-srgb': new Map(),
    rgba8unorm: new Map(),
  };

  constructor(
    private readonly memory: Memory,
    private readonly signal: AbortSignal,
  ) {}

  readonly textureOf: Pictures['ofFile'] = (picture, format) => this.#textures[format].get(picture);

  /** Those of the `materials` that are new. One that fails is a warning, once. */
  async decode(materials: readonly (Material | undefined)[], warn: Warn): Promise<void> {
    const { memory, signal } = this;
    for (const material of materials) {
      for (const [name, format] of MAPS) {
        const picture = material?.maps[name as MapName]?.picture;
        if (!picture || this.#failed.has(picture) || this.textureOf(picture, format)) continue;
        try {
          const texture = await loadPicture(memory.device, picture.bytes, format, 'none', signal);
          this.#textures[format].set(picture, memory.adopt(texture));
        } catch (cause) {
          signal.throwIfAborted();
          this.#failed.add(picture);
          warn(leftOut(picture.name, cause));
        }
      }
    }
  }
}
