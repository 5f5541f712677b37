/**
 * Checks that each scene of the demo loads cleanly, and that a plain file server shows the same from its zip.
 * Then it runs the examples for three.js.
 */
import assert from 'node:assert/strict';
import { downloadPage, notesOn, positionsAfter, startDemo } from '../test/e2e/demo-support.mjs';
import { assertFlies } from '../test/e2e/pixels.mjs';
import { launch } from '../test/e2e/support.mjs';

const STEPS = 2;

const [browser, server] = await Promise.all([launch(), startDemo()]);
try {
  const context = await browser.newContext({
    viewport: { width: 320, height: 240 },
    reducedMotion: 'reduce',
  });
  context.setDefaultTimeout(600_000);
  const [demo, page] = [await context.newPage(), await context.newPage()];
  await demo.goto(`${server.address}#flag`);
  await demo.locator('#scripts a').first().waitFor({ state: 'attached' });
  await demo.getByLabel('Resolution').selectOption('Draft');
  const keys = await demo
    .locator('fieldset [name=scene]')
    .evaluateAll((all) => all.map(({ value }) => value));
  for (const key of keys) {
    await demo.locator(`[name=scene][value=${key}]`).check();
    await demo.locator(`#stage[data-scene=${key}]`).waitFor();
    const site = await downloadPage(demo);
    await page.goto(site.origin);
    const [wanted, found] = await Promise.all(
      [demo, page].map((each) => positionsAfter(each, STEPS)),
    ).finally(site.close);
    assert.deepEqual(found, wanted, key);
    assert.equal(
      await demo.locator('cloth-sim').evaluate((cloth) => cloth.countIntersections()),
      0,
      key,
    );
    assert.equal(await notesOn(demo), '', key);
    console.log(
      `${key}: the downloaded page has the same ${found.length / 3} vertices after ${STEPS} steps.`,
    );
  }
  for (const example of ['plain', 'fiber']) {
    await page.goto(`${server.address}three/${example}.html`);
    await assertFlies(page);
    console.log(`three/${example}.html: the flag flies.`);
  }
} finally {
  server.close();
  await browser.close();
}
