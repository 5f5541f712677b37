/** Runs `npm ci` if the packages are missing or are not those of the lock file. */
import { execSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';

const packagesIn = (file) => (existsSync(file) ? JSON.parse(readFileSync(file)).packages : {});

const installed = packagesIn('node_modules/.package-lock.json');
const upToDate = Object.entries(packagesIn('package-lock.json')).every(
  ([path, { version, optional }]) => !path || optional || installed[path]?.version === version,
);
if (!upToDate) execSync('npm ci --include=dev --no-audit --no-fund', { stdio: 'inherit' });
