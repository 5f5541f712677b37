import { ClothError, messageOf } from '../scene/errors.ts';

/** A device with WebGPU's default limits, but buffers as large as the adapter has. The options are for the benchmark. */
export async function requestDevice(
  gpu: GPU | undefined,
  { timestamps = false, defaultLimits = false } = {},
): Promise<GPUDevice> {
  if (!gpu) throw new ClothError('no-webgpu', 'This browser does not offer WebGPU to workers.');
  const powerPreference = 'high-performance';
  // Many phones have WebGPU only in compatibility mode.
  const adapter =
    (await gpu.requestAdapter({ powerPreference })) ??
    (await gpu.requestAdapter({ powerPreference, featureLevel: 'compatibility' }));
  if (!adapter) {
    throw new ClothError('no-webgpu', 'WebGPU found no graphics adapter that it may use.');
  }
  const timed = timestamps && adapter.features.has('timestamp-query');
  const { maxBufferSize, maxStorageBufferBindingSize } = adapter.limits;
  try {
    return await adapter.requestDevice({
      label: 'cloth-sim',
      requiredFeatures: timed ? ['timestamp-query'] : [],
      requiredLimits: defaultLimits ? {} : { maxBufferSize, maxStorageBufferBindingSize },
    });
  } catch (cause) {
    throw new ClothError('no-webgpu', `WebGPU could not open the adapter: ${messageOf(cause)}`);
  }
}

/**
 * Runs synchronous GPU calls, and rejects if WebGPU refuses one of them. WebGPU otherwise drops
 * invalid work without a word, which would look like frozen cloth.
 */
export async function checked<T>(device: GPUDevice, work: () => T): Promise<T> {
  device.pushErrorScope('out-of-memory');
  device.pushErrorScope('validation');
  let result: T;
  let errors: Promise<(GPUError | null)[]>;
  try {
    result = work();
  } finally {
    errors = Promise.all([device.popErrorScope(), device.popErrorScope()]);
  }
  const [invalid, outOfMemory] = await errors;
  if (outOfMemory) throw new ClothError('too-large', 'The GPU has too little memory for the mesh.');
  if (invalid) throw new Error(`WebGPU refused a command: ${invalid.message}`);
  return result;
}
