/* global document, window, Document, GPU */
import assert from 'node:assert/strict';
import { createRequire } from 'node:module';
import { test } from 'node:test';
import { redOf, seen, setUp, SHEET, sleep, stepOf, until, usageOf } from './guest-support.mjs';

const { open } = await setUp();

const WAVING = `${SHEET} pin="top" wind="0 0 2" style="width: 64px"`;
const POSTER = `data:image/svg+xml,${encodeURIComponent('<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 4 3"><path d="M0 0h4v3H0z" fill="red"/></svg>')}`;
const TRIANGLE = 'v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3';

async function violationsOf(page) {
  await page.addScriptTag({ path: createRequire(import.meta.url).resolve('axe-core') });
  const { violations } = await page.evaluate(() => window.axe.run('cloth-sim'));
  return violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`);
}

const visibleParts = (element) =>
  element.evaluate((cloth) =>
    [...cloth.shadowRoot.querySelectorAll('[part]')]
      .filter((part) => part.checkVisibility())
      .map((part) => part.part.value),
  );

test('with WebGPU', async (t) => {
  // The cases share a page, and so its shaders.
  const page = await open(t, '<cloth-sim hidden></cloth-sim><main></main>');
  const element = page.locator('main cloth-sim');
  const show = (markup) =>
    page.evaluate((markup) => {
      document.querySelector('main').innerHTML = markup;
      window.scrollTo(0, 0);
    }, markup);
  const untilLoaded = (one = element) =>
    until('it loaded', async () => (await seen(one, 'load')).length > 0);
  const assertPlays = async () => {
    const from = await stepOf(element);
    await until('it played', async () => (await stepOf(element)) > Math.max(from, 0) + 1);
  };
  /** Work that is under way may end, and then there must be none. */
  const assertRests = async () => {
    await element.evaluate((cloth) => cloth.snapshot());
    await sleep(500);
    await element.evaluate((cloth) => cloth.snapshot());
    const before = [await usageOf(page), await seen(element, 'frame')];
    await sleep(700);
    assert.deepEqual([await usageOf(page), await seen(element, 'frame')], before);
  };

  await t.test('it loads when near the viewport, or when asked', async () => {
    const far = (attributes) => `<cloth-sim ${WAVING} paused ${attributes}></cloth-sim>`;
    const gap = '<p style="height: 2000px"></p>';
    await show(gap + far('') + gap + far('loading="lazy"') + far('loading="lazy" hidden'));
    await sleep(500);
    assert.equal(page.workers().length, 0);
    const [auto, lazy, hidden] = await element.all();
    await auto.scrollIntoViewIfNeeded();
    await untilLoaded(auto);
    for (const waiting of [lazy, hidden]) assert.deepEqual(await seen(waiting, 'progress'), []);
    assert.equal((await hidden.evaluate((cloth) => cloth.step())).step, 1);

    await show(gap + far('loading="eager"') + far('hidden'));
    for (const one of await element.all()) await untilLoaded(one);
  });

  await t.test('it does no work off screen, in a hidden tab, or when paused', async () => {
    await show(`<cloth-sim ${WAVING}></cloth-sim><p style="height: 2000px"></p>`);
    await assertPlays();
    await page.evaluate(() => window.scrollTo(0, 1000));
    await element.evaluate((cloth) => (cloth.color = 'blue'));
    await sleep(300);
    await assertRests();
    await page.evaluate(() => window.scrollTo(0, 0));
    await assertPlays();

    // A headless browser never hides a tab.
    const hide = (hidden) =>
      page.evaluate((hidden) => {
        Object.defineProperty(Document.prototype, 'hidden', { value: hidden, configurable: true });
        document.dispatchEvent(new Event('visibilitychange'));
      }, hidden);
    await hide(true);
    await assertRests();
    await hide(false);
    await assertPlays();
    await element.evaluate((cloth) => cloth.pause());
    await assertRests();
  });

  await t.test('under reduced motion it waits to be played', async () => {
    await page.emulateMedia({ reducedMotion: 'reduce' });
    await show(`<cloth-sim ${SHEET} pin="top" stats camera-controls></cloth-sim>`);
    await untilLoaded();
    await assertRests();
    assert.equal(await stepOf(element), 0);
    assert.equal(await element.getAttribute('paused'), '');
    assert.equal((await element.evaluate((cloth) => cloth.step())).step, 1);
    assert.match(await element.locator('[part=stats]').textContent(), /time +0\.01 s/);
    assert.deepEqual(await violationsOf(page), []);
    await element.evaluate((cloth) => (cloth.reset(), cloth.snapshot()));
    assert.doesNotMatch(await element.locator('[part=stats]').textContent(), /time/);
    await page.emulateMedia({ reducedMotion: 'no-preference' });
    await assertPlays();
    await page.emulateMedia({ reducedMotion: 'reduce' });
    await element.getByRole('button', { name: 'Play' }).press('Enter');
    await assertPlays();
    assert.deepEqual(await visibleParts(element), ['stats']);
    await page.emulateMedia({ reducedMotion: 'no-preference' });
  });

  await t.test('a poster and a bar stand in during the load, and text stays text', async () => {
    let send;
    await page.route('**/slow.obj', (route) => (send = () => route.fulfill({ body: TRIANGLE })));
    const alt = '<b>A</b> flag';
    await show(
      `<cloth-sim src="/slow.obj" edge-length="source" alt="${alt}" poster="${POSTER}" paused></cloth-sim>`,
    );
    await until('the file was asked for', () => send);
    assert.deepEqual(await visibleParts(element), ['poster', 'progress-bar']);
    await page.addStyleTag({ content: 'cloth-sim::part(poster) { object-fit: cover }' });
    const fitOf = (image) => window.getComputedStyle(image).objectFit;
    assert.equal(await element.locator('img').evaluate(fitOf), 'cover');
    assert.ok((await redOf(element, { onScreen: true })).count > 0.9 * 160 * 120);
    assert.equal(await element.getByRole('status').textContent(), `${alt}: loading`);
    assert.deepEqual(await violationsOf(page), []);
    await send();
    await untilLoaded();
    assert.deepEqual(await visibleParts(element), []);
    assert.equal(await element.getByRole('status').textContent(), `${alt}: loaded`);
    assert.equal(await element.getByRole('img', { name: alt }).count(), 1);

    await element.evaluate((cloth) => Object.assign(cloth, { poster: '/none', src: '/none' }) && 0);
    await element.getByText('The cloth could not be shown.').waitFor();
    assert.deepEqual(await visibleParts(element), ['fallback']);
    assert.deepEqual(
      (await seen(element, 'warning')).map(({ code }) => code),
      ['missing-file'],
    );
  });

  await t.test('it draws at the density of the screen, also after a change', async () => {
    await show(`<cloth-sim ${WAVING} paused></cloth-sim>`);
    const canvasWidth = () => element.locator('canvas').evaluate(({ width }) => width);
    await until('it was drawn', async () => (await canvasWidth()) === 64);
    const session = await page.context().newCDPSession(page);
    const screen = { width: 320, height: 240, mobile: false, deviceScaleFactor: 2.5 };
    await session.send('Emulation.setDeviceMetricsOverride', screen);
    await until('it was drawn more finely', async () => (await canvasWidth()) === 160);
  });

  await t.test('it keeps its cloth and its size when moved into a frame', async () => {
    await show(`<cloth-sim ${WAVING} paused></cloth-sim><iframe></iframe>`);
    const moved = await element.evaluate(async (cloth) => {
      await cloth.step(2);
      cloth.nextElementSibling.contentDocument.body.append(cloth);
      return [(await cloth.step()).step, cloth.clientHeight];
    });
    assert.deepEqual(moved, [3, 48]);
  });
});

for (const [lack, remove] of [
  ['WebGPU', () => delete window.Navigator.prototype.gpu],
  ['an adapter', () => (GPU.prototype.requestAdapter = async () => null)],
]) {
  test(`without ${lack}, no worker starts, and a fallback, poster or message is shown`, async (t) => {
    let workers = 0;
    const prepare = (page) => page.on('worker', () => workers++).addInitScript(remove);
    const page = await open(
      t,
      `<cloth-sim ${SHEET} poster="${POSTER}"><i slot="fallback">A film</i></cloth-sim>
      <cloth-sim ${SHEET}><i slot="poster">A sketch</i></cloth-sim>
      <cloth-sim ${SHEET} camera-controls></cloth-sim>`,
      { prepare },
    );
    const elements = await page.locator('cloth-sim').all();
    for (const element of elements) {
      await until('it failed', async () => (await seen(element, 'error')).length > 0);
      assert.equal((await seen(element, 'error'))[0].code, 'no-webgpu');
    }
    const parts = await Promise.all(elements.map(visibleParts));
    assert.deepEqual(parts, [['fallback'], ['poster'], ['fallback']]);
    for (const text of ['A film', 'A sketch']) assert.ok(await page.getByText(text).isVisible());
    assert.ok(await elements[2].getByText('WebGPU').isVisible());
    assert.equal(await page.locator('[tabindex]').count(), 0);
    assert.equal(workers, 0);
    assert.deepEqual(await violationsOf(page), []);
  });
}
