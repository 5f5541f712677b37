/** Compares installed packages with a lock file. */
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

export const INSTALL = 'npm ci --include=dev --no-audit --no-fund';

const packagesIn = (file) => (existsSync(file) ? JSON.parse(readFileSync(file)).packages : {});

/** Whether the folder `modules` has every package of `lockFile`, at its version. */
export function satisfies(modules, lockFile) {
  const installed = packagesIn(join(modules, '.package-lock.json'));
  return Object.entries(packagesIn(lockFile)).every(
    ([path, { version, optional }]) => !path || optional || installed[path]?.version === version,
  );
}
