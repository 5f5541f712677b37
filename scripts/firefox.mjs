/**
 * Runs the demo's first scene in the Firefox that `FIREFOX_PATH` names, and saves a picture of it.
 * Then it compares the rate of a small flag with the one that it has if no reply is waited for.
 */
/* global document, window */
import assert from 'node:assert/strict';
import { serve } from '../test/e2e/support.mjs';
import { launchFirefox } from './launch-firefox.mjs';

const STEPS = 50;
const PICTURE = 'build/firefox.png';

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

const FLAG = `<!doctype html><script type="module" src="/dist/cloth-sim.js"></script>
<cloth-sim shape="sheet" size="0.6 0.4" edge-length="5cm" pin="left" wind="6 0 1" style="width: 120px" paused></cloth-sim>`;

/** Runs on the page. Its worker is then told that all work is done as soon as it is submitted. */
function answerAtOnce() {
  const script = 'GPUQueue.prototype.onSubmittedWorkDone = async () => {};';
  window.Blob = class extends Blob {
    constructor(parts, options) {
      super(options?.type === 'text/javascript' ? [script, ...parts] : parts, options);
    }
  };
}

/** Steps a second, up to when the GPU has done them all. The first run warms up. */
async function rateOfFlag() {
  const cloth = document.querySelector('cloth-sim');
  const run = async (ms) => {
    const [{ step }, began] = [await cloth.snapshot(), performance.now()];
    cloth.play();
    await new Promise((resolve) => setTimeout(resolve, ms));
    cloth.pause();
    return (1000 * ((await cloth.snapshot()).step - step)) / (performance.now() - began);
  };
  await cloth.step(3);
  await run(3000);
  return run(8000);
}

async function rateIn(browser, url, prepare = () => {}) {
  const page = await browser.newPage();
  await page.evaluateOnNewDocument(prepare);
  await page.goto(url);
  return page.evaluate(rateOfFlag).finally(() => page.close());
}

const browser = await launchFirefox();
const site = await serve({ pages: { '/flag.html': FLAG } });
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
  await page.close();

  const url = `${site.origin}/flag.html`;
  const [paced, unpaced] = [await rateIn(browser, url), await rateIn(browser, url, answerAtOnce)];
  console.log(
    `A small flag: ${paced.toFixed(0)} steps/s, and ${unpaced.toFixed(0)} with no waiting.`,
  );
} finally {
  site.close();
  await browser.close();
}
