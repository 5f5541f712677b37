/** Runs in Deno. It validates each module as it ships, and makes a pipeline of each kernel. */
import * as generated from '../../src/generated/shaders.ts';

const adapter = await navigator.gpu.requestAdapter();
if (!adapter) throw new Error('WebGPU found no adapter. Install a Vulkan driver, or Chromium.');
const device = await adapter.requestDevice();

async function faultIn({ name: label, code, kernels }) {
  device.pushErrorScope('internal');
  device.pushErrorScope('validation');
  const module = device.createShaderModule({ label, code });
  for (const entryPoint of Object.keys(kernels)) {
    device.createComputePipeline({ label, layout: 'auto', compute: { module, entryPoint } });
  }
  const errors = await Promise.all([device.popErrorScope(), device.popErrorScope()]);
  return errors.find(Boolean)?.message;
}

if (!(await faultIn({ code: 'fn wrong() { _ = missing; }', kernels: {} }))) {
  throw new Error('A wrong shader was accepted, so this check would prove nothing.');
}

const shaders = Object.values(generated).filter(({ code }) => code);
let passed = 0;
for (const shader of shaders) {
  const fault = await faultIn(shader);
  if (fault) console.error(`${shader.name}: ${fault}\nREADABLE_WGSL=1 keeps the source's names.\n`);
  else passed++;
}
const kernels = shaders.flatMap((shader) => Object.keys(shader.kernels)).length;
console.log(`naga compiled ${passed} of ${shaders.length} modules, which have ${kernels} kernels.`);
if (passed === 0 || passed < shaders.length) process.exitCode = 1;
