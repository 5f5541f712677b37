/** The installed package in other hosts. Each test builds it or compiles its shaders again, which takes too long for CI. */
import assert from 'node:assert/strict';
import { cp, readFile, writeFile } from 'node:fs/promises';
import { join, relative } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import validator from 'gltf-validator';
import * as vite from 'vite';
import { assertLoadsGlb, assertSimulates, SHEET, squareGlb } from '../e2e/embedding-support.mjs';
import { ROOT, serve, visit } from '../e2e/support.mjs';
import {
  assertInstalled,
  borrow,
  browser,
  clothSim,
  install,
  run,
  scratch,
  tarball,
  typecheck,
} from '../package/support.mjs';

test('the engine makes the same cloth as the markup, in a page and in a worker', async (t) => {
  const folder = await install('engine', tarball);
  await writeFile(join(folder, 'cloth.glb'), await squareGlb('draco'));
  const site = await serve({ root: folder, pages: { '/index.html': '<!doctype html><body>' } });
  t.after(site.close);
  const { page, problems } = await visit(t, browser, site.origin);
  const { markup, ...others } = await page.evaluate(async () => {
    const { document, Worker } = globalThis;
    const { MARKUP, outcomeOf, runEngine } = await import('/engine-scene.js');
    await import('/node_modules/cloth-sim/dist/cloth-sim.js');
    document.body.innerHTML = MARKUP;
    const [markup, page, { data: worker }] = await Promise.all([
      outcomeOf(document.querySelector('cloth-sim')),
      runEngine(),
      new Promise((onmessage, onerror) => {
        Object.assign(new Worker('/engine-scene.js', { type: 'module' }), { onmessage, onerror });
      }),
    ]);
    return { markup, page, worker };
  });
  const farthest = (a, b) => Math.max(...a.map((value, n) => Math.abs(value - b[n])));
  assert.ok(farthest(markup.positions, markup.mesh[0]) > 0.01, 'it has moved');
  assert.equal(markup.colors.length, 2);
  for (const [host, { positions, ...rest }] of Object.entries(others)) {
    assert.deepEqual({ ...rest, positions: markup.positions }, markup, host);
    // The GPU may add up in another order.
    assert.ok(farthest(positions, markup.positions) < 1e-5, host);
  }
  assert.deepEqual(problems, []);
});

test('installed from a git URL, it builds itself and bakes', async () => {
  // A repository of its own has the uncommitted changes too, and nothing that was built.
  const repository = join(scratch, 'repository');
  const filter = (path) => !/^(\.git|node_modules|build|dist)$/.test(relative(ROOT, path));
  await cp(ROOT, repository, { recursive: true, filter });
  const git = (...parameters) =>
    run(repository, 'git', '-c', 'user.name=test', '-c', 'user.email=', ...parameters);
  await git('init');
  await git('add', '.');
  await git('commit', '--no-gpg-sign', '--message', 'The working tree');
  const folder = await install('cloned', `git+${pathToFileURL(repository)}`);
  await assertInstalled(folder);
  await borrow(folder, 'webgpu');
  await writeFile(join(folder, 'sheet.html'), `<cloth-sim ${SHEET}></cloth-sim>`);
  await clothSim(folder, 'bake', 'sheet.html', '-o', 'sheet.glb', '--duration', '0.1');
  const { issues, info } = await validator.validateBytes(
    new Uint8Array(await readFile(join(folder, 'sheet.glb'))),
  );
  assert.deepEqual([issues.numErrors, info.animationCount], [0, 1]);
});

test('a React 19 app', async (t) => {
  const borrowed = ['react', 'react-dom', '@types/react', '@types/react-dom'];
  const root = await install('app', tarball, ...borrowed);
  const config = { root, logLevel: 'error', esbuild: { jsx: 'automatic' } };

  async function assertRuns(t, server) {
    t.after(() => server.close());
    const { page, problems } = await visit(t, browser, server.resolvedUrls.local[0]);
    await assertSimulates(page);
    const given = await page.locator('cloth-sim').evaluate(async (cloth) => {
      const { size, edgeLength, airDensity, ready } = cloth;
      return { size, edgeLength, airDensity, vertices: (await ready).vertices };
    });
    const { vertices } = given;
    assert.deepEqual(given, { size: '1 0.75', edgeLength: '0.25', airDensity: 0, vertices });
    await page.locator('#status', { hasText: `load: ${vertices}` }).waitFor();
    await page.locator('#steps', { hasText: '5' }).waitFor();
    await assertLoadsGlb(page, 'draco');

    await page.locator('input').fill('data:,v 1 2');
    await page.locator('#status', { hasText: 'error: format' }).waitFor();
    assert.deepEqual(problems, []);
  }

  await t.test('has typed props and events', () =>
    typecheck(root, '--jsx', 'react-jsx', 'main.tsx', 'mistakes.tsx'),
  );

  await t.test("runs on Vite's dev server", async (t) => {
    const server = await vite.createServer({ ...config, server: { host: '127.0.0.1', port: 0 } });
    await assertRuns(t, await server.listen());
  });

  await t.test("runs from Vite's build", async (t) => {
    await vite.build(config);
    await assertRuns(t, await vite.preview({ ...config, preview: { host: '127.0.0.1', port: 0 } }));
  });
});
