import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { rollup } from 'rollup';
import * as matrices from 'wgpu-matrix';
import { filesIn } from '../../scripts/fingerprint.mjs';
import { compile } from '../../scripts/plugins.mjs';

test('dist/cloth-sim.js is at most 140 kB gzipped, with its worker', (t) => {
  const script = readFileSync('dist/cloth-sim.js', 'utf8');
  assert.match(script, /createComputePipelineAsync/);
  const { length } = gzipSync(script);
  t.diagnostic(`${length} bytes`);
  assert.ok(length <= 140_000, `It is ${length} bytes.`);
});

test('pruning wgpu-matrix keeps each function that the source calls, and drops others', async () => {
  const bundle = await rollup({ input: 'wgpu-matrix', plugins: compile() });
  const { output } = await bundle.generate({});
  const pruned = await import(`data:text/javascript,${encodeURIComponent(output[0].code)}`);
  const source = filesIn('src', 'workers').map((file) => readFileSync(file, 'utf8'));
  const calls = [...source.join().matchAll(/\b((?:vec\d|mat\d|quat)[dn]?)\s*\.(\w+)\(/g)];
  assert.ok(calls.length > 0);
  for (const [call, space, name] of calls)
    assert.equal(typeof pruned[space][name], 'function', call);

  // This one calls others inside the library.
  const view = ({ mat4 }) => mat4.lookAt([1, 2, 3], [0, 0, 0], [0, 1, 0]);
  assert.deepEqual(view(pruned), view(matrices));
  assert.ok(Object.keys(pruned.mat4).length < Object.keys(matrices.mat4).length / 2);
});
