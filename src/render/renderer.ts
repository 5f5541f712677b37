import * as gpu from '../generated/shaders.ts';
import { kernelsOf, type Kernels } from '../gpu/kernel.ts';
import { bindingOf, Memory } from '../gpu/memory.ts';
import { Recorder } from '../gpu/recorder.ts';
import type { Settings } from '../scene/scene.ts';
import type { Batch } from './batch.ts';
import type { Lens } from './camera.ts';
import type { Drawable } from './drawable.ts';
import type { Environment } from './environment.ts';
import type { SceneBounds } from './framing.ts';
import { lightingFor, TILES } from './lighting.ts';
import type { Pictures } from './looks.ts';
import { layoutsFor, pipelinesFor, type Pipelines } from './pipelines.ts';
import { bindGroup, blankFor, clearedDepth, samplerFor } from './resources.ts';
import { Targets } from './targets.ts';

export interface RenderScene {
  drawable: Drawable;
  settings: Settings;
  /** Those of the page that have been loaded. */
  textureAt: Pictures['ofPage'];
  environment?: Environment;
  bounds: SceneBounds;
  lens: Lens;
}

const VIEWS = {
  shaded: gpu.VIEW_SHADED,
  wireframe: gpu.VIEW_WIREFRAME,
  strain: gpu.VIEW_STRAIN,
  contacts: gpu.VIEW_CONTACTS,
};

/** In the depth maps, the instance is the light. */
function drawBatch(
  pass: GPURenderPassEncoder,
  { buffers, slots }: Drawable,
  batch: Batch,
  light = 0,
): void {
  const { start, end } = batch.triangles;
  const { corners, order } = batch.geometry;
  pass.setBindGroup(1, batch.group);
  pass.setVertexBuffer(0, corners ?? buffers.drawnCorners);
  pass.setIndexBuffer(order, 'uint32');
  pass.drawIndexed(3 * (end - start), 1, 3 * start, 0, light);
  const spare = 2 * slots.spare;
  if (spare > 0 && !corners) pass.draw(3 * spare, 1, 3 * (slots.triangles - spare), light);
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
      this.#placeCorners(scene);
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

  #placeCorners({ drawable, settings: { view } }: RenderScene): void {
    const { buffers, slots } = drawable;
    const { tintVertices, placeCorners } = this.kernels;
    const recorder = new Recorder(this.device);
    if (view !== 'shaded') recorder.run(tintVertices, buffers, slots.vertices, VIEWS[view]);
    recorder.run(placeCorners, buffers, slots.triangles, VIEWS[view]);
    drawable.carry(recorder);
    recorder.submit();
  }

  #drawScene(
    encoder: GPUCommandEncoder,
    { drawable, settings, textureAt, environment, bounds, lens }: RenderScene,
    targets: Targets,
    resolveTarget: GPUTextureView,
  ): void {
    const { device, pipelines } = this;
    const { shown, keyCasters, skyCasters } = drawable.listsFor(settings, textureAt);
    const sheer = shown.filter(({ look }) => look.values.sheer);
    const { view, lights } = this.#uniforms;
    const lighting = lightingFor(bounds, lens, {
      ...settings,
      environment,
      pixels: targets.pixels,
    });
    device.queue.writeBuffer(view, 0, lighting.view);
    device.queue.writeBuffer(lights, 0, lighting.lights);
    const shared = [view, lights, drawable.buffers.poses].map(bindingOf);
    const sky = [
      environment?.texture.createView() ?? blankFor(device),
      samplerFor(device, 'repeat,clamp-to-edge'),
    ];
    const scene = bindGroup(device, layoutsFor(device).scene, ...shared, ...sky);
    const begin = (descriptor: GPURenderPassDescriptor, shadows?: GPUBindGroup) => {
      const pass = encoder.beginRenderPass(descriptor);
      [scene, shown[0].group, shadows].forEach((group, n) => group && pass.setBindGroup(n, group));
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
      for (const batch of light < gpu.SKY_LIGHTS ? skyCasters : keyCasters) {
        pass.setPipeline(batch.look.values.cutoff > 0 ? pipelines.cutShadow() : pipelines.shadow);
        drawBatch(pass, drawable, batch, light);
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

    const layers = sheer.length > 0 ? targets.layers : [];
    const drawSheer = (pipeline: GPURenderPipeline, group: GPUBindGroup) => {
      pass.setPipeline(pipeline);
      pass.setBindGroup(3, group);
      for (const batch of sheer) drawBatch(pass, drawable, batch);
    };
    for (const { depths, group } of layers.flatMap(({ peeled }) => peeled ?? [])) {
      const depthStencilAttachment = clearedDepth(depths, 'store');
      pass = begin(
        { label: 'sheer layer', colorAttachments: [], depthStencilAttachment },
        targets.forPicture,
      );
      drawSheer(pipelines.peel(), group);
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
    for (const batch of shown) drawBatch(pass, drawable, batch);
    if (hasFloor) {
      pass.setPipeline(pipelines.floor);
      pass.draw(4);
    }
    for (const { group } of layers.toReversed()) drawSheer(pipelines.sheer(), group);
    pass.end();
  }
}
