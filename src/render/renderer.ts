import { renderNormalsShader, SHADOW_TEXELS, ViewLayout } from '../generated/shaders.ts';
import { compile, type Kernels } from '../gpu/kernel.ts';
import { Memory } from '../gpu/memory.ts';
import { Recorder } from '../gpu/recorder.ts';
import { packStruct } from '../gpu/struct.ts';
import type { Lens } from './camera.ts';
import type { Drawable, Item } from './drawable.ts';
import type { Stage } from './framing.ts';
import { lightingFor } from './lighting.ts';
import { createPipelines, DEPTH_FORMAT, SAMPLES, type Pipelines } from './pipelines.ts';

export interface Sight {
  drawable: Drawable;
  stage: Stage;
  lens: Lens;
}

const clearedDepth = (texture: GPUTexture, depthStoreOp: GPUStoreOp) =>
  ({ view: texture.createView(), depthClearValue: 1, depthLoadOp: 'clear', depthStoreOp }) as const;

/** Draws the safe state straight from the simulation's buffers. */
export class Renderer {
  readonly #view: GPUBuffer;
  readonly #shadowMap: GPUTexture;
  readonly #shadowGroup: GPUBindGroup;
  /** Transparent, which leaves a surface its own colour. */
  readonly #noTexture: GPUTexture;
  readonly #sampler: GPUSampler;
  #targets?: { colour: GPUTexture; depth: GPUTexture };

  static async create(device: GPUDevice, format: GPUTextureFormat): Promise<Renderer> {
    const [pipelines, { normals }] = await Promise.all([
      createPipelines(device, format),
      compile(device, { normals: renderNormalsShader }),
    ]);
    return new Renderer(device, pipelines, normals);
  }

  private constructor(
    private readonly device: GPUDevice,
    private readonly pipelines: Pipelines,
    private readonly normals: Kernels<typeof renderNormalsShader>,
  ) {
    const linear = { minFilter: 'linear', magFilter: 'linear' } as const;
    this.#view = new Memory(device).uniform('view', ViewLayout.size);
    this.#shadowMap = device.createTexture({
      label: 'shadow map',
      size: [SHADOW_TEXELS, SHADOW_TEXELS],
      format: DEPTH_FORMAT,
      usage: GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.TEXTURE_BINDING,
    });
    this.#shadowGroup = this.#group(
      pipelines.layouts.shadow,
      this.#shadowMap.createView(),
      device.createSampler({ label: 'shadow map', compare: 'less-equal', ...linear }),
    );
    this.#noTexture = device.createTexture({
      label: 'no texture',
      size: [1, 1],
      format: 'rgba8unorm',
      usage: GPUTextureUsage.TEXTURE_BINDING,
    });
    this.#sampler = device.createSampler({
      label: 'texture',
      ...linear,
      mipmapFilter: 'linear',
      addressModeU: 'repeat',
      addressModeV: 'repeat',
      maxAnisotropy: 8,
    });
  }

  /** Draws into `target`. With nothing in sight, the picture is cleared. */
  draw(target: GPUTexture, sight?: Sight): void {
    const encoder = this.device.createCommandEncoder({ label: 'picture' });
    const drawSight = sight && this.#prepare(encoder, sight);
    const { colour, depth } = this.#targetsLike(target);
    const resolveTarget = target.createView();
    const pass = encoder.beginRenderPass({
      label: 'picture',
      colorAttachments: [
        { view: colour.createView(), resolveTarget, loadOp: 'clear', storeOp: 'discard' },
      ],
      depthStencilAttachment: clearedDepth(depth, 'discard'),
    });
    drawSight?.(pass);
    pass.end();
    this.device.queue.submit([encoder.finish()]);
  }

  /** Frees what this renderer has made. The device may serve others. */
  destroy(): void {
    const { colour, depth } = this.#targets ?? {};
    for (const owned of [this.#view, this.#shadowMap, this.#noTexture, colour, depth])
      owned?.destroy();
  }

  /** Makes the normals and the shadow map, and returns what draws the picture. */
  #prepare(encoder: GPUCommandEncoder, { drawable, stage, lens }: Sight) {
    const { buffers, slots, pieces, colliders } = drawable;
    const { layouts, floor } = this.pipelines;
    this.device.queue.writeBuffer(
      this.#view,
      0,
      packStruct(ViewLayout, { ...lens, ...lightingFor(stage) }),
    );
    const recorder = new Recorder(this.device);
    recorder.run(this.normals.smoothNormals, buffers, slots.vertices);
    recorder.submit();

    const { positions, normals, placements, triangles, facets } = buffers;
    const shared = [this.#view, positions, normals, placements, triangles, facets];
    const scene = this.#group(layouts.scene, ...shared.map((buffer) => ({ buffer })));
    const items = [...pieces, ...colliders].filter(({ visible }) => visible);
    const looks = items.map(({ look, texture = this.#noTexture }) =>
      this.#group(layouts.look, { buffer: look }, texture.createView(), this.#sampler),
    );
    const drawItems = (pass: GPURenderPassEncoder, purpose: 'shadow' | 'picture') =>
      items.forEach(({ kind, corners, triangles: { start, end } }: Item, n) => {
        pass.setPipeline(this.pipelines[kind][purpose]);
        pass.setBindGroup(1, looks[n]);
        if (corners) pass.setVertexBuffer(0, corners);
        pass.draw(3 * (end - start), 1, 3 * start);
        const spare = kind === 'cloth' ? 2 * slots.spare : 0;
        if (spare > 0) pass.draw(3 * spare, 1, 3 * (slots.triangles - spare));
      });

    const shadows = encoder.beginRenderPass({
      label: 'shadow map',
      colorAttachments: [],
      depthStencilAttachment: clearedDepth(this.#shadowMap, 'store'),
    });
    shadows.setBindGroup(0, scene);
    drawItems(shadows, 'shadow');
    shadows.end();

    return (pass: GPURenderPassEncoder) => {
      [scene, looks[0], this.#shadowGroup].forEach((group, n) => pass.setBindGroup(n, group));
      if (stage.floor !== undefined) {
        pass.setPipeline(floor);
        pass.draw(4);
      }
      drawItems(pass, 'picture');
    };
  }

  #group(layout: GPUBindGroupLayout, ...resources: GPUBindingResource[]): GPUBindGroup {
    const entries = resources.map((resource, binding) => ({ binding, resource }));
    return this.device.createBindGroup({ label: layout.label, layout, entries });
  }

  #targetsLike({ width, height, format }: GPUTexture) {
    if (this.#targets?.colour.width === width && this.#targets.colour.height === height) {
      return this.#targets;
    }
    this.#targets?.colour.destroy();
    this.#targets?.depth.destroy();
    const create = (label: string, format: GPUTextureFormat) =>
      this.device.createTexture({
        label,
        format,
        size: [width, height],
        sampleCount: SAMPLES,
        usage: GPUTextureUsage.RENDER_ATTACHMENT,
      });
    this.#targets = { colour: create('colour', format), depth: create('depth', DEPTH_FORMAT) };
    return this.#targets;
  }
}
