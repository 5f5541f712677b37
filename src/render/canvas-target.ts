import type { DeviceWatch } from '../gpu/device-watch.ts';
import { replyDelayOf } from '../gpu/reply-delay.ts';
import { ClothError } from '../scene/errors.ts';
import { Renderer, type RenderScene } from './renderer.ts';
import type { Textures } from './textures.ts';

export type Size = readonly [width: number, height: number];

/** One element's canvas, with all that it has on one device to draw there. */
export class CanvasTarget {
  static async open(
    gpu: DeviceWatch,
    canvas: OffscreenCanvas,
    format: GPUTextureFormat,
    textures: Textures,
  ): Promise<CanvasTarget> {
    const { device } = gpu;
    const context = canvas.getContext('webgpu');
    if (!context) throw new ClothError('no-webgpu', 'This browser cannot draw WebGPU in a worker.');
    context.configure({ device, format, alphaMode: 'premultiplied' });
    const opening = [replyDelayOf(device), Renderer.create(device, format)] as const;
    return new CanvasTarget(gpu, canvas, textures, context, ...(await Promise.all(opening)));
  }

  private constructor(
    readonly gpu: DeviceWatch,
    readonly canvas: OffscreenCanvas,
    readonly textures: Textures,
    private readonly context: GPUCanvasContext,
    readonly replyDelayMs: number,
    private readonly renderer: Renderer,
  ) {}

  /** Resizing clears a canvas, so it waits until there is a picture to replace the old one. */
  draw(size: Size, scene?: RenderScene): void {
    const shrink = Math.min(1, this.gpu.device.limits.maxTextureDimension2D / Math.max(...size));
    const [width, height] = size.map((side) => Math.max(1, Math.floor(side * shrink)));
    if (this.canvas.width !== width) this.canvas.width = width;
    if (this.canvas.height !== height) this.canvas.height = height;
    this.renderer.draw(this.context.getCurrentTexture(), scene);
  }

  close(): void {
    this.textures.destroy();
    this.renderer.destroy();
    this.context.unconfigure();
  }
}
