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
  shaders: Map<Shader, unknown>;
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
  #pipeline?: GPUComputePipeline;
  #compiling?: Promise<void>;

  constructor(
    private readonly device: GPUDevice,
    readonly label: string,
    private readonly stage: () => GPUProgrammableStage,
    private readonly bindings: readonly Binding[],
  ) {
    this.#takesArgument = bindings.some(({ name }) => name === 'argument');
  }

  /** Compiles it in the background. Otherwise its first dispatch does, and all later GPU work waits for that. */
  compile(): Promise<void> {
    if (this.#pipeline) return Promise.resolve();
    return (this.#compiling ??= this.device
      .createComputePipelineAsync(this.#describe())
      .then((pipeline) => void (this.#pipeline ??= pipeline)));
  }

  bind(pass: GPUComputePassEncoder, buffers: Bound, argument: number): void {
    const pipeline = (this.#pipeline ??= this.device.createComputePipeline(this.#describe()));
    let group = this.#groups.get(buffers);
    if (!group) this.#groups.set(buffers, (group = this.#createGroup(pipeline, buffers)));
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, group, this.#takesArgument ? [argument * ARGUMENT_STRIDE] : []);
  }

  /** The names and sizes of the buffers that it binds. */
  sizesIn(buffers: Partial<Buffers>): [string, number][] {
    return this.bindings.map(({ name }) => [name, buffers[name]?.size ?? 0]);
  }

  #describe(): GPUComputePipelineDescriptor {
    const { device, label } = this;
    const entries = this.bindings.map(({ name, binding, type }) => ({
      binding,
      visibility: GPUShaderStage.COMPUTE,
      buffer: { type, hasDynamicOffset: name === 'argument' },
    }));
    const bindGroupLayouts = [device.createBindGroupLayout({ label, entries })];
    const layout = device.createPipelineLayout({ label, bindGroupLayouts });
    return { label, layout, compute: this.stage() };
  }

  #createGroup(pipeline: GPUComputePipeline, buffers: Buffers): GPUBindGroup {
    const argument = { buffer: cacheOf(this.device).arguments, size: 4 };
    return this.device.createBindGroup({
      label: this.label,
      layout: pipeline.getBindGroupLayout(0),
      entries: this.bindings.map(({ name, binding }) => ({
        binding,
        resource: name === 'argument' ? argument : bindingOf(buffers[name]),
      })),
    });
  }
}

/** A kernel, as far as compiling it goes. */
export type Compilable = Pick<Kernel<never>, 'compile'>;

export const compileAll = (kernels: readonly Compilable[]): Promise<unknown> =>
  Promise.all(kernels.map((kernel) => kernel.compile()));

/** The kernels of a shader, which all users of a device share. `constants` are its overrides on that device. */
export function kernelsOf<S extends Shader>(
  device: GPUDevice,
  shader: S,
  constants?: Record<string, number>,
): Kernels<S> {
  const { shaders } = cacheOf(device);
  if (!shaders.has(shader)) {
    let module: GPUShaderModule | undefined;
    const kernels = Object.entries(shader.kernels).map(([entryPoint, bindings]) => {
      const stage = () => {
        module ??= device.createShaderModule({ label: shader.name, code: shader.code });
        return { module, entryPoint, ...(constants && { constants }) };
      };
      return [entryPoint, new Kernel(device, `${shader.name}:${entryPoint}`, stage, bindings)];
    });
    shaders.set(shader, Object.fromEntries(kernels));
  }
  return shaders.get(shader) as Kernels<S>;
}
