/** `cloth-sim/three` in a Vite app, with the real renderers. */
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { after, test } from 'node:test';
import * as vite from 'vite';
import { lookAt } from '../e2e/pixels.mjs';
import { visit } from '../e2e/support.mjs';
import { browser, install, tarball, typecheck } from './support.mjs';

const borrowed = ['three', '@types/three'];
const root = await install('three', tarball, ...borrowed);
const input = join(root, 'three.html');
const config = {
  root,
  logLevel: 'error',
  build: { target: 'es2022', minify: false, rollupOptions: { input } },
  preview: { host: '127.0.0.1', port: 0 },
};
await vite.build(config);
const server = await vite.preview(config);
const [origin] = server.resolvedUrls.local;
after(() => server.close());

test('it has types', () => typecheck(root, '--skipLibCheck', 'three-scene.ts'));

for (const renderer of ['WebGPURenderer', 'WebGLRenderer']) {
  test(`with ${renderer}, a flag moves, casts a shadow, and follows its pole`, async (t) => {
    const { page, problems } = await visit(t, browser, `${origin}three.html?${renderer}`);
    const app = await page.evaluateHandle(() => globalThis.started);
    const play = (count) => app.evaluate(({ play }, count) => play(count), count);
    await play(0);
    const start = await lookAt(page);
    assert.ok(start.red > 4000 && start.dark > 500, JSON.stringify(start));

    await app.evaluate(({ flag }) => (flag.castShadow = false));
    await play(8);
    const fallen = await lookAt(page);
    assert.ok(fallen.y > start.y + 5 && fallen.dark < start.dark / 5, JSON.stringify(fallen));

    await app.evaluate(({ pole }) => pole.position.set(1, 0, 0));
    const read = await play(6);
    const carried = await lookAt(page);
    assert.ok(carried.x > fallen.x + 50, JSON.stringify(carried));
    const vertices = read.filter((label) => /streamed|positions|vertices/.test(label));
    assert.deepEqual(vertices, renderer === 'WebGLRenderer' ? ['read-back of streamed'] : []);
    assert.deepEqual(problems, []);
  });
}
