/** WebGPU in Node, on the machine's GPU or else on the software driver that Chromium ships. */
import { spawnSync } from 'node:child_process';
import { create, globals } from 'webgpu';
import { requestDevice } from '../build/engine.js';

Object.assign(globalThis, globals);
/** Dawn crashes the process if this is collected. */
export const gpu = create([]);

/** The Vulkan loader reads its settings when the process starts, so this runs the command again. */
async function rerunInSoftware() {
  const { softwareDriver } = await import('../scripts/browser.mjs');
  const driver = softwareDriver();
  if (!driver || process.env.RERUN_IN_SOFTWARE) {
    console.error('WebGPU found no adapter. Install a Vulkan driver, or Chromium for its own.');
    process.exit(1);
  }
  const env = { ...process.env, ...driver, RERUN_IN_SOFTWARE: '1' };
  const { status } = spawnSync(process.execPath, process.argv.slice(1), { env, stdio: 'inherit' });
  process.exit(status ?? 1);
}

export const adapterName = ({ adapterInfo: { device, description } }) =>
  [device, description].filter(Boolean).join(', ');

/** Opens a device, and prints which one it is. */
export async function openDevice(options) {
  if (!(await gpu.requestAdapter())) await rerunInSoftware();
  const device = await requestDevice(gpu, { timestamps: true, ...options });
  console.log(`Adapter: ${adapterName(device)}\n`);
  return device;
}
