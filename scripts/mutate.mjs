/**
 * Breaks the proof in one way at a time, in a copy of the source, and prints the test that notices.
 * Usage: npm run mutate -- [WORDS], for the breaks whose names have those words.
 */
import { spawnSync } from 'node:child_process';
import { cp, mkdtemp, readFile, rm, symlink, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { MUTATIONS } from '../test/safety/mutations.mjs';

const COPIED = ['bench', 'demo', 'scripts', 'shaders', 'src', 'test'];
const CONFIGURATION = ['.mocharc.json', 'package.json', 'package-lock.json', 'tsconfig.json'];

const words = process.argv.slice(2).join(' ');
const chosen = MUTATIONS.filter(([name]) => name.includes(words));
if (chosen.length === 0) {
  console.error(`No break in test/safety/mutations.mjs has "${words}" in its name.`);
  process.exit(2);
}

const copy = await mkdtemp(join(tmpdir(), 'cloth-sim-mutant-'));

/** The first test of `test/safety` that fails on an assertion, if any does. */
async function firstFailure() {
  const output = join(copy, 'report.json');
  await rm(output, { force: true });
  const report = ['--reporter', 'json', '--reporter-option', `output=${output}`];
  const tests = ['test/safety', '--ignore', '**/mutations.test.js', '--bail'];
  const options = { cwd: copy, env: { ...process.env, READABLE_WGSL: '1' } };
  spawnSync(process.execPath, ['node_modules/mocha/bin/mocha.js', ...tests, ...report], options);
  const [failure] = JSON.parse(await readFile(output, 'utf8')).failures;
  // A break that does not compile has shown nothing.
  if (failure && !/AssertionError|Property failed/.test(failure.err.stack)) {
    throw new Error(failure.err.stack);
  }
  return failure?.fullTitle;
}

try {
  for (const name of [...COPIED, ...CONFIGURATION]) {
    await cp(name, join(copy, name), { recursive: true });
  }
  await symlink(resolve('node_modules'), join(copy, 'node_modules'), 'junction');
  const broken = await firstFailure();
  if (broken) throw new Error(`"${broken}" fails with nothing broken.`);

  for (const [name, file, text, replacement] of chosen) {
    const source = await readFile(file, 'utf8');
    await writeFile(join(copy, file), source.replace(text, replacement));
    const failure = await firstFailure();
    await writeFile(join(copy, file), source);
    console.log(`${name}: ${failure ?? 'NOT CAUGHT'}`);
    if (!failure) process.exitCode = 1;
  }
} finally {
  await rm(copy, { recursive: true });
}
