import { esbuildPlugin } from '@web/dev-server-esbuild';
import { playwrightLauncher } from '@web/test-runner-playwright';
import { launchOptions } from './scripts/browser.mjs';
import './scripts/build.mjs';
import { writeTestPages } from './scripts/test-pages.mjs';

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

/**
 * A browser has one GPU process, which small scenes do not keep busy. So `count` browsers act as
 * one, and each takes the next page when it is free.
 */
function pool(count) {
  const browsers = Array.from({ length: count }, () =>
    playwrightLauncher({ product: 'chromium', launchOptions: launchOptions() }),
  );
  const sessions = new Map();
  const toAll =
    (name) =>
    (...rest) =>
      Promise.all(browsers.map((one) => one[name](...rest)));
  const toOwner = (name) => (id) => (sessions.get(id) ?? browsers[0])[name](id);
  return {
    name: 'Chromium',
    type: 'playwright',
    concurrency: count,
    initialize: toAll('initialize'),
    stop: toAll('stop'),
    isActive: toOwner('isActive'),
    getPage: toOwner('getPage'),
    getBrowserUrl: toOwner('getBrowserUrl'),
    startDebugSession: (id, url) => browsers[0].startDebugSession(id, url),
    startSession(id, url) {
      const busy = [...sessions.values()];
      sessions.set(id, browsers.find((one) => !busy.includes(one)) ?? browsers[0]);
      return sessions.get(id).startSession(id, url);
    },
    stopSession: (id) => toOwner('stopSession')(id).finally(() => sessions.delete(id)),
  };
}

export default {
  files: writeTestPages(),
  hostname: '127.0.0.1',
  nodeResolve: true,
  browsers: [pool(2)],
  plugins: [esbuildPlugin({ ts: true, tsconfig: 'tsconfig.json' }), screenshots],
  testFramework: { config: { timeout: 3 * MINUTES } },
  testsFinishTimeout: 15 * MINUTES,
};
