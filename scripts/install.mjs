/** Runs `npm ci` if the packages are missing or are not those of the lock file. */
import { execSync } from 'node:child_process';
import { INSTALL, satisfies } from './packages.mjs';

if (!satisfies('node_modules', 'package-lock.json')) execSync(INSTALL, { stdio: 'inherit' });
