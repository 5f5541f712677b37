import assert from 'node:assert/strict';
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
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

test('the bench command prints the time of a step and of its stages', () => {
  const table = tableFrom('bench/bench.mjs', '--size', '5', '--steps', '3');
  for (const row of ['Step, ms', '… dynamics, ms', '… neighbour search, ms']) {
    assert.ok(
      table[row].every((ms) => Number(ms) > 0),
      row,
    );
  }
});

for (const name of ['bench', 'corpus', 'formats', 'resample']) {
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

test('the stress command reads markup in Node, and runs it', () => {
  assert.deepEqual(tableFrom('test/node/twist.mjs').twist, ['The ends turn 60° of 60°']);
});

test('the demo is served at the address that is printed', async (t) => {
  const server = spawn(process.execPath, ['scripts/serve.mjs']);
  t.after(() => server.kill());
  const [address] = /http:\S+/.exec(await once(server.stdout, 'data'));
  assert.match(await (await fetch(address)).text(), /<title>cloth-sim/);
  assert.equal((await fetch(new URL('../dist/cloth-sim.js', address))).status, 200);
});
