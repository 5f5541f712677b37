import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';

test('dist/cloth-sim.js is at most 120 kB gzipped, with its worker', async (t) => {
  const script = await readFile('dist/cloth-sim.js', 'utf8');
  assert.match(script, /createComputePipelineAsync/);
  const { length } = gzipSync(script);
  t.diagnostic(`${length} bytes`);
  assert.ok(length <= 120_000, `It is ${length} bytes.`);
});
