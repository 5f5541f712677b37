import { bindingOf, type ReadOnlyBuffer } from './memory.ts';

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

/** The buffers of some bindings, by their WGSL names. Those that a kernel writes cannot be read-only. */
type BuffersFor<B extends Binding> = {
  readonly [E in B as Exclude<E['name'], 'argument'>]: E['type'] extends 'storage'
    ? GPUBuffer
    : ReadOnlyBuffer;
};

export type Kernels<S extends Shader> = {
  readonly [Entry in keyof S['kernels']]: Kernel<BuffersFor<S['kernels'][Entry][number]>>;
};

/** To change one of them, make a new object: bind groups are cached on it. */
export type Buffers = Readonly<Record<string, ReadOnlyBuffer>>;

/** How many values the `argument` uniform of `gpu/dispatch.wgsl` can take, and the bytes between two. */
const ARGUMENTS = 256;
const ARGUMENT_STRIDE = 256;

interface DeviceCache {
  arguments: GPUBuffer;
  shaders: Map<Shader, Promise<unknown>>;
}

const caches = new WeakMap<GPUDevice, DeviceCache>();

function cacheOf(device: GPUDevice): DeviceCache {
  let cache = caches.get(device);
  if (!cache) {
    const table = new Uint32Array((ARGUMENTS * ARGUMENT_STRIDE) / 4);
    for (let n = 0; n < ARGUMENTS; n++) table[(n * ARGUMENT_STRIDE) / 4] = n;
    const usage = GPUBufferUsage.UNIFORM | GPUBufferUsage.COPY_DST;
    const buffer = device.createBuffer({ label: 'arguments', size: table.byteLength, usage });
    device.queue.writeBuffer(buffer, 0, table);
    caches.set(device, (cache = { arguments: buffer, shaders: new Map() }));
  }
  return cache;
}

/** One compute entry point. `Bound` lists the buffers it binds, so a missing one is a type error. */
export class Kernel<in Bound extends Buffers> {
  readonly #groups = new WeakMap<object, GPUBindGroup>();
  readonly #takesArgument: boolean;

  constructor(
    private readonly device: GPUDevice,
    private readonly pipeline: GPUComputePipeline,
    private readonly bindings: readonly Binding[],
  ) {
    this.#takesArgument = bindings.some(({ name }) => name === 'argument');
  }

  bind(pass: GPUComputePassEncoder, buffers: Bound, argument: number): void {
    let group = this.#groups.get(buffers);
    if (!group) this.#groups.set(buffers, (group = this.#createGroup(buffers)));
    pass.setPipeline(this.pipeline);
    pass.setBindGroup(0, group, this.#takesArgument ? [argument * ARGUMENT_STRIDE] : []);
  }

  /** The names and sizes of the buffers that it binds. */
  sizesIn(buffers: Partial<Buffers>): [string, number][] {
    return this.bindings.map(({ name }) => [name, buffers[name]?.size ?? 0]);
  }

  #createGroup(buffers: Buffers): GPUBindGroup {
    const argument = { buffer: cacheOf(this.device).arguments, size: 4 };
    return this.device.createBindGroup({
      label: this.pipeline.label,
      layout: this.pipeline.getBindGroupLayout(0),
      entries: this.bindings.map(({ name, binding }) => ({
        binding,
        resource: name === 'argument' ? argument : bindingOf(buffers[name]),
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
      buffer: { type, hasDynamicOffset: name === 'argument' },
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
