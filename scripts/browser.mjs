/** Finds a Chromium, and knows how to start it with WebGPU. */
import { existsSync, realpathSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { chromium } from 'playwright';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable', 'chrome'];

/** The one in `CHROME_PATH`, else one on PATH, else Playwright's, else `undefined`. */
export function findBrowser() {
  const { CHROME_PATH, PATH = '' } = process.env;
  if (CHROME_PATH) {
    if (existsSync(CHROME_PATH)) return CHROME_PATH;
    throw new Error(`CHROME_PATH is ${CHROME_PATH}, and there is no such file.`);
  }
  const onPath = NAMES.flatMap((name) => PATH.split(delimiter).map((folder) => join(folder, name)));
  return [...onPath, chromium.executablePath()].find((file) => existsSync(file));
}

const DRIVER = 'vk_swiftshader_icd.json';

/** The environment in which another program finds Chromium's software Vulkan driver, if it has one. */
export function softwareDriver() {
  const browser = findBrowser();
  const folder = [browser && dirname(realpathSync(browser)), '/usr/lib/chromium'].find(
    (candidate) => candidate && existsSync(join(candidate, DRIVER)),
  );
  if (!folder) return undefined;
  const { LD_LIBRARY_PATH, VK_ICD_FILENAMES = join(folder, DRIVER) } = process.env;
  const libraries = [LD_LIBRARY_PATH, folder].filter(Boolean).join(delimiter);
  return { LD_LIBRARY_PATH: libraries, VK_ICD_FILENAMES };
}

/** Headless Chromium on Linux needs all of these, or drawing loses the device with no error. */
const SOFTWARE = [
  '--enable-features=Vulkan',
  '--use-angle=swiftshader',
  '--use-vulkan=swiftshader',
];

export function launchOptions() {
  return {
    executablePath: findBrowser(),
    args: [
      '--enable-unsafe-webgpu',
      ...(process.platform === 'linux' ? SOFTWARE : []),
      '--disable-quic',
      '--no-first-run',
      '--disable-background-networking',
      '--disable-component-update',
      '--disable-sync',
    ],
  };
}
