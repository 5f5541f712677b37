/** A Vulkan driver that runs on the processor, for WebGPU outside the browser where there is no GPU. */
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, realpathSync, rmSync, symlinkSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { findBrowser, onPath } from './browser.mjs';

const PREFIX = fileURLToPath(new URL('../build/lavapipe', import.meta.url));
const PACKAGES = ['mesa-lavapipe', 'libvulkan-loader'];
/** The loader has a folder to itself, so that conda's other libraries do not replace the system's. */
const LOADER = join(PREFIX, 'loader');

function installLavapipe() {
  const micromamba = process.platform === 'linux' && onPath('micromamba');
  if (!micromamba) return false;
  console.error(`Installing ${PACKAGES.join(' and ')} from conda-forge in ${PREFIX}`);
  rmSync(PREFIX, { recursive: true, force: true });
  const options = ['--yes', '--quiet', '--override-channels', '--channel', 'conda-forge'];
  const command = ['create', ...options, '--prefix', PREFIX, ...PACKAGES];
  if (spawnSync(micromamba, command, { stdio: ['ignore', 2, 2] }).status !== 0) {
    console.error("That failed, so Chromium's slower driver is used.");
    return false;
  }
  mkdirSync(LOADER);
  symlinkSync('../lib/libvulkan.so.1', join(LOADER, 'libvulkan.so.1'));
  return true;
}

/** Mesa's driver. It is about ten times as fast as SwiftShader. */
function lavapipe() {
  if (!existsSync(LOADER) && !installLavapipe()) return undefined;
  const folder = join(PREFIX, 'share/vulkan/icd.d');
  return { loader: LOADER, driver: join(folder, readdirSync(folder)[0]) };
}

/** The driver that comes with Chromium. */
function swiftShader() {
  const browser = findBrowser();
  return [browser && dirname(realpathSync(browser)), '/usr/lib/chromium']
    .filter(Boolean)
    .map((loader) => ({ loader, driver: join(loader, 'vk_swiftshader_icd.json') }))
    .find(({ driver }) => existsSync(driver));
}

/**
 * The environment in which a program finds a loader and a software driver, or `undefined` if there
 * is none to be had. A `VK_ICD_FILENAMES` that is already set stays.
 */
export function softwareDriver() {
  const found = lavapipe() ?? swiftShader();
  if (!found) return undefined;
  const { LD_LIBRARY_PATH, VK_ICD_FILENAMES = found.driver } = process.env;
  const libraries = [LD_LIBRARY_PATH, found.loader].filter(Boolean).join(delimiter);
  return { LD_LIBRARY_PATH: libraries, VK_ICD_FILENAMES };
}
