import { download, shorten } from '../formats/download.ts';
import { leftOut, loadPicture } from './pictures.ts';
import type { Warn } from '../scene/errors.ts';

/** The pictures that the pieces ask for. One that cannot be had is a warning, and leaves the cloth plain. */
export class Textures {
  readonly loaded = new Map<string, GPUTexture>();
  readonly #wanted = new Map<string, { ending: AbortController; done: Promise<void> }>();

  constructor(
    private readonly device: GPUDevice,
    private readonly warn: Warn,
    /** Called before anything is drawn with the new contents of `loaded`. */
    private readonly changed: () => void,
  ) {}

  /** Resolves when nothing that is wanted is still loading. */
  get settled(): Promise<unknown> {
    return Promise.all([...this.#wanted.values()].map(({ done }) => done));
  }

  /** Loads those that are new, and frees those that are left out. */
  want(urls: readonly string[]): void {
    for (const [url, { ending }] of this.#wanted) {
      if (urls.includes(url)) continue;
      ending.abort();
      this.loaded.get(url)?.destroy();
      this.loaded.delete(url);
      this.#wanted.delete(url);
      this.changed();
    }
    for (const url of urls) {
      if (this.#wanted.has(url)) continue;
      const ending = new AbortController();
      this.#wanted.set(url, { ending, done: this.#load(url, ending.signal) });
    }
  }

  /** Frees them all, those still loading included. */
  destroy(): void {
    this.want([]);
  }

  async #load(url: string, signal: AbortSignal): Promise<void> {
    try {
      const bytes = await download(url, signal);
      const texture = await loadPicture(this.device, bytes, 'rgba8unorm-srgb', 'default');
      if (signal.aborted) return texture.destroy();
      this.loaded.set(url, texture);
      this.changed();
    } catch (cause) {
      if (!signal.aborted) this.warn(leftOut(shorten(url), cause));
    }
  }
}
