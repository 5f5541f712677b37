/* global document */
import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
  redOf,
  seen,
  setUp,
  SHEET,
  sleep,
  stepOf,
  until,
  untilOnScreen,
  usageOf,
} from './guest-support.mjs';
import { gridObj } from './support.mjs';

const PIXEL =
  'data:image/png;base64,iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP4z8DwHwAFAAH/VscvDQAAAABJRU5ErkJggg==';
const { browser, sharePage } = await setUp({
  '/a.obj': gridObj(3, 0.3),
  '/b.obj': gridObj(4, 0.3),
});

/** Two tests share each page. The first sees the worker start, and the second finds it running. */
const [crowded, unlucky] = [sharePage(''), sharePage('')];

/** Replaces all that is on the page. */
async function show(page, markup) {
  await page.evaluate((markup) => (document.body.innerHTML = markup), markup);
  return page;
}

test('eight elements run on one worker and device, and failures leave the rest running', async (t) => {
  const markup = `<cloth-sim ${SHEET} pin="top" wind="0 0 2" style="width: 48px; float: left"></cloth-sim>`;
  const page = await show(await crowded(t), markup.repeat(8));
  const elements = await page.locator('cloth-sim').all();
  const allAdvance = async (running) => {
    const steps = await Promise.all(running.map(stepOf));
    await until('each advanced', async () =>
      (await Promise.all(running.map(stepOf))).every((step, n) => step > steps[n] + 2),
    );
  };
  await allAdvance(elements);
  assert.equal(page.workers().length, 1);

  // One has a bad file, and the GPU refuses a command of another while it runs.
  const [missing, refused, ...others] = elements;
  await missing.evaluate((cloth) => (cloth.src = '/missing.obj'));
  await refused.evaluate((cloth) => (cloth.style.width = '52px'));
  await page.workers()[0].evaluate(() => {
    const { prototype } = globalThis.GPUCanvasContext;
    const { getCurrentTexture } = prototype;
    prototype.getCurrentTexture = function () {
      if (this.canvas.width === 52) globalThis.device.createBuffer({ size: 4, usage: 0 });
      return getCurrentTexture.call(this);
    };
  });
  const codes = async (element) => (await seen(element, 'error')).map(({ code }) => code);
  await until('both failed', async () => (await codes(refused))[0] && (await codes(missing))[0]);
  await allAdvance(others);
  assert.deepEqual(await Promise.all(elements.map(codes)), [
    ['fetch'],
    ['worker'],
    ...others.map(() => []),
  ]);
  assert.equal((await usageOf(page)).devices, 1);
  t.diagnostic(`Steps: ${await Promise.all(others.map(stepOf))}`);
});

test('100 mounts and removals, and 100 changes of src, leave nothing behind', async (t) => {
  const attributes = `src="/a.obj" edge-length="source" texture="${PIXEL}" style="width: 16px" paused`;
  const page = await show(await crowded(t), '<cloth-sim></cloth-sim>');
  const isBare = async () => page.workers().length === 0 || (await usageOf(page)).bytes < 1e5;
  await until('earlier elements were gone', isBare);
  await show(page, `<cloth-sim ${attributes}></cloth-sim>`);
  const stayer = page.locator('cloth-sim').first();
  await stayer.evaluate((cloth) => cloth.ready);
  const held = async () => {
    const { objects, bytes, devices } = await usageOf(page);
    return { objects, bytes, devices, workers: page.workers().length };
  };
  const before = await held();
  assert.ok(before.bytes > 1e5);

  // Half of the loads finish. The others are cut short at each stage in turn.
  const loads = await stayer.evaluate(async (stayer) => {
    const STAGES = ['fetch', 'parse', 'prepare', 'compile', 'done'];
    let loads = 0;
    const partly = (cloth, n) =>
      new Promise((resolve, reject) => {
        const stage = n % 2 ? undefined : STAGES[(n / 2) % STAGES.length];
        cloth.onprogress = ({ detail }) => detail.stage === stage && resolve();
        cloth.ready.then(() => resolve(loads++), reject);
      });
    for (let n = 0; n < 100; n++) {
      const cloth = document.body.appendChild(stayer.cloneNode());
      await partly(cloth, n);
      if (n % 10 === 1) await cloth.step();
      cloth.remove();
    }
    for (let n = 0; n < 100; n++) {
      stayer.src = `/${n % 3 ? 'b' : 'a'}.obj?${n}`;
      await partly(stayer, n);
    }
    return loads;
  });
  assert.ok(loads >= 100);
  await until('the memory was back', async () => (await held()).bytes === before.bytes);
  assert.deepEqual(await held(), before);
  assert.equal((await stayer.evaluate((cloth) => cloth.step())).step, 1);
  t.diagnostic(`Before and after: ${JSON.stringify(before)}`);

  await stayer.evaluate((cloth) => cloth.replaceWith(document.createElement('cloth-sim')));
  await until('only shared buffers were left', async () => (await held()).bytes < 1e5);
  t.diagnostic(`With one empty element: ${JSON.stringify(await held())}`);
  await page.evaluate(() => document.body.replaceChildren());
  await until('the worker ended', () => page.workers().length === 0);
});

test('a device that is lost during a load or a step() costs neither', async (t) => {
  const page = await show(
    await unlucky(t),
    `<cloth-sim ${SHEET} floor="none" air-density="0" paused></cloth-sim>`,
  );
  const element = page.locator('cloth-sim');
  const lose = () => page.workers()[0].evaluate(() => globalThis.device.destroy());
  await until('it compiled', async () => (await seen(element, 'progress')).length > 0);
  await lose();
  const top = () => element.evaluate(async (cloth) => (await cloth.snapshot()).positions[1]);
  const start = await top();

  await page.workers()[0].evaluate(() => {
    const { submit } = globalThis.GPUQueue.prototype;
    let left = 20;
    globalThis.GPUQueue.prototype.submit = function (buffers) {
      if (--left === 0) globalThis.device.destroy();
      submit.call(this, buffers);
    };
  });
  const steps = await element.evaluate((cloth) => Promise.all([cloth.step(20), cloth.step(2)]));
  assert.deepEqual(
    steps.map(({ step }) => step),
    [20, 22],
  );
  const fall = (9.81 * 0.01 ** 2 * 22 * 23) / 2;
  assert.ok(Math.abs(start - (await top()) - fall) < 1e-3);
  assert.equal((await usageOf(page)).devices, 3);
  assert.equal((await seen(element, 'load')).length, 1);
  assert.deepEqual(await seen(element, 'error'), []);
});

test('playing and paused elements survive a crash of the GPU process', async (t) => {
  const hanging = `${SHEET} pin="top" wind="0 0 1" style="width: 64px; float: left"`;
  const page = await show(
    await unlucky(t),
    `<cloth-sim ${hanging}></cloth-sim><cloth-sim ${hanging} texture="${PIXEL}" paused></cloth-sim>`,
  );
  const [playing, paused] = await page.locator('cloth-sim').all();
  const state = () =>
    paused.evaluate(async (cloth) => {
      const { step, positions } = await cloth.snapshot();
      return { step, positions: [...positions] };
    });
  await paused.evaluate((cloth) => cloth.step(5));
  await sleep(2500);
  const before = await state();
  await untilOnScreen(paused);

  const { devices } = await usageOf(page);
  const session = await browser.newBrowserCDPSession();
  await session.send('Browser.crashGpuProcess');
  await until('there was a new device', async () => (await usageOf(page)).devices > devices);
  const frames = (await seen(playing, 'frame')).length;
  await untilOnScreen(paused);
  await untilOnScreen(playing);
  assert.deepEqual(await state(), before);
  await until('it played on', async () => (await seen(playing, 'frame')).length > frames + 3);
  const steps = (await seen(playing, 'frame')).slice(frames).map(({ step }) => step);
  assert.ok(steps[0] > 0 && steps.at(-1) > steps[0], `It went on from step ${steps[0]}.`);
  for (const element of [playing, paused]) {
    assert.equal(await element.evaluate((cloth) => cloth.countIntersections()), 0);
    assert.deepEqual(await seen(element, 'error'), []);
    assert.equal((await seen(element, 'load')).length, 1);
  }

  await t.test('and go on if the browser then gives the worker no more frames', async () => {
    await page.workers()[0].evaluate(() => (globalThis.requestAnimationFrame = () => 0));
    for (let n = 0; n < 4; n++) {
      const from = await stepOf(playing);
      await until('it played on', async () => (await stepOf(playing)) > from);
    }
    const top = () =>
      playing.evaluate(async (cloth) => {
        const { positions } = await cloth.snapshot();
        return Math.max(...positions.filter((_, n) => n % 3 === 1));
      });
    const pinnedAt = await top();
    await playing.evaluate((cloth) => cloth.removeAttribute('pin'));
    await until('it fell', async () => (await top()) < pinnedAt - 0.1);
    await paused.evaluate((cloth) => (cloth.color = 'blue'));
    const isRed = async () => (await redOf(paused, { onScreen: true })).count > 0;
    await until('it was drawn in its new colour', async () => !(await isRed()));
    await paused.evaluate((cloth) => (cloth.color = 'red'));
    await untilOnScreen(paused);
  });
  await show(page, '');
});
