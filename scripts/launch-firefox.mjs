/** Starts Firefox with WebGPU on. Playwright needs its own build of Firefox, so Puppeteer drives this one. */
import { launch } from 'puppeteer-core';
import { softwareDriver } from './vulkan.mjs';

/** The Firefox at `FIREFOX_PATH`. It has no software driver of its own, so it is given the one that Node uses. */
export async function launchFirefox(preferences) {
  const executablePath = process.env.FIREFOX_PATH;
  if (!executablePath) throw new Error('Set FIREFOX_PATH to the Firefox program.');
  return launch({
    browser: 'firefox',
    executablePath,
    env: { ...process.env, ...softwareDriver() },
    extraPrefsFirefox: {
      'dom.webgpu.enabled': true,
      'gfx.webgpu.ignore-blocklist': true,
      ...preferences,
    },
    defaultViewport: { width: 1200, height: 750 },
    protocolTimeout: 600_000,
  });
}
