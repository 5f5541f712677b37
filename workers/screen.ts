import { requestDevice } from '../src/gpu/device.ts';
import { Renderer, type Sight } from '../src/render/renderer.ts';
import { ClothError } from '../src/scene/errors.ts';

let shared: Promise<GPUDevice> | undefined;

/** The device of all elements. Once it is lost, or could not be had, the next call asks anew. */
function sharedDevice(): Promise<GPUDevice> {
  if (!shared) {
    const forget = () => (shared = undefined);
    shared = requestDevice(navigator.gpu);
    shared.then(({ lost }) => lost.then(forget), forget);
  }
  return shared;
}

/** One element's canvas, with what draws on it. */
export class Screen {
  static async open(canvas: OffscreenCanvas): Promise<Screen> {
    const device = await sharedDevice();
    const context = canvas.getContext('webgpu');
    if (!context) throw new ClothError('no-webgpu', 'This browser cannot draw WebGPU in a worker.');
    const format = navigator.gpu.getPreferredCanvasFormat();
    context.configure({ device, format, alphaMode: 'premultiplied' });
    return new Screen(device, canvas, context, await Renderer.create(device, format));
  }

  private constructor(
    readonly device: GPUDevice,
    private readonly canvas: OffscreenCanvas,
    private readonly context: GPUCanvasContext,
    private readonly renderer: Renderer,
  ) {}

  /** Resizing clears a canvas, so it waits until there is a picture to replace the old one. */
  draw(size: readonly [number, number], sight?: Sight): void {
    const shrink = Math.min(1, this.device.limits.maxTextureDimension2D / Math.max(...size));
    const [width, height] = size.map((side) => Math.max(1, Math.floor(side * shrink)));
    if (this.canvas.width !== width) this.canvas.width = width;
    if (this.canvas.height !== height) this.canvas.height = height;
    this.renderer.draw(this.context.getCurrentTexture(), sight);
  }

  close(): void {
    this.renderer.destroy();
    this.context.unconfigure();
  }
}
