import { ATLAS_WIDTH } from './lighting.ts';
import { DEPTH_FORMAT, FLOOR_FORMAT, layoutsFor, SAMPLES, SHADOW_FORMAT } from './pipelines.ts';
import { bindGroup, clearedDepth } from './resources.ts';

/** A picture of up to this many pixels is too small to show shade in a fold. */
const THUMBNAIL = 48;

/** Sheer layers are blended in their order up to this many, and one more. Any behind those are in no order. */
const PEELED = 3;

/** One of the sheer layers, from the front. */
export interface Layer {
  /** Its depths, and what to bind while they are found. The last has none of its own. */
  peeled?: { depths: GPUTextureView; group: GPUBindGroup };
  /** What to bind while it is drawn. */
  group: GPUBindGroup;
}

/** The textures that it takes to draw a picture of one size. */
export class Targets {
  /** The side of the key light's depth map. Shadows are soft, so more would not show. */
  readonly keyTexels: number;
  /** Whether the sky's depth maps are worth drawing. */
  readonly showsSky: boolean;
  readonly pixels: readonly number[];
  readonly colour: GPUTextureView;
  readonly depth: GPUTextureView;
  readonly depthMaps: GPUTextureView;
  readonly floor: GPUTextureView;
  /** The shadows to bind while the floor's is drawn, and afterwards. */
  readonly forFloor: GPUBindGroup;
  readonly forPicture: GPUBindGroup;
  readonly #textures: GPUTexture[] = [];

  #layers?: Layer[];

  constructor(
    private readonly device: GPUDevice,
    { width, height, format }: GPUTexture,
  ) {
    const create = this.#create;
    const least = Math.min(width, height);
    const side = (this.keyTexels = least > 300 ? 1024 : least > THUMBNAIL ? 512 : 256);
    this.pixels = [width, height];
    this.showsSky = least > THUMBNAIL;
    this.colour = create('colour', format, [width, height], SAMPLES);
    this.depth = create('depth', DEPTH_FORMAT, [width, height], SAMPLES);
    this.depthMaps = create('depth maps', SHADOW_FORMAT, [ATLAS_WIDTH * side, side]);
    this.floor = create('floor shadow', FLOOR_FORMAT, [side / 8, side / 8]);

    const linear = { minFilter: 'linear', magFilter: 'linear' } as const;
    const comparing = device.createSampler({ ...linear, compare: 'less-equal' });
    const layout = layoutsFor(device).shadows;
    const group = (floor: GPUTextureView) =>
      bindGroup(device, layout, this.depthMaps, comparing, floor, device.createSampler(linear));
    this.forFloor = group(create('no shadow', FLOOR_FORMAT, [1]));
    this.forPicture = group(this.floor);
  }

  /** They are made when something sheer is first drawn. */
  get layers(): Layer[] {
    if (this.#layers) return this.#layers;
    const { device } = this;
    const [width, height] = this.pixels;
    const [nearest, farthest] = [0, 1].map(() =>
      this.#create('end of the layers', DEPTH_FORMAT, [1]),
    );
    const encoder = device.createCommandEncoder({ label: 'end of the layers' });
    encoder
      .beginRenderPass({
        colorAttachments: [],
        depthStencilAttachment: clearedDepth(farthest, 'store'),
      })
      .end();
    device.queue.submit([encoder.finish()]);
    const peeled = Array.from({ length: PEELED }, () =>
      this.#create('sheer layer', DEPTH_FORMAT, [width, height]),
    );
    const between = (...bounds: GPUTextureView[]) =>
      bindGroup(device, layoutsFor(device).layers, ...bounds);
    return (this.#layers = [nearest, ...peeled].map((nearer, n) => ({
      peeled: peeled.at(n) && { depths: peeled[n], group: between(nearer, farthest) },
      group: between(nearer, peeled.at(n) ?? farthest),
    })));
  }

  fit({ width, height }: GPUTexture): boolean {
    return this.pixels[0] === width && this.pixels[1] === height;
  }

  destroy(): void {
    for (const texture of this.#textures) texture.destroy();
  }

  readonly #create = (label: string, format: GPUTextureFormat, size: number[], sampleCount = 1) => {
    const read = sampleCount === 1 ? GPUTextureUsage.TEXTURE_BINDING : 0;
    const usage = GPUTextureUsage.RENDER_ATTACHMENT | read;
    const texture = this.device.createTexture({ label, format, size, sampleCount, usage });
    this.#textures.push(texture);
    return texture.createView();
  };
}
