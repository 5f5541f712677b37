/** The installed `cloth-sim bake`, and its file in the manual's recipe. */
import assert from 'node:assert/strict';
import { mkdir, readdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { test } from 'node:test';
import validator from 'gltf-validator';
import { play } from '../../bench/bakes/play.mjs';
import { walker } from '../../demo/walker.js';
import { skirt } from '../../demo/wardrobe.js';
import { assertFlies } from '../e2e/pixels.mjs';
import { ROOT, serve, visit } from '../e2e/support.mjs';
import { borrow, browser, clothSim, install, tarball } from './support.mjs';

const folder = await install('bake', tarball);
const site = join(folder, 'site');
await mkdir(site);
const write = (name, contents) => writeFile(join(site, name), contents);
const read = (name) => readFile(join(site, name));
const bake = (page, output, ...options) =>
  clothSim(folder, 'bake', `site/${page}`, '-o', `site/${output}`, ...options);

const manual = await readFile(join(ROOT, 'docs/baking.md'), 'utf8');
const [, recipe] = /```html\n(.*?slot="fallback".*?)```/s.exec(manual);
await write('flag.html', recipe);

test('it explains itself, and says what to install', async () => {
  assert.match((await clothSim(folder, '--help')).stdout, /--duration.*--fps.*--loop/s);
  await assert.rejects(bake('flag.html', 'a.glb', '--fps', 'x'), { code: 2, stderr: /not "x"/ });
  await assert.rejects(bake('flag.html', 'a.glb'), { code: 1, stderr: /npm install webgpu/ });
  await borrow(folder, 'webgpu');
});

test('it gives the same bytes twice, and a failed bake leaves the good file alone', async () => {
  const options = ['--duration', '0.6', '--loop'];
  assert.match((await bake('flag.html', 'flag.glb', ...options)).stderr, /Baking +\[#+\] 100%/);
  await bake('flag.html', 'again.glb', ...options);
  await write('bad.html', '<cloth-sim src="absent.obj"></cloth-sim>');
  await assert.rejects(bake('bad.html', 'again.glb'), { code: 1, stderr: /absent\.obj/ });
  assert.ok((await read('flag.glb')).equals(await read('again.glb')));
  assert.deepEqual(await readdir(site), ['again.glb', 'bad.html', 'flag.glb', 'flag.html']);
});

test("without WebGPU, the recipe's page shows the moving flag", async (t) => {
  const pages = {
    '/flag.html': `<script>delete Navigator.prototype.gpu</script>${recipe}`,
    '/model-viewer.min.js': await readFile(
      join(ROOT, 'node_modules/@google/model-viewer/dist/model-viewer.min.js'),
    ),
    '/cloth-sim.js': await readFile(join(folder, 'node_modules/cloth-sim/dist/cloth-sim.js')),
  };
  const server = await serve({ root: site, pages });
  t.after(server.close);
  await assertFlies((await visit(t, browser, `${server.origin}/flag.html`)).page);
});

test('it bakes a walking character with its garment', async () => {
  await write('walker.glb', walker(0.03).stream());
  await write('skirt.obj', (await fetch(skirt())).body);
  await write(
    'walk.html',
    `<cloth-sim src="skirt.obj" edge-length="5cm">
    <cloth-pin at="top" follow="figure"></cloth-pin>
    <cloth-collider id="figure" src="walker.glb" animation="Walk"></cloth-collider>
  </cloth-sim>`,
  );
  await bake('walk.html', 'walk.glb', '--duration', '0.9');
  const glb = await read('walk.glb');
  assert.equal((await validator.validateBytes(new Uint8Array(glb))).issues.numErrors, 0);
  const pointsAt = await play(new Blob([glb]));
  const [before, later] = [0.5, 0.9].map(pointsAt);
  assert.ok(before.length >= 2);
  for (const m of [0, 1]) {
    const moves = before[m].map((point, i) =>
      Math.hypot(...point.map((x, k) => x - later[m][i][k])),
    );
    assert.ok(Math.max(...moves) > 0.05, `Mesh ${m} moves by ${Math.max(...moves)} m.`);
  }
});
