import { ATLAS_WIDTH } from './lighting.ts';
import { DEPTH_FORMAT, FLOOR_FORMAT, layoutsFor, SAMPLES, SHADOW_FORMAT } from './pipelines.ts';
import { bindGroup } from './resources.ts';

/** A picture of up to this many pixels is too small to show shade in a fold. */
const THUMBNAIL = 48;

/** The textures that it takes to draw a picture of one size. */
export class Targets {
  /** The side of the key light's depth map. Shadows are soft, so more would not show. */
  readonly keyTexels: number;
  /** Whether the sky's depth maps are worth drawing. */
  readonly showsSky: boolean;
  readonly colour: GPUTextureView;
  readonly depth: GPUTextureView;
  readonly depthMaps: GPUTextureView;
  readonly floor: GPUTextureView;
  /** The shadows to bind while the floor's is drawn, and afterwards. */
  readonly forFloor: GPUBindGroup;
  readonly forPicture: GPUBindGroup;
  readonly #textures: GPUTexture[] = [];

  constructor(device: GPUDevice, { width, height, format }: GPUTexture) {
    const create = (label: string, format: GPUTextureFormat, size: number[], sampleCount = 1) => {
      const read = sampleCount === 1 ? GPUTextureUsage.TEXTURE_BINDING : 0;
      const usage = GPUTextureUsage.RENDER_ATTACHMENT | read;
      const texture = device.createTexture({ label, format, size, sampleCount, usage });
      this.#textures.push(texture);
      return texture.createView();
    };
    const least = Math.min(width, height);
    const side = (this.keyTexels = least > 300 ? 1024 : least > THUMBNAIL ? 512 : 256);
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

  fit({ width, height }: GPUTexture): boolean {
    return this.#textures[0].width === width && this.#textures[0].height === height;
  }

  destroy(): void {
    for (const texture of this.#textures) texture.destroy();
  }
}
