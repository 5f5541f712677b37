import assert from 'node:assert/strict';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { test } from 'node:test';
import { assertAccessible, positionsAfter } from './demo-support.mjs';
import { launch, ROOT, serve } from './support.mjs';

async function assertMoves(page) {
  const [start, end] = [await positionsAfter(page, 0), await positionsAfter(page, 2)];
  assert.notDeepEqual(end, start);
  assert.equal(await page.locator('cloth-sim').evaluate((cloth) => cloth.countIntersections()), 0);
}

async function waitForRedraw(page) {
  const look = () => page.locator('canvas').screenshot();
  const blank = await look();
  while (blank.equals(await look()));
}

test('the markup of each guide runs', async (t) => {
  const [browser, server] = await Promise.all([launch(), serve()]);
  t.after(server.close);
  t.after(() => browser.close());
  // With reduced motion the cloth waits to be stepped, which keeps this quick in software.
  const viewport = { width: 360, height: 740 };
  const page = await (await browser.newContext({ viewport, reducedMotion: 'reduce' })).newPage();
  page.setDefaultTimeout(180_000);
  const problems = [];
  page.on('pageerror', (error) => problems.push(error.message));
  await page.goto(`${server.origin}/demo/guides.html`);

  const links = await page.locator('#guides a').all();
  assert.equal(links.length, (await readdir(join(ROOT, 'docs/guides'))).length);
  for (const link of links) {
    const title = await link.textContent();
    await t.test(title, async () => {
      await link.click();
      await page.locator('[aria-current]', { hasText: title }).waitFor();
      await (title === 'three.js' ? waitForRedraw(page) : assertMoves(page));
      const outcome = await page.locator('#outcome').textContent();
      assert.match(outcome, title.includes('wrong') ? /silck/ : /^$/);
    });
  }
  await assertAccessible(page);
  assert.deepEqual(problems, []);
});
