import { esbuildPlugin } from '@web/dev-server-esbuild';
import { playwrightLauncher } from '@web/test-runner-playwright';
import { launchOptions } from './scripts/browser.mjs';
import './scripts/build.mjs';
import { writeTestPages } from './scripts/test-pages.mjs';

await import('./test/support/probes.mjs');

const MINUTES = 60_000;

/** Lets a test see what the compositor shows, which a canvas in a worker does not reveal. */
const screenshots = {
  name: 'screenshots',
  async executeCommand({ command, payload, session }) {
    if (command !== 'screenshot') return undefined;
    const page = session.browser.getPage(session.id);
    return (await page.screenshot({ clip: payload })).toString('base64');
  },
};

export default {
  files: writeTestPages(),
  hostname: '127.0.0.1',
  nodeResolve: true,
  browsers: [playwrightLauncher({ product: 'chromium', launchOptions: launchOptions() })],
  // The pages would only wait for each other, in the browser's one GPU process.
  concurrency: 1,
  plugins: [esbuildPlugin({ ts: true, tsconfig: 'tsconfig.json' }), screenshots],
  testFramework: { config: { timeout: 3 * MINUTES } },
  testsFinishTimeout: 15 * MINUTES,
};
