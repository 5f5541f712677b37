/** Packs the package, and installs it in projects outside the checkout. */
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import {
  cp,
  mkdir,
  mkdtemp,
  readdir,
  readFile,
  realpath,
  rm,
  symlink,
  writeFile,
} from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after } from 'node:test';
import { promisify } from 'node:util';
import { softwareDriver } from '../../scripts/vulkan.mjs';
import { launch, ROOT } from '../e2e/support.mjs';

export const scratch = await realpath(await mkdtemp(join(tmpdir(), 'cloth-sim-')));
export const browser = await launch();
after(() => Promise.all([browser.close(), rm(scratch, { recursive: true })]));

export async function runWith(variables, cwd, command, ...parameters) {
  const env = { ...process.env, ...variables };
  const { stdout } = await promisify(execFile)(command, parameters, { cwd, env }).catch((error) =>
    assert.fail(error.message + error.stdout),
  );
  return stdout.trim();
}

export const run = (...all) =>
  runWith({ npm_config_prefer_offline: 'true', npm_config_audit: 'false' }, ...all);

/** A new project that depends on `source`, and on the named packages of the checkout. */
export async function install(name, source, ...borrowed) {
  const folder = join(scratch, name);
  await cp(join(ROOT, 'test/package/app'), folder, { recursive: true });
  await writeFile(join(folder, 'package.json'), '{ "private": true, "type": "module" }');
  await run(folder, 'npm', 'install', source);
  await borrow(folder, ...borrowed);
  return folder;
}

export async function borrow(folder, ...names) {
  for (const each of names) {
    await mkdir(join(folder, 'node_modules', each, '..'), { recursive: true });
    await symlink(join(ROOT, 'node_modules', each), join(folder, 'node_modules', each), 'junction');
  }
}

/** Runs the installed command. */
export const clothSim = (folder, ...parameters) =>
  promisify(execFile)('npx', ['--no', '--', 'cloth-sim', ...parameters], {
    cwd: folder,
    env: { ...process.env, ...softwareDriver() },
  });

export const node = (folder, code) =>
  run(folder, process.execPath, '--input-type=module', '-e', code);

/** It is byte for byte the build that the other tests run in a browser. */
export async function assertInstalled(folder) {
  const packages = await readdir(join(folder, 'node_modules'));
  assert.deepEqual(
    packages.filter((name) => !name.startsWith('.')),
    ['cloth-sim'],
  );
  const files = await readdir(join(folder, 'node_modules/cloth-sim/dist'));
  assert.deepEqual(files, await readdir(join(ROOT, 'dist')));
  const imported = await node(folder, "console.log(typeof (await import('cloth-sim')).ClothSim)");
  assert.equal(imported, 'function');
  for (const name of files) {
    const [installed, built] = await Promise.all(
      [join(folder, 'node_modules/cloth-sim'), ROOT].map((root) =>
        readFile(join(root, 'dist', name)),
      ),
    );
    assert.ok(installed.equals(built), name);
  }
}

export function typecheck(folder, ...parameters) {
  const tsc = join(ROOT, 'node_modules/typescript/bin/tsc');
  const options = ['--noEmit', '--strict', '--skipDefaultLibCheck', '--module', 'nodenext'];
  return run(folder, process.execPath, tsc, ...options, ...parameters);
}

const packed = await run(ROOT, 'npm', 'pack', '--silent', '--pack-destination', scratch);
export const tarball = join(scratch, packed);
