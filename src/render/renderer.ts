import { renderNormalsShader, SHADOW_TEXELS, ViewLayout } from '../generated/shaders.ts';
import { compile, type Kernels } from '../gpu/kernel.ts';
import { Memory } from '../gpu/memory.ts';
import { Recorder } from '../gpu/recorder.ts';
import { packStruct } from '../gpu/struct.ts';
import type { GpuCloth } from '../mesh/gpu-cloth.ts';
import { viewOf, type Stage } from './framing.ts';
import { createPipelines, DEPTH_FORMAT, SAMPLES, type Pipelines } from './pipelines.ts';

/** A cloth with what it takes to draw it. The extra buffers are freed with the cloth. */
export function drawable({ memory, buffers, cloth, vertexCount }: GpuCloth) {
  return {
    vertexCount,
    indexCount: cloth.indices.length,
    buffers: {
      ...buffers,
      normals: memory.storage('normals', vertexCount * 16, GPUBufferUsage.VERTEX),
      indices: memory.storage('indices', Uint32Array.from(cloth.indices), GPUBufferUsage.INDEX),
    },
  };
}

export type Drawable = ReturnType<typeof drawable>;

const clearedDepth = (texture: GPUTexture, depthStoreOp: GPUStoreOp) =>
  ({ view: texture.createView(), depthClearValue: 1, depthLoadOp: 'clear', depthStoreOp }) as const;

/** Draws the safe state straight from the simulation's buffers. */
export class Renderer {
  readonly #view: GPUBuffer;
  readonly #shadowMap: GPUTexture;
  readonly #groups: GPUBindGroup[];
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
    this.#view = new Memory(device).uniform('view', ViewLayout.size);
    this.#shadowMap = device.createTexture({
      label: 'shadow map',
      size: [SHADOW_TEXELS, SHADOW_TEXELS],
      format: DEPTH_FORMAT,
      usage: GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.TEXTURE_BINDING,
    });
    const sampler = device.createSampler({
      label: 'shadow map',
      compare: 'less-equal',
      minFilter: 'linear',
      magFilter: 'linear',
    });
    const group = (layout: GPUBindGroupLayout, ...resources: GPUBindingResource[]) => {
      const entries = resources.map((resource, binding) => ({ binding, resource }));
      return device.createBindGroup({ label: layout.label, layout, entries });
    };
    this.#groups = [
      group(pipelines.viewLayout, { buffer: this.#view }),
      group(pipelines.shadowLayout, this.#shadowMap.createView(), sampler),
    ];
  }

  /** Draws the scene into `target`. Without a scene, the picture is cleared. */
  draw(target: GPUTexture, scene?: { cloth: Drawable; stage: Stage }): void {
    const encoder = this.device.createCommandEncoder({ label: 'picture' });
    if (scene) {
      const view = viewOf(scene.stage, target.width / target.height);
      this.device.queue.writeBuffer(this.#view, 0, packStruct(ViewLayout, view));
      const recorder = new Recorder(this.device);
      recorder.run(this.normals.smoothNormals, scene.cloth.buffers, scene.cloth.vertexCount);
      recorder.submit();
      this.#drawShadowMap(encoder, scene.cloth);
    }

    const { colour, depth } = this.#targetsLike(target);
    const resolveTarget = target.createView();
    const pass = encoder.beginRenderPass({
      label: 'picture',
      colorAttachments: [
        { view: colour.createView(), resolveTarget, loadOp: 'clear', storeOp: 'discard' },
      ],
      depthStencilAttachment: clearedDepth(depth, 'discard'),
    });
    this.#groups.forEach((group, n) => pass.setBindGroup(n, group));
    if (scene?.stage.floor !== undefined) {
      pass.setPipeline(this.pipelines.floor);
      pass.draw(4);
    }
    if (scene) this.#drawCloth(pass, this.pipelines.cloth, scene.cloth);
    pass.end();
    this.device.queue.submit([encoder.finish()]);
  }

  #drawShadowMap(encoder: GPUCommandEncoder, cloth: Drawable): void {
    const pass = encoder.beginRenderPass({
      label: 'shadow map',
      colorAttachments: [],
      depthStencilAttachment: clearedDepth(this.#shadowMap, 'store'),
    });
    pass.setBindGroup(0, this.#groups[0]);
    this.#drawCloth(pass, this.pipelines.shadow, cloth);
    pass.end();
  }

  #drawCloth(pass: GPURenderPassEncoder, pipeline: GPURenderPipeline, cloth: Drawable): void {
    pass.setPipeline(pipeline);
    pass.setVertexBuffer(0, cloth.buffers.positions);
    pass.setVertexBuffer(1, cloth.buffers.normals);
    pass.setIndexBuffer(cloth.buffers.indices, 'uint32');
    pass.drawIndexed(cloth.indexCount);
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
