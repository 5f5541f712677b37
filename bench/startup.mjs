/** Times how long a flag takes to appear and to move, in a new Chromium that has compiled no shader. */
/* global customElements, document */
import { launch, ROOT, serve } from '../test/e2e/support.mjs';
import { readCommandLine } from './command-line.mjs';
import { table } from './table.mjs';

const USAGE = `Usage: npm run startup -- [FOLDER...]

Each folder is a checkout that has been built. Name none for this one.`;
const PAGE = '<!doctype html><script type="module" src="/dist/cloth-sim.js"></script><body>';

/** Runs on the page. Resolves to the seconds until the first frame, the load, and the end of the first step. */
async function insertFlag() {
  await customElements.whenDefined('cloth-sim');
  const began = performance.now();
  document.body.innerHTML =
    '<cloth-sim shape="sheet" size="1.5 1" pin="left" wind="6 0 1" style="width: 400px" paused></cloth-sim>';
  const cloth = document.body.firstChild;
  const frame = new Promise((resolve) => cloth.addEventListener('frame', resolve));
  const seconds = () => (performance.now() - began) / 1000;
  return Promise.all([frame, cloth.ready, cloth.step()].map((each) => each.then(seconds)));
}

const { positionals } = readCommandLine(USAGE);
const print = table(['Checkout', 'First frame, s', 'Load, s', 'First step, s'], 30);
for (const root of positionals.length > 0 ? positionals : [ROOT]) {
  const [browser, site] = await Promise.all([
    launch(),
    serve({ root, pages: { '/index.html': PAGE } }),
  ]);
  try {
    const page = await browser.newPage();
    await page.goto(site.origin);
    print([root, ...(await page.evaluate(insertFlag)).map((seconds) => seconds.toFixed(1))]);
  } finally {
    site.close();
    await browser.close();
  }
}
