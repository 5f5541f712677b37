/** WebGPU in Node, on the machine's GPU or else on the software driver that Chromium ships. */
import { spawnSync } from 'node:child_process';
import { existsSync, realpathSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { create, globals } from 'webgpu';
import { requestDevice } from '../build/engine.js';

const DRIVER = 'vk_swiftshader_icd.json';

Object.assign(globalThis, globals);
/** Dawn crashes the process if this is collected. */
export const gpu = create([]);

/** The Vulkan loader reads its settings when the process starts, so this runs the command again. */
async function rerunInSoftware() {
  const { findBrowser } = await import('../scripts/browser.mjs');
  const browser = findBrowser();
  const folder = [browser && dirname(realpathSync(browser)), '/usr/lib/chromium'].find(
    (candidate) => candidate && existsSync(join(candidate, DRIVER)),
  );
  const { LD_LIBRARY_PATH = '', VK_ICD_FILENAMES } = process.env;
  if (!folder || LD_LIBRARY_PATH.split(delimiter).includes(folder)) {
    console.error('WebGPU found no adapter. Install a Vulkan driver, or Chromium for its own.');
    process.exit(1);
  }
  const env = {
    ...process.env,
    LD_LIBRARY_PATH: [LD_LIBRARY_PATH, folder].filter(Boolean).join(delimiter),
    VK_ICD_FILENAMES: VK_ICD_FILENAMES ?? join(folder, DRIVER),
  };
  const { status } = spawnSync(process.execPath, process.argv.slice(1), { env, stdio: 'inherit' });
  process.exit(status ?? 1);
}

export const adapterName = ({ adapterInfo: { device, description } }) =>
  [device, description].filter(Boolean).join(', ');

/** Opens a device, and prints which one it is. */
export async function openDevice() {
  if (!(await gpu.requestAdapter())) await rerunInSoftware();
  const device = await requestDevice(gpu, { timestamps: true });
  console.log(`Adapter: ${adapterName(device)}\n`);
  return device;
}
