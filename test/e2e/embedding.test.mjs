/** The built script on a page of another origin, under the policies that `docs/embedding.md` gives. */
import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { assertSimulates, outcomeOf, SHEET, squareGlb } from './embedding-support.mjs';
import { launch, ROOT, serve, visit } from './support.mjs';

const browser = await launch();
const cdn = await serve({
  root: join(ROOT, 'dist'),
  headers: { 'access-control-allow-origin': '*' },
});
after(() => Promise.all([browser.close(), cdn.close()]));

const manual = await readFile(join(ROOT, 'docs/embedding.md'), 'utf8');
const STRICT = /Content-Security-Policy:([^`]+)/
  .exec(manual)[1]
  .replace(/\s+/g, ' ')
  .replace('https://cdn.example', cdn.origin)
  .trim();

function changed(policy, from, to) {
  assert.ok(policy.includes(from), `The documented policy has no "${from}".`);
  return policy.replace(from, to);
}

const script = (query = '') =>
  `<script type="module" src="${cdn.origin}/cloth-sim.js${query}"></script>`;

const files = {
  '/plain.glb': await squareGlb(),
  '/draco.glb': await squareGlb('draco'),
  '/meshopt.glb': await squareGlb('meshopt'),
};

async function open(t, policy, body) {
  const site = await serve({
    pages: { '/index.html': `<!doctype html>${script()}${body}`, ...files },
    headers: { 'content-security-policy': policy },
  });
  t.after(site.close);
  return visit(t, browser, site.origin);
}

test('it runs from another origin, twice over, under a strict policy with Trusted Types', async (t) => {
  const policy = changed(STRICT, " 'wasm-unsafe-eval'", '');
  const body = `${script('?copy')}<cloth-sim ${SHEET} stats camera-controls></cloth-sim>`;
  const { page, problems } = await open(t, policy, body);
  await assertSimulates(page);
  const recognized = await page.locator('cloth-sim').evaluate(async (cloth) => {
    const copies = [...cloth.ownerDocument.scripts].map(({ src }) => import(src));
    return (await Promise.all(copies)).map(({ ClothSim }) => cloth instanceof ClothSim);
  });
  assert.deepEqual(recognized, [true, true]);
  assert.equal((await outcomeOf(page, { src: 'plain.glb' })).sourceTriangles, 2);
  assert.deepEqual(problems, []);

  const { code, message } = await outcomeOf(page, { src: 'meshopt.glb' });
  assert.equal(code, 'worker');
  assert.match(message, /wasm-unsafe-eval/);
});

test('under the documented policy, each optional script loads when a file first needs it', async (t) => {
  const { page, problems } = await open(t, STRICT, `<cloth-sim ${SHEET}></cloth-sim>`);
  const fetched = () =>
    page.evaluate(() =>
      performance
        .getEntriesByType('resource')
        .flatMap(({ name }) => /cloth-sim-(\w+)\.js/.exec(name)?.[1] ?? []),
    );
  await page.locator('cloth-sim').evaluate((cloth) => cloth.ready);
  const expected = [];
  for (const [src, ...scripts] of [
    ['plain.glb', 'gltf', 'prepare'],
    ['draco.glb', 'draco'],
    ['meshopt.glb', 'meshopt'],
  ]) {
    assert.deepEqual(await fetched(), expected);
    const { sourceTriangles, message } = await outcomeOf(page, { src });
    assert.equal(sourceTriangles, 2, message);
    expected.push(...scripts);
  }
  assert.deepEqual(await fetched(), expected);
  await assertSimulates(page);
  assert.deepEqual(problems, []);
});

for (const [from, to] of [
  ['worker-src blob:', "worker-src 'self'"],
  ['trusted-types cloth-sim', 'trusted-types another'],
]) {
  test(`a policy with ${to} gives the worker error, which names what to allow`, async (t) => {
    const { page } = await open(t, changed(STRICT, from, to), '<cloth-sim></cloth-sim>');
    const { code, message } = await outcomeOf(page, { shape: 'sheet' });
    assert.equal(code, 'worker');
    assert.ok(message.includes(from), message);
  });
}
