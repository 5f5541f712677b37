/**
 * While the `webgpu` package waits for the GPU, it polls through the global `setImmediate` without
 * a pause. That takes a whole core from a software driver, so here each poll sleeps first.
 */
const PAUSE_MS = 0.3;

const { setImmediate } = globalThis;
const unchanging = new Int32Array(new SharedArrayBuffer(4));
const isNative = (callback) => String(callback).includes('[native code]');

globalThis.setImmediate = (callback, ...rest) => {
  if (isNative(callback)) setImmediate(() => Atomics.wait(unchanging, 0, 0, PAUSE_MS));
  return setImmediate(callback, ...rest);
};
