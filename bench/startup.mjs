/** Times how long a flag takes to appear and to move, in a new Chromium that has compiled no shader, and then how long a large mesh holds up the page. */
/* global customElements, document */
import { gridObj, launch, ROOT, serve } from '../test/e2e/support.mjs';
import { readCommandLine } from './command-line.mjs';
import { table } from './table.mjs';

const USAGE = `Usage: npm run startup -- [FOLDER...]

Each folder is a checkout that has been built. Name none for this one.`;
/** Milliseconds. The command fails if a task of the main thread takes this long. */
const LONG_TASK = 50;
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

/** Runs on the page, until a mesh of 50,176 vertices has loaded and stepped. */
async function insertLargeMesh() {
  performance.mark('main thread');
  const cloth = Object.assign(document.createElement('cloth-sim'), {
    ...{ src: '/large.obj', edgeLength: 'source', floor: 'none' },
    // Less work for a software GPU, and the same for the page.
    ...{ collisionSteps: 1, softIterations: 1, hardIterations: 0, remesh: 'off' },
    ...{ stats: true, cameraControls: true, draggableCloth: true },
  });
  document.body.replaceChildren(cloth);
  await new Promise((resolve) => cloth.addEventListener('statistics', resolve));
  cloth.pause();
  await cloth.snapshot();
}

/** In milliseconds of the thread's own CPU time, which a busy machine does not inflate. */
async function longestTask(browser, page) {
  await browser.startTracing(page, { categories: ['toplevel', 'blink.user_timing'] });
  await page.reload();
  await page.evaluate(insertLargeMesh);
  const { traceEvents } = JSON.parse(await browser.stopTracing());
  const { pid, tid } = traceEvents.find(({ name }) => name === 'main thread');
  const tasks = traceEvents.filter((each) => each.pid === pid && each.tid === tid && each.tdur);
  return tasks.reduce((most, { tdur }) => Math.max(most, tdur / 1000), 0);
}

const { positionals } = readCommandLine(USAGE);
const print = table(
  ['Checkout', 'First frame, s', 'Load, s', 'First step, s', 'Longest task, ms'],
  30,
);
for (const root of positionals.length > 0 ? positionals : [ROOT]) {
  const [browser, site] = await Promise.all([
    launch({ asVisitor: true }),
    serve({ root, pages: { '/index.html': PAGE, '/large.obj': gridObj(224, 4) } }),
  ]);
  try {
    const page = await browser.newPage();
    await page.goto(site.origin);
    const figures = [...(await page.evaluate(insertFlag)), await longestTask(browser, page)];
    print([root, ...figures.map((figure) => figure.toFixed(1))]);
    if (figures.at(-1) >= LONG_TASK) process.exitCode = 1;
  } finally {
    site.close();
    await browser.close();
  }
}
