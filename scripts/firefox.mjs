/**
 * Runs the demo's first scene in the Firefox that `FIREFOX_PATH` names, and saves a picture of it.
 * Playwright needs its own build of Firefox, so Puppeteer drives this one.
 */
import assert from 'node:assert/strict';
import { launch } from 'puppeteer-core';
import { serve } from '../test/e2e/support.mjs';

const STEPS = 50;
const PICTURE = 'build/firefox.png';

const executablePath = process.env.FIREFOX_PATH;
if (!executablePath) throw new Error('Set FIREFOX_PATH to the Firefox program.');

async function run(cloth, steps) {
  cloth.pause();
  const before = await cloth.snapshot();
  const { step, vertices, stepMs } = await cloth.step(steps);
  const after = await cloth.snapshot();
  const moved = before.positions.reduce(
    (most, x, i) => Math.max(most, Math.abs(after.positions[i] - x)),
    0,
  );
  return { vertices, step, stepMs, moved, intersections: await cloth.countIntersections() };
}

const browser = await launch({
  browser: 'firefox',
  executablePath,
  extraPrefsFirefox: { 'dom.webgpu.enabled': true, 'gfx.webgpu.ignore-blocklist': true },
  defaultViewport: { width: 1200, height: 750 },
  protocolTimeout: 600_000,
});
const site = await serve();
try {
  const page = await browser.newPage();
  page.on('console', (message) => console.log(message.text()));
  page.on('pageerror', (error) => console.error(error.message));
  await page.goto(`${site.origin}/demo/`);
  await page.waitForSelector('cloth-sim:is([src], [shape], :has(cloth-piece))');
  const result = await page.$eval('cloth-sim', run, STEPS);
  await page.screenshot({ path: PICTURE });
  console.log(await browser.version(), result, PICTURE);
  assert.ok(result.moved > 0.001, 'The cloth did not move.');
  assert.equal(result.intersections, 0);
} finally {
  site.close();
  await browser.close();
}
