/** Finds a Chromium, and knows how to start it or a Firefox with WebGPU. */
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable', 'chrome'];

/** The file of the program `name`, if it is on PATH. */
export const onPath = (name) =>
  (process.env.PATH ?? '')
    .split(delimiter)
    .map((folder) => join(folder, name))
    .find((file) => existsSync(file));

/** The one in `CHROME_PATH`, else one on PATH, else Playwright's, else `undefined`. */
export function findBrowser() {
  const { CHROME_PATH } = process.env;
  if (CHROME_PATH) {
    if (existsSync(CHROME_PATH)) return CHROME_PATH;
    throw new Error(`CHROME_PATH is ${CHROME_PATH}, and there is no such file.`);
  }
  return [...NAMES.map(onPath), chromium.executablePath()].find((file) => file && existsSync(file));
}

/** Headless Chromium on Linux needs all of these, or drawing loses the device with no error. */
const SOFTWARE = [
  '--enable-features=Vulkan',
  '--use-angle=swiftshader',
  '--use-vulkan=swiftshader',
];

/**
 * Dawn then clears workgroup memory by a loop of its own. SwiftShader would unroll that, which makes
 * shaders compile slower, and small steps take twice as long.
 */
const QUICK_CLEARING =
  '--disable-dawn-features=use_vulkan_zero_initialize_workgroup_memory_extension';

/** `asVisitor` leaves out what makes it faster than a visitor's browser, for timing. */
export function launchOptions({ asVisitor = false } = {}) {
  return {
    executablePath: findBrowser(),
    // Chromium works only with its own software driver.
    env: { ...process.env, VK_ICD_FILENAMES: undefined },
    args: [
      '--enable-unsafe-webgpu',
      ...(process.platform === 'linux' ? SOFTWARE : []),
      ...(asVisitor ? [] : [QUICK_CLEARING]),
      '--disable-quic',
      '--no-first-run',
      '--disable-background-networking',
      '--disable-component-update',
      '--disable-sync',
    ],
  };
}
