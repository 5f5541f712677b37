import { renderSceneShader } from '../generated/shaders.ts';

export const SAMPLES = 4;
export const DEPTH_FORMAT = 'depth32float';

export type Pipelines = Awaited<ReturnType<typeof createPipelines>>;

/** The cloth reads the simulation's own buffers. A collider has the vertex buffer of `corners.ts`. */
const CORNERS = {
  placeCloth: [],
  placeCollider: [
    {
      arrayStride: 24,
      attributes: [
        { shaderLocation: 0, offset: 0, format: 'float32x3' },
        { shaderLocation: 1, offset: 12, format: 'float32x3' },
      ],
    },
  ],
} satisfies Record<string, GPUVertexBufferLayout[]>;

function createLayouts(device: GPUDevice) {
  const { VERTEX, FRAGMENT } = GPUShaderStage;
  const layout = (label: string, ...entries: Omit<GPUBindGroupLayoutEntry, 'binding'>[]) =>
    device.createBindGroupLayout({
      label,
      entries: entries.map((entry, binding) => ({ ...entry, binding })),
    });
  const uniform = { visibility: VERTEX | FRAGMENT, buffer: {} };
  const storage = { visibility: VERTEX, buffer: { type: 'read-only-storage' } } as const;
  return {
    scene: layout('scene', uniform, storage, storage, storage, storage, storage),
    look: layout(
      'look',
      uniform,
      { visibility: FRAGMENT, texture: {} },
      { visibility: FRAGMENT, sampler: {} },
    ),
    shadow: layout(
      'shadow map',
      { visibility: FRAGMENT, texture: { sampleType: 'depth' } },
      { visibility: FRAGMENT, sampler: { type: 'comparison' } },
    ),
  };
}

export async function createPipelines(device: GPUDevice, format: GPUTextureFormat) {
  const { name: label, code } = renderSceneShader;
  const module = device.createShaderModule({ label, code });
  const layouts = createLayouts(device);
  const layoutOf = (...bindGroupLayouts: GPUBindGroupLayout[]) =>
    device.createPipelineLayout({ label, bindGroupLayouts });
  const depthStencil = {
    format: DEPTH_FORMAT,
    depthWriteEnabled: true,
    depthCompare: 'less',
  } as const;
  const shaded = {
    layout: layoutOf(layouts.scene, layouts.look, layouts.shadow),
    multisample: { count: SAMPLES },
    depthStencil,
  };

  const surface = async (entryPoint: keyof typeof CORNERS) => {
    const vertex = { module, entryPoint, buffers: CORNERS[entryPoint] };
    const [shadow, picture] = await Promise.all([
      device.createRenderPipelineAsync({
        label: `${entryPoint} shadow`,
        layout: layoutOf(layouts.scene, layouts.look),
        vertex: { ...vertex, constants: { fromLight: 1 } },
        depthStencil,
      }),
      device.createRenderPipelineAsync({
        ...shaded,
        label: entryPoint,
        vertex,
        fragment: { module, entryPoint: 'shadeSurface', targets: [{ format }] },
      }),
    ]);
    return { shadow, picture };
  };
  const [cloth, collider, floor] = await Promise.all([
    surface('placeCloth'),
    surface('placeCollider'),
    device.createRenderPipelineAsync({
      ...shaded,
      label: 'floor',
      primitive: { topology: 'triangle-strip' },
      depthStencil: { ...depthStencil, depthWriteEnabled: false },
      vertex: { module, entryPoint: 'placeFloor' },
      fragment: { module, entryPoint: 'shadeFloor', targets: [{ format }] },
    }),
  ]);
  return { layouts, cloth, collider, floor };
}
