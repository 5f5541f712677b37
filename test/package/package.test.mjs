/** The package as its users get it: installed outside the checkout. */
import assert from 'node:assert/strict';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { test } from 'node:test';
import validator from 'gltf-validator';
import { softwareDriver } from '../../scripts/vulkan.mjs';
import { squareGlb } from '../e2e/embedding-support.mjs';
import { assertInstalled, install, node, runWith, tarball, typecheck } from './support.mjs';

test('installed from npm pack, it needs nothing else, and imports in Node', async () => {
  const folder = await install('packed', tarball);
  await assertInstalled(folder);
  await typecheck(folder, 'plain.ts', 'engine.ts');
  await assert.rejects(node(folder, "import 'cloth-sim/dist/cloth-sim.js'"), /PATH_NOT_EXPORTED/);
  const manifest = "import.meta.resolve('cloth-sim/custom-elements.json')";
  assert.match(await node(folder, `console.log(${manifest})`), /dist\/custom-elements\.json$/);
});

test('the installed engine drapes a file and writes a GLB, in ten lines of Node', async () => {
  const folder = await install('engine', tarball, 'webgpu');
  await writeFile(join(folder, 'cloth.glb'), await squareGlb('draco'));

  const script = await readFile(join(folder, 'drape.js'), 'utf8');
  assert.ok(script.trim().split('\n').length <= 10);
  await runWith(softwareDriver(), folder, process.execPath, 'drape.js');
  const glb = await readFile(join(folder, 'draped.glb'));
  const { issues, info } = await validator.validateBytes(new Uint8Array(glb));
  assert.equal(issues.numErrors, 0, JSON.stringify(issues.messages));
  assert.ok(info.totalTriangleCount > 20, 'it is resampled');
  const { meshes, accessors } = JSON.parse(glb.subarray(20, 20 + glb.readUInt32LE(12)));
  const { min, max } = accessors[meshes[0].primitives[0].attributes.POSITION];
  assert.ok(max[1] > -0.04 && min[1] < -0.08, `It spans the heights ${min[1]} to ${max[1]}.`);
});
