/**
 * Checks that each scene of the demo loads cleanly, and that a plain file server shows the same from its zip. With `--pictures` it
 * then runs that page on, and writes the picture that the demo shows where there is no WebGPU. Last, it runs the examples for three.js.
 */
/* global createImageBitmap, document */
import assert from 'node:assert/strict';
import { mkdir, writeFile } from 'node:fs/promises';
import { parseArgs } from 'node:util';
import { downloadPage, notesOn, positionsAfter, startDemo } from '../test/e2e/demo-support.mjs';
import { assertFlies } from '../test/e2e/pixels.mjs';
import { launch } from '../test/e2e/support.mjs';

/** The time steps after which each scene is pictured. */
const STEPS = {
  ...{
    dress: 50,
    character: 85,
    pattern: 110,
    flag: 90,
    curtain: 130,
    tablecloth: 90,
    unveiling: 130,
    fabrics: 60,
  },
  ...{ twist: 260, wring: 150, sphere: 130, funnel: 75, knot: 100, stack: 45, crumple: 55 },
};
const { values, positionals } = parseArgs({
  options: { pictures: { type: 'boolean' } },
  allowPositionals: true,
});
for (const key of positionals)
  assert.ok(key in STEPS, `The scenes are ${Object.keys(STEPS).join(', ')}.`);

async function pictureAfter(cloth, steps) {
  // Off screen, it is not drawn between the steps.
  cloth.style.translate = '0 -200vh';
  await cloth.step(steps);
  const image = await createImageBitmap(await cloth.toBlob());
  const canvas = Object.assign(document.createElement('canvas'), {
    width: image.width,
    height: image.height,
  });
  canvas.getContext('2d').drawImage(image, 0, 0);
  return canvas.toDataURL('image/webp', 0.8).split(',')[1];
}

const [browser, server] = await Promise.all([launch(), startDemo()]);
const context = await browser.newContext({
  viewport: { width: 720, height: 540 },
  reducedMotion: 'reduce',
});
context.setDefaultTimeout(600_000);
const [demo, page] = [await context.newPage(), await context.newPage()];
await demo.goto(`${server.address}#flag`);
await demo.getByLabel('Resolution').selectOption('Coarse');
await mkdir('demo/pictures', { recursive: true });
for (const key of positionals.length > 0 ? positionals : Object.keys(STEPS)) {
  await demo.locator(`[name=scene][value=${key}]`).check();
  await demo.waitForFunction((key) => document.querySelector('#stage').dataset.scene === key, key);
  const site = await downloadPage(demo);
  await page.goto(site.origin);
  const [wanted, found] = await Promise.all([demo, page].map((each) => positionsAfter(each, 3)));
  assert.deepEqual(found, wanted, key);
  assert.equal(
    await demo.locator('cloth-sim').evaluate((cloth) => cloth.countIntersections()),
    0,
    key,
  );
  assert.equal(
    await notesOn(demo),
    '',
    key,
  );
  console.log(
    `${key}: the downloaded page has the same ${found.length / 3} vertices after three steps.`,
  );
  if (values.pictures) {
    const picture = await page.locator('cloth-sim').evaluate(pictureAfter, STEPS[key] - 3);
    await writeFile(`demo/pictures/${key}.webp`, picture, 'base64');
  }
  site.close();
}
for (const example of positionals.length > 0 ? [] : ['plain', 'fiber']) {
  await page.setViewportSize({ width: 320, height: 240 });
  await page.goto(`${server.address}three/${example}.html`);
  await assertFlies(page);
  console.log(`three/${example}.html: the flag flies.`);
}
await browser.close();
server.close();
