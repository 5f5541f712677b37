interface Binding {
  readonly name: string;
  readonly binding: number;
  readonly type: GPUBufferBindingType;
}

/** A linked WGSL module, with the bindings of each compute entry point. */
export interface Shader {
  readonly name: string;
  readonly code: string;
  readonly kernels: Readonly<Record<string, readonly Binding[]>>;
}

/** Buffers by their WGSL names. To change one, make a new object: bind groups are cached on it. */
export type Buffers<Name extends string> = Readonly<Record<Exclude<Name, 'turn'>, GPUBuffer>>;

export type Kernels<S extends Shader> = {
  readonly [Entry in keyof S['kernels']]: Kernel<S['kernels'][Entry][number]['name']>;
};

/** How many values the `turn` uniform of `gpu/dispatch.wgsl` can take. */
export const TURNS = 256;
const TURN_STRIDE = 256;

interface DeviceCache {
  turns: GPUBuffer;
  shaders: Map<Shader, Promise<unknown>>;
}

const caches = new WeakMap<GPUDevice, DeviceCache>();

function cacheOf(device: GPUDevice): DeviceCache {
  let cache = caches.get(device);
  if (!cache) {
    const table = new Uint32Array((TURNS * TURN_STRIDE) / 4);
    for (let turn = 0; turn < TURNS; turn++) table[(turn * TURN_STRIDE) / 4] = turn;
    const usage = GPUBufferUsage.UNIFORM | GPUBufferUsage.COPY_DST;
    const turns = device.createBuffer({ label: 'turns', size: table.byteLength, usage });
    device.queue.writeBuffer(turns, 0, table);
    caches.set(device, (cache = { turns, shaders: new Map() }));
  }
  return cache;
}

/** One compute entry point. `Name` lists the buffers it binds, so a missing one is a type error. */
export class Kernel<Name extends string> {
  readonly #groups = new WeakMap<object, GPUBindGroup>();
  readonly #takesTurn: boolean;

  constructor(
    private readonly device: GPUDevice,
    private readonly pipeline: GPUComputePipeline,
    private readonly bindings: readonly Binding[],
  ) {
    this.#takesTurn = bindings.some(({ name }) => name === 'turn');
  }

  bind(pass: GPUComputePassEncoder, buffers: Buffers<Name>, turn: number): void {
    let group = this.#groups.get(buffers);
    if (!group) this.#groups.set(buffers, (group = this.#createGroup(buffers)));
    pass.setPipeline(this.pipeline);
    pass.setBindGroup(0, group, this.#takesTurn ? [turn * TURN_STRIDE] : []);
  }

  /** The names and sizes of the buffers that it binds. */
  sizesIn(buffers: Readonly<Record<string, GPUBuffer | undefined>>): [string, number][] {
    return this.bindings.map(({ name }) => [name, buffers[name]?.size ?? 0]);
  }

  #createGroup(buffers: Readonly<Record<string, GPUBuffer>>): GPUBindGroup {
    const turns = { buffer: cacheOf(this.device).turns, size: 4 };
    return this.device.createBindGroup({
      label: this.pipeline.label,
      layout: this.pipeline.getBindGroupLayout(0),
      entries: this.bindings.map(({ name, binding }) => ({
        binding,
        resource: name === 'turn' ? turns : { buffer: buffers[name] },
      })),
    });
  }
}

async function compileKernels(device: GPUDevice, shader: Shader): Promise<unknown> {
  const module = device.createShaderModule({ label: shader.name, code: shader.code });
  const kernels = Object.entries(shader.kernels).map(async ([entryPoint, bindings]) => {
    const label = `${shader.name}:${entryPoint}`;
    const entries = bindings.map(({ name, binding, type }) => ({
      binding,
      visibility: GPUShaderStage.COMPUTE,
      buffer: { type, hasDynamicOffset: name === 'turn' },
    }));
    const bindGroupLayouts = [device.createBindGroupLayout({ label, entries })];
    const pipeline = await device.createComputePipelineAsync({
      label,
      layout: device.createPipelineLayout({ label, bindGroupLayouts }),
      compute: { module, entryPoint },
    });
    return [entryPoint, new Kernel(device, pipeline, bindings)];
  });
  return Object.fromEntries(await Promise.all(kernels));
}

/** Compiles every kernel of the given shaders, once for each device. */
export async function compile<Shaders extends Record<string, Shader>>(
  device: GPUDevice,
  shaders: Shaders,
): Promise<{ [Key in keyof Shaders]: Kernels<Shaders[Key]> }> {
  const compiled = cacheOf(device).shaders;
  const entries = Object.entries(shaders).map(async ([key, shader]) => {
    if (!compiled.has(shader)) compiled.set(shader, compileKernels(device, shader));
    return [key, await compiled.get(shader)] as const;
  });
  return Object.fromEntries(await Promise.all(entries)) as {
    [Key in keyof Shaders]: Kernels<Shaders[Key]>;
  };
}
