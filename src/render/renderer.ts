import * as gpu from '../generated/shaders.ts';
import { kernelsOf, type Kernels } from '../gpu/kernel.ts';
import { bindingOf, Memory } from '../gpu/memory.ts';
import { Recorder } from '../gpu/recorder.ts';
import type { Lens } from './camera.ts';
import type { Drawable, Item } from './drawable.ts';
import type { SceneBounds } from './framing.ts';
import { lightingFor, TILES } from './lighting.ts';
import { layoutsFor, pipelinesFor, type Pipelines } from './pipelines.ts';
import { bindGroup } from './resources.ts';
import { Targets } from './targets.ts';

export interface RenderScene {
  drawable: Drawable;
  bounds: SceneBounds;
  lens: Lens;
}

const VIEWS = {
  shaded: gpu.VIEW_SHADED,
  wireframe: gpu.VIEW_WIREFRAME,
  strain: gpu.VIEW_STRAIN,
  contacts: gpu.VIEW_CONTACTS,
};

const clearedDepth = (view: GPUTextureView, depthStoreOp: GPUStoreOp) =>
  ({ view, depthClearValue: 1, depthLoadOp: 'clear', depthStoreOp }) as const;

/** In the depth maps, the instance is the light. */
function drawItem(pass: GPURenderPassEncoder, drawable: Drawable, item: Item, light = 0): void {
  const { start, end } = item.triangles;
  const { buffers, order, slots } = drawable;
  pass.setBindGroup(1, item.group);
  pass.setVertexBuffer(0, item.corners ?? buffers.drawnCorners);
  if (item.corners) return pass.draw(3 * end, 1, 0, light);
  pass.setIndexBuffer(order, 'uint32');
  pass.drawIndexed(3 * (end - start), 1, 3 * start, 0, light);
  const spare = 2 * slots.spare;
  if (spare > 0) pass.draw(3 * spare, 1, 3 * (slots.triangles - spare), light);
}

/** Draws the safe state straight from the simulation's buffers. Renderers on one device share their pipelines. */
export class Renderer {
  readonly #memory: Memory;
  readonly #uniforms: Record<'view' | 'lights', GPUBuffer>;
  #targets?: Targets;

  static async create(device: GPUDevice, format: GPUTextureFormat): Promise<Renderer> {
    const kernels = kernelsOf(device, gpu.renderCornersShader);
    const [pipelines] = await Promise.all([
      pipelinesFor(device, format),
      kernels.placeCorners.compile(),
    ]);
    return new Renderer(device, pipelines, kernels);
  }

  private constructor(
    private readonly device: GPUDevice,
    private readonly pipelines: Pipelines,
    private readonly kernels: Kernels<typeof gpu.renderCornersShader>,
  ) {
    this.#memory = new Memory(device);
    this.#uniforms = {
      view: this.#memory.uniform('view', gpu.ViewLayout.size),
      lights: this.#memory.uniform('lights', TILES.length * gpu.LightLayout.size),
    };
  }

  /** Draws into `target`, with premultiplied alpha. With no scene, the picture is cleared. */
  draw(target: GPUTexture, scene?: RenderScene): void {
    const encoder = this.device.createCommandEncoder({ label: 'picture' });
    const view = target.createView();
    if (scene) {
      if (!this.#targets?.fit(target)) {
        this.#targets?.destroy();
        this.#targets = new Targets(this.device, target);
      }
      this.#placeCorners(scene.drawable);
      this.#drawScene(encoder, scene, this.#targets, view);
    } else {
      const cleared = { view, loadOp: 'clear', storeOp: 'store' } as const;
      encoder.beginRenderPass({ colorAttachments: [cleared] }).end();
    }
    this.device.queue.submit([encoder.finish()]);
  }

  /** Frees what this renderer has made. The device may serve others. */
  destroy(): void {
    this.#memory.destroy();
    this.#targets?.destroy();
  }

  #placeCorners({ buffers, slots, view }: Drawable): void {
    const { tintVertices, placeCorners } = this.kernels;
    const recorder = new Recorder(this.device);
    if (view !== 'shaded') recorder.run(tintVertices, buffers, slots.vertices, VIEWS[view]);
    recorder.run(placeCorners, buffers, slots.triangles, VIEWS[view]);
    recorder.submit();
  }

  #drawScene(
    encoder: GPUCommandEncoder,
    { drawable, bounds, lens }: RenderScene,
    targets: Targets,
    resolveTarget: GPUTextureView,
  ): void {
    const { device, pipelines } = this;
    const { items, casters, buffers } = drawable;
    const { view, lights } = this.#uniforms;
    const lighting = lightingFor(bounds, lens);
    device.queue.writeBuffer(view, 0, lighting.view);
    device.queue.writeBuffer(lights, 0, lighting.lights);
    const shared = [view, lights, buffers.poses].map(bindingOf);
    const scene = bindGroup(device, layoutsFor(device).scene, ...shared);
    const begin = (descriptor: GPURenderPassDescriptor, shadows?: GPUBindGroup) => {
      const pass = encoder.beginRenderPass(descriptor);
      [scene, items[0].group, shadows].forEach((group, n) => group && pass.setBindGroup(n, group));
      return pass;
    };
    const hasFloor = bounds.floor !== undefined;

    let pass = begin({
      label: 'depth maps',
      colorAttachments: [],
      depthStencilAttachment: clearedDepth(targets.depthMaps, 'store'),
    });
    TILES.forEach((tile, light) => {
      if (light < gpu.SKY_LIGHTS && !targets.showsSky) return;
      const [x, y, size] = tile.map((value) => value * targets.keyTexels);
      pass.setViewport(x, y, size, size, 0, 1);
      for (const item of casters) {
        pass.setPipeline(item.look.cutoff > 0 ? pipelines.cutShadow() : pipelines.shadow);
        drawItem(pass, drawable, item, light);
      }
    });
    pass.end();

    if (hasFloor) {
      const shadow = { view: targets.floor, loadOp: 'clear', storeOp: 'store' } as const;
      pass = begin({ label: 'floor shadow', colorAttachments: [shadow] }, targets.forFloor);
      pass.setPipeline(pipelines.floorShadow);
      pass.draw(4);
      pass.end();
    }

    const colour = { view: targets.colour, resolveTarget };
    pass = begin(
      {
        label: 'picture',
        colorAttachments: [{ ...colour, loadOp: 'clear', storeOp: 'discard' }],
        depthStencilAttachment: clearedDepth(targets.depth, 'discard'),
      },
      targets.forPicture,
    );
    pass.setPipeline(pipelines.solid);
    for (const item of items) drawItem(pass, drawable, item);
    if (hasFloor) {
      pass.setPipeline(pipelines.floor);
      pass.draw(4);
    }
    for (const item of items.filter(({ look }) => look.sheer)) {
      pass.setPipeline(pipelines.veil());
      drawItem(pass, drawable, item);
    }
    pass.end();
  }
}
