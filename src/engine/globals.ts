/** In the engine's bundles these stand in for the globals of the same names, which Node lacks or limits. */
export { fetchOrRead as fetch } from './host.ts';

// The WebGPU specification fixes the values.
export const GPUBufferUsage = {
  MAP_READ: 0x1,
  MAP_WRITE: 0x2,
  COPY_SRC: 0x4,
  COPY_DST: 0x8,
  INDEX: 0x10,
  VERTEX: 0x20,
  UNIFORM: 0x40,
  STORAGE: 0x80,
  INDIRECT: 0x100,
  QUERY_RESOLVE: 0x200,
};
export const GPUMapMode = { READ: 0x1, WRITE: 0x2 };
export const GPUShaderStage = { VERTEX: 0x1, FRAGMENT: 0x2, COMPUTE: 0x4 };
