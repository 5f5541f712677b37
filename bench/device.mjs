/** WebGPU in Node, on the machine's GPU or else on a software driver. */
import { spawnSync } from 'node:child_process';
import { create, globals } from 'webgpu';
import { requestDevice } from '../build/engine.js';

Object.assign(globalThis, globals);
/** Dawn crashes the process if this is collected. */
export const gpu = create([]);

/**
 * Returns if WebGPU has an adapter. If not, it runs the command again on a software driver and
 * exits, since the path to the Vulkan loader is read when a process starts.
 */
export async function ensureAdapter() {
  const adapter = await gpu.requestAdapter();
  if (adapter?.info.isFallbackAdapter) await import('./calm-polling.mjs');
  if (adapter) return;
  const { softwareDriver } = await import('../scripts/vulkan.mjs');
  const driver = softwareDriver();
  if (!driver || process.env.RERUN_IN_SOFTWARE) {
    console.error('WebGPU found no adapter. Install a Vulkan driver, or Chromium for its own.');
    process.exit(1);
  }
  const env = { ...process.env, ...driver, RERUN_IN_SOFTWARE: '1' };
  const command = [...process.execArgv, ...process.argv.slice(1)];
  const { status } = spawnSync(process.execPath, command, { env, stdio: 'inherit' });
  process.exit(status ?? 1);
}

export const adapterName = ({ adapterInfo: { device, description } }) =>
  [device, description].filter(Boolean).join(', ');

/** Opens a device, and prints which one it is. */
export async function openDevice(options) {
  await ensureAdapter();
  const device = await requestDevice(gpu, { timestamps: true, ...options });
  console.log(`Adapter: ${adapterName(device)}\n`);
  return device;
}
