import { messageOf, type Warn } from '../src/scene/errors.ts';
import { download, shorten } from './download.ts';

async function createTexture(device: GPUDevice, url: string, signal: AbortSignal) {
  let image = await createImageBitmap(new Blob([await download(url, signal)]));
  const shrink = Math.min(
    1,
    device.limits.maxTextureDimension2D / Math.max(image.width, image.height),
  );
  const size = [image.width, image.height].map((side) => Math.max(Math.floor(side * shrink), 1));
  const { TEXTURE_BINDING, COPY_DST, RENDER_ATTACHMENT } = GPUTextureUsage;
  const texture = device.createTexture({
    label: 'texture',
    size,
    mipLevelCount: 1 + Math.floor(Math.log2(Math.max(...size))),
    format: 'rgba8unorm-srgb',
    usage: TEXTURE_BINDING | COPY_DST | RENDER_ATTACHMENT,
  });
  for (let mipLevel = 0; mipLevel < texture.mipLevelCount; mipLevel++) {
    const [resizeWidth, resizeHeight] = size.map((side) => Math.max(side >> mipLevel, 1));
    const larger = image;
    image = await createImageBitmap(larger, { resizeWidth, resizeHeight, resizeQuality: 'medium' });
    larger.close();
    device.queue.copyExternalImageToTexture({ source: image }, { texture, mipLevel }, [
      resizeWidth,
      resizeHeight,
    ]);
  }
  image.close();
  return texture;
}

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

  async #load(url: string, signal: AbortSignal): Promise<void> {
    try {
      const texture = await createTexture(this.device, url, signal);
      if (signal.aborted) return texture.destroy();
      this.loaded.set(url, texture);
      this.changed();
    } catch (cause) {
      const message = `The texture ${shorten(url)} is left out. ${messageOf(cause)}`;
      if (!signal.aborted) this.warn({ code: 'missing-file', message });
    }
  }
}
