import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import { Inspector, ratioOf, timingOf } from '../../bench/speed/figures.mjs';
import { dynamicsOf, profileOf } from '../../bench/speed/measure.mjs';
import { EDGE, grid } from '../../bench/speed/meshes.mjs';
import { measurePeer } from '../../bench/speed/peers.mjs';
import { SUITE } from '../../bench/speed/scenes.mjs';
import { BASELINE, BULLET, judgeTargets } from '../../bench/speed/targets.mjs';
import { buildTopology, countCrossingsBetween } from '../../build/engine.js';

const bench = (...options) =>
  spawnSync(process.execPath, ['bench/bench.mjs', ...options], { encoding: 'utf8' });

test('the strips have exactly their vertices, and every edge is a centimetre', () => {
  const { positions, indices } = SUITE['strip-30'].describe({ scale: 1 }).pieces[0].mesh;
  assert.equal(positions.length / 3, 30 * 200);
  const { edges } = buildTopology(indices, 30 * 200);
  for (let n = 0; n < edges.length; n += 2) {
    const gaps = [0, 1, 2].map(
      (k) => positions[3 * edges[n] + k] - positions[3 * edges[n + 1] + k],
    );
    assert.ok(Math.abs(Math.hypot(...gaps) / EDGE - 1) < 0.01);
  }
});

test('the garment has 56K vertices, and starts clear of its body even when coarse', () => {
  const [full, coarse] = [1, 0.1].map((scale) => SUITE.garment.describe({ scale }));
  assert.equal(Math.round(full.pieces[0].mesh.positions.length / 3000), 56);
  assert.equal(countCrossingsBetween(coarse.pieces[0].mesh, coarse.colliders[0].mesh), 0);
});

test('runs are compared over the steps that both took, and new stages are self-collision', () => {
  const own = timingOf(
    [
      [10, 20, 90],
      [30, 40, 90],
      [20, 90, 90, 5],
    ],
    0.01,
  );
  assert.deepEqual([own.steps, own.eachStepMs], [3, [20, 40, 90]]);
  assert.equal(own.cost.median.toFixed(3), '5.333');
  assert.equal(ratioOf(own, timingOf([[10, 20]], 0.01)), 2);
  const stages = { dynamics: 3, supports: 1, fences: 1, remeshing: 1, unheard: 2 };
  assert.equal(profileOf([{ stages }]).selfCollision, 0.25);
  assert.equal(profileOf([{ stages: {} }]), null);
});

test('counting stops for time only once it has found intersections', async () => {
  const { positions, indices } = grid(3, 3, 0, () => 0);
  const surface = { positions: positions.map((x) => 1.5 * x), restPositions: positions, indices };
  const inspector = new Inspector(1e-12);
  for (const [step, found] of [0, 0, 7, 9].entries())
    await inspector.look(step, surface, () => found);
  const { intersections, countedAt, stretch } = inspector.findings;
  assert.deepEqual([intersections, countedAt, stretch.most.toFixed(6)], [7, 2, '0.500000']);
});

test('a target is met, missed, or not judged for want of a measurement', () => {
  const run = (kind, median, more) => ({
    ...{ kind, steps: 100, asked: 100, stepMs: { median }, intersections: 0, bytesPerVertex: 3000 },
    ...{ dispatches: { median: 120, perCollisionStep: 31 }, profile: { selfCollision: 0.4 } },
    ...more,
  });
  const peers = { [BULLET.many]: { ratio: 0.9 }, [BULLET.few]: { ratio: 2.1 } };
  const pile = run('pile', 1, { peers, height: 0.1, pileProfile: { selfCollision: 0.7 } });
  const verdicts = (strip, scale = 1) => {
    const scenes = { 'calm-6k': run('calm', 1), 'calm-60k': run('calm', 12.5), 'strip-30': strip };
    return judgeTargets({ scenes, scale, adapter: { defaultLimits: true } })
      .map(({ met }) => ({ true: '+', false: '-', null: '?' })[met])
      .join('');
  };
  assert.equal(verdicts(pile), '+-++++--+?-???????');
  assert.equal(verdicts({ ...pile, steps: 60 }), '???+++--+?-???????');
  assert.equal(
    verdicts({ ...pile, height: 1 }),
    '???+?+--??-???????',
    'frozen cloth proves nothing',
  );
  assert.equal(verdicts(pile, 0.5), '??????????????????');
});

test('the flag is judged by its worst step, and not by counts that an engine lacks', () => {
  const verdicts = (dynamics) =>
    judgeTargets({ scenes: { flag: { dynamics } }, scale: 1, adapter: {} })
      .filter(({ target }) => /^flag.*dynamics/.test(target))
      .map(({ value, met }) => [value, met]);
  const records = [10, 10, 40].map((n) => {
    return { solverSweeps: n, dynamicsDispatches: n, dynamicsBytes: 1000 * n };
  });
  assert.equal(dynamicsOf(records, 4).sweeps, 20);
  assert.deepEqual(verdicts(dynamicsOf(records, 4)), [
    [10_000, true],
    [40, false],
  ]);
  assert.deepEqual(verdicts(dynamicsOf([{}], 4)), [
    [undefined, null],
    [undefined, null],
  ]);
});

test('thin layers are judged over the steps that those of automatic thickness took too', () => {
  const layers = (...eachStepMs) => ({ steps: eachStepMs.length, eachStepMs });
  const scenes = { 'layers-thin': layers(2, 4), 'layers-auto': layers(1, 1, 100) };
  const targets = judgeTargets({ scenes, scale: 1, adapter: {} });
  const { value, met } = targets.find(({ target }) => target.includes('thin layers'));
  assert.deepEqual([value, met], [3, false]);
});

test('the ratios to another commit are judged only if it is the baseline', () => {
  const run = (dynamics, memory, more) => ({
    against: { ratios: { dynamics, step: dynamics - 0.03, memory } },
    ...more,
  });
  const pile = { kind: 'pile', steps: 100, asked: 100, height: 0.1, peers: {} };
  const scenes = { flag: run(0.19, 0.9), garment: run(0.22, 1.01), 'strip-30': run(0.22, 1, pile) };
  const verdicts = (hash) =>
    judgeTargets({ scenes, scale: 1, adapter: {}, against: { hash, name: 'that' } })
      .filter(({ target }) => target.endsWith('over that'))
      .map(({ met }) => met);
  assert.deepEqual(verdicts(BASELINE), [null, true, false, true, true, true, null, true, false]);
  assert.deepEqual(verdicts('0'.repeat(40)), []);
});

test('a peer that reaches NaN is rated by the time until then', async () => {
  const job = { name: 'strip-30', scale: 1, steps: 200, wall: 60 };
  // Jolt's cloth blows up if its edges have no compliance.
  const { ending, steps, cost } = await measurePeer({ library: 'jolt', compliance: 0 }, job);
  assert.equal(ending, 'NaN');
  assert.ok(steps < 200 && cost.median > 0);
});

test('Bullet takes a strip of full size', async () => {
  const job = { name: 'strip-30', scale: 1, steps: 2, wall: 60 };
  const { error, steps, intersections } = await measurePeer(
    { library: 'bullet', clusters: 256 },
    job,
  );
  assert.deepEqual([error, steps, intersections], [undefined, 2, 0]);
});

test('the command measures the engine and its peers, in tables and JSON', async (t) => {
  const folder = await mkdtemp(join(tmpdir(), 'bench-'));
  t.after(() => rm(folder, { recursive: true }));
  const file = join(folder, 'report.json');
  const options = ['--scale', '0.1', '--steps', '12', '--runs', '1', '--asm', '--json', file];
  const { status, stdout, stderr } = bench('strip-30', ...options);
  assert.equal(status, 0, stdout + stderr);
  const { adapter, scenes } = JSON.parse(await readFile(file, 'utf8'));
  assert.ok(adapter.defaultLimits && stdout.includes(adapter.name));
  const strip = scenes['strip-30'];
  assert.deepEqual([strip.vertices, strip.intersections], [60, 0]);
  assert.ok(strip.profile.stageMs.dynamics > 0 && strip.dispatches.perCollisionStep > 0);
  assert.equal(Object.keys(strip.peers).length, 5);
  for (const [name, run] of Object.entries({ 'cloth-sim': strip, ...strip.peers })) {
    assert.equal(run.steps, 12, name);
    assert.ok(run.height > 0.5 && run.height < 0.8, `${name} fell to ${run.height}`);
    assert.ok(run.stretch.p99 < 0.1, name);
    assert.match(stdout, new RegExp(`^\\| strip-30: ${name} +\\| +0.12 s \\|`, 'm'));
  }
});

test('the command refuses what it cannot do, before it measures', () => {
  for (const [options, message] of [
    [['strip-31'], /no scene "strip-31"/],
    [['--seconds', '0'], /--seconds takes a number above 0/],
    [['--json', join('no', 'such.json')], /ENOENT/],
  ]) {
    const { status, stderr } = bench(...options);
    assert.equal(status, 2);
    assert.match(stderr, message);
  }
});
