/** A page with the package on it, whose workers count what they do with the GPU. */
/* global document, window, GPUDevice, GPUBuffer, GPUTexture, GPUQueue, GPUAdapter, OffscreenCanvas, createImageBitmap */
import assert from 'node:assert/strict';
import { after } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { launch, serve } from './support.mjs';

export { sleep };

export const SHEET = 'shape="sheet" size="0.4 0.4" edge-length="10cm" color="red"';

const HEAD = `<!doctype html><html lang="en"><title>Test</title>
<meta name="viewport" content="width=device-width"><script type="module" src="/dist/cloth-sim.js"></script>
<style>body { margin: 0 } cloth-sim { width: 160px }</style><body>`;

/** Runs in each worker, before its own code. */
function meter() {
  const live = new Map();
  const counts = { submits: 0, devices: 0 };
  const wrap = (type, name, note) => {
    const original = type.prototype[name];
    type.prototype[name] = function (...parameters) {
      const result = original.apply(this, parameters);
      note(result, this);
      return result;
    };
  };
  wrap(GPUDevice, 'createBuffer', (buffer) => live.set(buffer, buffer.size));
  wrap(GPUDevice, 'createTexture', (made) =>
    live.set(made, 4 * made.width * made.height * made.sampleCount),
  );
  for (const type of [GPUBuffer, GPUTexture]) wrap(type, 'destroy', (_, own) => live.delete(own));
  wrap(GPUQueue, 'submit', () => counts.submits++);
  wrap(GPUAdapter, 'requestDevice', (promise) => {
    counts.devices++;
    promise.then((device) => (globalThis.device = device));
  });
  globalThis.usage = () => ({
    ...counts,
    objects: live.size,
    bytes: [...live.values()].reduce((sum, bytes) => sum + bytes, 0),
  });
}

/** Runs on the page, before its own code. Each element gets `seen`: its events' details, by type. */
function instrument(script) {
  window.Blob = class extends Blob {
    constructor(parts, options) {
      super(options?.type === 'text/javascript' ? [script, ...parts] : parts, options);
    }
  };
  for (const type of ['load', 'frame', 'warning', 'error', 'progress']) {
    const note = ({ target, detail }) => ((target.seen ??= {})[type] ??= []).push(detail);
    document.addEventListener(type, (event) => event.detail && note(event), true);
  }
}

/**
 * Starts a browser for a file of tests, in which no page may throw. `open` gives a page that closes
 * with its test. `sharePage` gives a function that opens a page for the first test that calls it,
 * and gives the same page to later ones, which then need not compile the shaders again.
 */
export async function setUp(files = {}) {
  const browser = await launch();
  const pages = { ...files };
  const server = await serve({ pages });
  after(() => Promise.all([browser.close(), server.close()]));
  const context = await browser.newContext({ viewport: { width: 400, height: 300 } });

  async function newPage(body, prepare) {
    const page = await context.newPage();
    const thrown = [];
    page.on('pageerror', ({ message }) => thrown.push(message));
    page.setDefaultTimeout(120_000);
    await page.addInitScript(instrument, `(${meter})();`);
    await prepare?.(page);
    pages['/index.html'] = HEAD + body;
    await page.goto(server.origin);
    return { page, assertNoneThrown: () => assert.deepEqual(thrown.splice(0), []) };
  }

  async function open(t, body, { prepare } = {}) {
    const { page, assertNoneThrown } = await newPage(body, prepare);
    t.after(() => page.close().then(assertNoneThrown));
    return page;
  }

  function sharePage(body) {
    let opening;
    return async (t) => {
      const { page, assertNoneThrown } = await (opening ??= newPage(body));
      t.after(assertNoneThrown);
      return page;
    };
  }
  return { browser, open, sharePage };
}

export const usageOf = (page) => page.workers()[0].evaluate(() => globalThis.usage());

/** The details of the events of one type that an element has raised. */
export const seen = (element, type) =>
  element.evaluate((cloth, type) => cloth.seen?.[type] ?? [], type);

export const stepOf = async (element) => (await seen(element, 'frame')).at(-1)?.step ?? -1;

export async function until(what, holds) {
  const deadline = Date.now() + 60_000;
  while (!(await holds())) {
    assert.ok(Date.now() < deadline, `It never happened that ${what}.`);
    await sleep(50);
  }
}

/** The plainly red pixels of a screenshot of the element, or else of its `toBlob`: their number and mean place. */
export async function redOf(element, { onScreen = false } = {}) {
  const bytes = onScreen ? [...(await element.screenshot())] : undefined;
  return element.evaluate(async (cloth, bytes) => {
    const blob = bytes ? new Blob([Uint8Array.from(bytes)]) : await cloth.toBlob();
    const image = await createImageBitmap(blob);
    const { width, height } = image;
    const context = new OffscreenCanvas(width, height).getContext('2d');
    context.drawImage(image, 0, 0);
    const { data } = context.getImageData(0, 0, width, height);
    const red = [...Array(width * height).keys()].filter(
      (n) => data[4 * n + 3] > 127 && data[4 * n] > 2 * Math.max(20, data[4 * n + 1]),
    );
    const mean = (of) => red.reduce((sum, n) => sum + of(n) + 0.5, 0) / red.length;
    const [x, y] = [mean((n) => n % width), mean((n) => Math.floor(n / width))];
    return { count: red.length, x, y, width, height };
  }, bytes);
}

export const untilOnScreen = (element) =>
  until('cloth was on screen', async () => (await redOf(element, { onScreen: true })).count > 200);

export function assertNear(actual, expected, tolerance) {
  assert.ok(
    Math.abs(actual - expected) <= tolerance,
    `${actual} is not ${expected} ± ${tolerance}`,
  );
}
