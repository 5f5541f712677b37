import { renderSceneShader } from '../generated/shaders.ts';

export const SAMPLES = 4;
export const DEPTH_FORMAT = 'depth32float';

export type Pipelines = Awaited<ReturnType<typeof createPipelines>>;

/** The simulation's `array<vec3f>` buffers are the vertex buffers, as they are. */
const vectors = (shaderLocation: number): GPUVertexBufferLayout => ({
  arrayStride: 16,
  attributes: [{ shaderLocation, offset: 0, format: 'float32x3' }],
});

export async function createPipelines(device: GPUDevice, format: GPUTextureFormat) {
  const { name: label, code } = renderSceneShader;
  const module = device.createShaderModule({ label, code });
  const { VERTEX, FRAGMENT } = GPUShaderStage;
  const viewLayout = device.createBindGroupLayout({
    label: 'view',
    entries: [{ binding: 0, visibility: VERTEX | FRAGMENT, buffer: {} }],
  });
  const shadowLayout = device.createBindGroupLayout({
    label: 'shadow map',
    entries: [
      { binding: 0, visibility: FRAGMENT, texture: { sampleType: 'depth' } },
      { binding: 1, visibility: FRAGMENT, sampler: { type: 'comparison' } },
    ],
  });
  const depthStencil = {
    format: DEPTH_FORMAT,
    depthWriteEnabled: true,
    depthCompare: 'less',
  } as const;
  const shaded = {
    layout: device.createPipelineLayout({ label, bindGroupLayouts: [viewLayout, shadowLayout] }),
    multisample: { count: SAMPLES },
    depthStencil,
  };
  const [shadow, cloth, floor] = await Promise.all([
    device.createRenderPipelineAsync({
      label: 'shadow',
      layout: device.createPipelineLayout({ label, bindGroupLayouts: [viewLayout] }),
      vertex: { module, entryPoint: 'castShadow', buffers: [vectors(0)] },
      depthStencil,
    }),
    device.createRenderPipelineAsync({
      ...shaded,
      label: 'cloth',
      vertex: { module, entryPoint: 'placeCloth', buffers: [vectors(0), vectors(1)] },
      fragment: { module, entryPoint: 'shadeCloth', targets: [{ format }] },
    }),
    device.createRenderPipelineAsync({
      ...shaded,
      label: 'floor',
      primitive: { topology: 'triangle-strip' },
      depthStencil: { ...depthStencil, depthWriteEnabled: false },
      vertex: { module, entryPoint: 'placeFloor' },
      fragment: { module, entryPoint: 'shadeFloor', targets: [{ format }] },
    }),
  ]);
  return { viewLayout, shadowLayout, shadow, cloth, floor };
}
