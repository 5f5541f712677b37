import { download, shorten } from '../formats/download.ts';
import type { Warn } from '../scene/errors.ts';
import { panelsOf, type Settings } from '../scene/scene.ts';
import { loadEnvironment, type Environment } from './environment.ts';
import type { Pictures } from './looks.ts';
import { leftOut, loadPicture, type PictureFormat } from './pictures.ts';

type Wish = readonly [url: string | undefined, as: PictureFormat | 'environment'];

const wishesOf = ({ pieces, environment }: Settings): Wish[] => [
  [environment, 'environment'],
  ...pieces
    .flatMap(panelsOf)
    .flatMap(({ texture, print, backPrint, normalMap }): Wish[] => [
      ...[texture, print, backPrint].map((url) => [url, 'rgba8unorm-srgb'] as const),
      [normalMap, 'rgba8unorm'],
    ]),
];

const keyOf = (...wish: Wish) => JSON.stringify(wish);

/** The pictures that the page asks for. One that cannot be had is a warning, and the scene does without it. */
export class Textures {
  readonly #loaded = new Map<string, Environment | { texture: GPUTexture }>();
  readonly #wanted = new Map<string, { ending: AbortController; done: Promise<void> }>();

  constructor(
    private readonly device: GPUDevice,
    private readonly warn: Warn,
    /** Called before anything is drawn with a picture more or less. */
    private readonly changed: () => void,
  ) {}

  /** Resolves when nothing that is wanted is still loading. */
  get settled(): Promise<unknown> {
    return Promise.all([...this.#wanted.values()].map(({ done }) => done));
  }

  readonly textureAt: Pictures['ofPage'] = (url, format) =>
    this.#loaded.get(keyOf(url, format))?.texture;

  environmentAt(url?: string): Environment | undefined {
    return this.#loaded.get(keyOf(url, 'environment')) as Environment | undefined;
  }

  /** Loads those of the `settings` that are new, and frees all others. */
  want(settings: readonly Settings[]): void {
    const wishes = new Map(settings.flatMap(wishesOf).map((wish) => [keyOf(...wish), wish]));
    for (const [key, { ending }] of this.#wanted) {
      if (wishes.has(key)) continue;
      ending.abort();
      this.#loaded.get(key)?.texture.destroy();
      this.#loaded.delete(key);
      this.#wanted.delete(key);
      this.changed();
    }
    for (const [key, [url, as]] of wishes) {
      if (!url || this.#wanted.has(key)) continue;
      const ending = new AbortController();
      this.#wanted.set(key, { ending, done: this.#load(url, as, ending.signal) });
    }
  }

  /** Frees them all, those still loading included. */
  destroy(): void {
    this.want([]);
  }

  async #load(url: string, as: Wish[1], signal: AbortSignal): Promise<void> {
    const { device } = this;
    try {
      const bytes = await download(url, signal);
      const loaded =
        as === 'environment'
          ? await loadEnvironment(device, bytes, signal)
          : {
              texture: await loadPicture(
                device,
                bytes,
                as,
                as === 'rgba8unorm' ? 'none' : 'default',
                signal,
              ),
            };
      if (signal.aborted) return loaded.texture.destroy();
      this.#loaded.set(keyOf(url, as), loaded);
      this.changed();
    } catch (cause) {
      if (!signal.aborted) this.warn(leftOut(shorten(url), cause));
    }
  }
}
