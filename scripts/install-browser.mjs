/** Installs a Chromium if there is none: Debian's when root, and otherwise Playwright's. */
import { execSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { findBrowser } from './browser.mjs';

const run = (command) =>
  execSync(command, {
    stdio: 'inherit',
    env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' },
  });

if (!findBrowser()) {
  // Ubuntu has apt too, but its "chromium" only points to a snap.
  const debian = existsSync('/etc/debian_version') && !existsSync('/etc/lsb-release');
  if (debian && process.getuid?.() === 0) {
    run('apt-get update -qq && apt-get install -y -qq --no-install-recommends chromium');
  } else {
    run('npx playwright install --no-shell chromium');
  }
}
