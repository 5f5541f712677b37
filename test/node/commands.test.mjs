import assert from 'node:assert/strict';
import { execSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdir, mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import { dressObj } from '../../demo/dress.js';

const run = (...command) => spawnSync(process.execPath, command, { encoding: 'utf8' });

/** Runs a script, and gives the cells of the table that it prints, by their row's first. */
function tableFrom(...command) {
  const { status, stdout, stderr } = run(...command);
  assert.equal(status, 0, stdout + stderr);
  const rows = stdout.split('\n').filter((line) => line.startsWith('|'));
  const cells = rows.map((row) =>
    row
      .split('|')
      .slice(1, -1)
      .map((cell) => cell.trim()),
  );
  return Object.fromEntries(cells.map(([name, ...rest]) => [name, rest]));
}

test('the corpus command runs the engine in Node, and prints a row for each mesh', async (t) => {
  const folder = await mkdtemp(join(tmpdir(), 'corpus-'));
  t.after(() => rm(folder, { recursive: true }));
  await writeFile(join(folder, 'dress.obj'), dressObj(0.08));
  await writeFile(join(folder, 'broken.obj'), 'v 1 2');
  const table = tableFrom('bench/corpus.mjs', folder, '--steps', '25');
  const cell = (heading) => table['dress.obj'][table.Mesh.indexOf(heading)];
  assert.equal(cell('Most'), '0');
  assert.ok(parseFloat(cell('Height')) < 90, 'it fell');
  assert.ok(Number(cell('ms/step')) > 0);
  assert.deepEqual(table['broken.obj'], ['format']);
});

test('the bench command prints the time of a step and of its stages, and the solver’s work', () => {
  const table = tableFrom('bench/bench.mjs', '--size', '5', '--steps', '3');
  const counts = ['Solver sweeps per step', '… in dynamics', 'Bytes moved per vertex in dynamics'];
  for (const row of ['Step, ms', '… dynamics, ms', '… neighbour search, ms', ...counts]) {
    assert.ok(
      table[row].every((ms) => Number(ms) > 0),
      row,
    );
  }
});

test('the bench command runs a commit by turns with the checkout, on a flag in flight', async (t) => {
  const folder = await mkdtemp(join(tmpdir(), 'against-'));
  t.after(() => rm(folder, { recursive: true }));
  const file = join(folder, 'report.json');
  const options = ['--against', 'HEAD', '--scale', '0.1', '--steps', '3', '--json', file];
  const table = tableFrom('bench/bench.mjs', 'flag', 'strip-30', ...options);
  const { against, scenes } = JSON.parse(await readFile(file, 'utf8'));
  assert.equal(against.hash, execSync('git rev-parse HEAD', { encoding: 'utf8' }).trim());
  assert.deepEqual(scenes['strip-30'].peers, {});
  for (const { steps, speed } of [scenes.flag, scenes.flag.against]) {
    assert.equal(steps, 3);
    assert.ok(speed > 0.5, `three steps from rest would reach 0.3 m/s, and it has ${speed}`);
  }
  for (const figure of ['Mean step, ms', 'Dynamics, ms', 'GPU bytes per vertex']) {
    const [own, other, ratio] = ['checkout', against.name, 'ratio'].map((row) =>
      parseFloat(table[`${figure}: ${row}`][0]),
    );
    assert.ok(Math.abs(own / other / ratio - 1) < 0.02, `${figure}: ${own} / ${other} = ${ratio}`);
  }
});

test('the bench command says why it cannot run against a commit', async (t) => {
  const folder = await mkdtemp(join(tmpdir(), 'broken-'));
  t.after(() => rm(folder, { recursive: true }));
  await mkdir(join(folder, 'scripts'));
  await writeFile(join(folder, 'scripts', 'build.mjs'), 'throw new Error("A slip.");');
  const repository = { GIT_DIR: join(folder, '.git'), GIT_INDEX_FILE: join(folder, '.git/index') };
  const author = '-c user.name=Test -c user.email=test@example.com -c commit.gpgsign=false';
  execSync(`git init -q && git add scripts && git ${author} commit -qm Break`, {
    cwd: folder,
    env: { ...process.env, ...repository },
    stdio: 'pipe',
  });

  for (const [revision, env, wanted, message] of [
    ['nowhere', repository, 2, /^There is no commit "nowhere"\./],
    ['HEAD', { PATH: folder }, 2, /^--against needs git/],
    ['HEAD', repository, 1, /^Commit \w{7} could not be built\.[^]*A slip\./],
  ]) {
    const command = ['bench/bench.mjs', '--against', revision];
    const settings = { encoding: 'utf8', env: { ...process.env, ...env } };
    const { status, stderr } = spawnSync(process.execPath, command, settings);
    assert.equal(status, wanted, stderr);
    assert.match(stderr, message);
  }
});

for (const name of ['bench', 'corpus', 'formats', 'resample', 'stress', 'validate']) {
  test(`the ${name} command answers --help and an unknown option with its usage`, () => {
    const help = run(`bench/${name}.mjs`, '--help');
    assert.equal(help.status, 0, help.stderr);
    assert.ok(help.stdout.startsWith(`Usage: npm run ${name} `), help.stdout);
    const mistake = run(`bench/${name}.mjs`, '--stepz');
    assert.equal(mistake.status, 2, mistake.stderr);
    assert.match(mistake.stderr, /^Unknown option '--stepz'/);
    assert.ok(mistake.stderr.endsWith(help.stdout), mistake.stderr);
  });
}

test('a command names a file that is missing', async (t) => {
  const folder = await mkdtemp(join(tmpdir(), 'missing-'));
  t.after(() => rm(folder, { recursive: true }));
  await writeFile(join(folder, 'dress.obj'), dressObj(0.08));
  const commands = {
    'manifest.json': ['bench/formats.mjs', folder],
    'body.obj': ['bench/corpus.mjs', folder, '--collider', join(folder, 'body.obj')],
  };
  for (const [file, command] of Object.entries(commands)) {
    const { status, stderr } = run(...command);
    assert.equal(status, 2, stderr);
    assert.ok(stderr.includes(`${join(folder, file)}'\n\nUsage: `), stderr);
  }
});

test('the validate command prints measured against theory', () => {
  const table = tableFrom('bench/validate.mjs', 'pin');
  assert.equal(table['Pin at 1 m/s: largest error after a step'].at(-1), 'yes');
});

test('the stress command runs a scene in Node', () => {
  assert.deepEqual(tableFrom('test/node/twist.mjs').twist, ['The ends turn 60° of 60°']);
});

test('the demo is served at the address that is printed', async (t) => {
  const server = spawn(process.execPath, ['scripts/serve.mjs']);
  t.after(() => server.kill());
  const [address] = /http:\S+/.exec(await once(server.stdout, 'data'));
  assert.match(await (await fetch(address)).text(), /<title>cloth-sim/);
  assert.equal((await fetch(new URL('../dist/cloth-sim.js', address))).status, 200);
});
