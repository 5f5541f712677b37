/** Remembers what `make` returns, so that the elements that share a device share it too. */
export function oncePerDevice<T, Key = void>(make: (device: GPUDevice, key: Key) => T) {
  const caches = new WeakMap<GPUDevice, Map<Key, T>>();
  return (device: GPUDevice, key: Key): T => {
    const cache = caches.get(device) ?? new Map<Key, T>();
    const value = cache.get(key) ?? make(device, key);
    caches.set(device, cache.set(key, value));
    return value;
  };
}

/** Binds `resources` in order, from binding 0. */
export function bindGroup(
  device: GPUDevice,
  layout: GPUBindGroupLayout,
  ...resources: GPUBindingResource[]
): GPUBindGroup {
  const entries = resources.map((resource, binding) => ({ binding, resource }));
  return device.createBindGroup({ label: layout.label, layout, entries });
}

/** `wrap` is the address modes of u and v, joined by a comma. */
export const samplerFor = oncePerDevice((device, wrap: string) => {
  const [addressModeU, addressModeV] = wrap.split(',') as GPUAddressMode[];
  const filters = { minFilter: 'linear', magFilter: 'linear', mipmapFilter: 'linear' } as const;
  return device.createSampler({ ...filters, addressModeU, addressModeV, maxAnisotropy: 8 });
});

/** Bound where there is no map, and never read. */
export const blankFor = oncePerDevice((device) => {
  const usage = GPUTextureUsage.TEXTURE_BINDING;
  return device
    .createTexture({ label: 'no map', size: [1], format: 'rgba8unorm', usage })
    .createView();
});

export const clearedDepth = (view: GPUTextureView, depthStoreOp: GPUStoreOp) =>
  ({ view, depthClearValue: 1, depthLoadOp: 'clear', depthStoreOp }) as const;
