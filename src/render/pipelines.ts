import { CornerLayout, renderSceneShader } from '../generated/shaders.ts';
import { MAPS } from './looks.ts';
import { oncePerDevice } from './resources.ts';

export const SAMPLES = 4;
export const DEPTH_FORMAT = 'depth32float';
export const SHADOW_FORMAT = 'depth16unorm';
export const FLOOR_FORMAT = 'r8unorm';

export type Pipelines = Awaited<ReturnType<typeof pipelinesFor>>;

const CORNERS: GPUVertexBufferLayout = {
  arrayStride: CornerLayout.size,
  attributes: Object.values(CornerLayout.fields).map(([offset], shaderLocation) => ({
    offset,
    shaderLocation,
    format: (['float32x3', 'unorm8x4', 'snorm16x4', 'float32x2', 'float32x2', 'uint32'] as const)[
      shaderLocation
    ],
  })),
};

export const layoutsFor = oncePerDevice((device) => {
  const { VERTEX, FRAGMENT } = GPUShaderStage;
  const layout = (label: string, ...entries: Partial<GPUBindGroupLayoutEntry>[]) =>
    device.createBindGroupLayout({
      label,
      entries: entries.map((entry, binding) => ({ visibility: FRAGMENT, ...entry, binding })),
    });
  const uniform = { visibility: VERTEX | FRAGMENT, buffer: {} };
  const map = [{ texture: {} }, { sampler: {} }];
  const depth = [
    { texture: { sampleType: 'depth' } },
    { sampler: { type: 'comparison' } },
  ] as const;
  return {
    scene: layout('scene', uniform, uniform, uniform, ...map),
    look: layout('look', uniform, ...MAPS.flatMap(() => map), uniform),
    shadows: layout('shadows', ...depth, ...map),
    layers: layout('layers', depth[0], depth[0]),
  };
});

/** Those for materials with alpha are functions, which compile when they are first needed. */
export const pipelinesFor = oncePerDevice(async (device, format: GPUTextureFormat) => {
  const { name: label, code } = renderSceneShader;
  const module = device.createShaderModule({ label, code });
  const { scene, look, shadows, layers } = layoutsFor(device);
  const layout = device.createPipelineLayout({ bindGroupLayouts: [scene, look, shadows] });
  const stage = (entryPoint: string) => ({ module, entryPoint });
  const depth = (format: GPUTextureFormat, depthWriteEnabled: boolean) =>
    ({ format, depthWriteEnabled, depthCompare: 'less' }) as const;
  const over = { dstFactor: 'one-minus-src-alpha' } as const;
  const blended = [{ format, blend: { color: over, alpha: over } }];
  const inPicture = { layout, multisample: { count: SAMPLES } };

  const casting = {
    layout: device.createPipelineLayout({ bindGroupLayouts: [scene, look] }),
    vertex: { ...stage('placeInLight'), buffers: [CORNERS] },
    depthStencil: depth(SHADOW_FORMAT, true),
  };
  const surface = { vertex: { ...stage('placeSurface'), buffers: [CORNERS] } };
  const layered = {
    ...surface,
    layout: device.createPipelineLayout({ bindGroupLayouts: [scene, look, shadows, layers] }),
  };
  const now = (descriptor: GPURenderPipelineDescriptor) =>
    device.createRenderPipelineAsync({ label, ...descriptor });
  const later = (descriptor: GPURenderPipelineDescriptor) => {
    let pipeline: GPURenderPipeline;
    return () => (pipeline ??= device.createRenderPipeline({ label, ...descriptor }));
  };

  const [shadow, solid, floorShadow, floor] = await Promise.all([
    now(casting),
    now({
      ...inPicture,
      ...surface,
      fragment: { ...stage('shadeSolid'), targets: [{ format }] },
      depthStencil: depth(DEPTH_FORMAT, true),
    }),
    now({
      layout,
      primitive: { topology: 'triangle-strip' },
      vertex: stage('coverFloor'),
      fragment: { ...stage('shadowFloor'), targets: [{ format: FLOOR_FORMAT }] },
    }),
    now({
      ...inPicture,
      primitive: { topology: 'triangle-strip', cullMode: 'back' },
      vertex: stage('placeFloor'),
      fragment: { ...stage('shadeFloor'), targets: blended },
      depthStencil: depth(DEPTH_FORMAT, false),
    }),
  ]);
  return {
    ...{ shadow, solid, floorShadow, floor },
    cutShadow: later({ ...casting, fragment: { ...stage('cutShadow'), targets: [] } }),
    peel: later({
      ...layered,
      fragment: { ...stage('peel'), targets: [] },
      depthStencil: depth(DEPTH_FORMAT, true),
    }),
    sheer: later({
      ...inPicture,
      ...layered,
      fragment: { ...stage('shadeSheer'), targets: blended },
      depthStencil: depth(DEPTH_FORMAT, false),
    }),
  };
});
