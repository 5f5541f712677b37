import { esbuildPlugin } from '@web/dev-server-esbuild';
import { playwrightLauncher } from '@web/test-runner-playwright';
import { transform } from 'esbuild';
import { launchOptions } from './scripts/browser.mjs';
import { generateShaders } from './scripts/link-shaders.mjs';

const MINUTES = 60_000;

/** Serves the tests' own WGSL, which may import the project's, as the module `/probes.js`. */
const probes = {
  name: 'probes',
  async serve({ path }) {
    if (path !== '/probes.js') return undefined;
    const folders = ['shaders/', 'test/shaders/'].map((folder) => new URL(folder, import.meta.url));
    return (await transform(await generateShaders(...folders), { loader: 'ts' })).code;
  },
};

/** Lets a test see what the compositor shows, which a canvas in a worker does not reveal. */
const screenshots = {
  name: 'screenshots',
  async executeCommand({ command, payload, session }) {
    if (command !== 'screenshot') return undefined;
    const page = session.browser.getPage(session.id);
    return (await page.screenshot({ clip: payload })).toString('base64');
  },
};

const chromium = () => [
  playwrightLauncher({ product: 'chromium', launchOptions: launchOptions() }),
];

/** A browser has one GPU process, which small scenes do not keep busy. So two take half each. */
const PHYSICS = 'test/{colliders,collision,dynamics}/*.test.js';
const halves = [
  { name: 'physics', files: PHYSICS, browsers: chromium() },
  { name: 'rest', files: ['test/**/*.test.js', `!${PHYSICS}`], browsers: chromium() },
];

export default {
  groups: process.argv.includes('--files') ? [] : halves,
  hostname: '127.0.0.1',
  nodeResolve: true,
  concurrency: 1,
  browsers: chromium(),
  plugins: [esbuildPlugin({ ts: true, tsconfig: 'tsconfig.json' }), probes, screenshots],
  testFramework: { config: { timeout: 3 * MINUTES } },
  testsFinishTimeout: 8 * MINUTES,
};
