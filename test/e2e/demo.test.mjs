/* global document */
import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { after, before, describe, it } from 'node:test';
import axe from 'axe-core';
import validator from 'gltf-validator';
import { dressObj } from '../../demo/dress.js';
import { launch, serve } from './support.mjs';

const [DESKTOP, PHONE] = [
  { width: 1280, height: 520 },
  { width: 360, height: 520 },
];
const fileOf = (name, contents) => ({ name, mimeType: '', buffer: Buffer.from(contents) });

describe('the demo', () => {
  let browser, server, page;
  const problems = [];
  const press = (name) => page.getByRole('button', { name }).click();
  const choose = (name) => page.getByRole('radio', { name }).check();
  const markup = () => page.locator('#markup').textContent();
  const showing = (selector, hasText) => page.locator(selector, { hasText }).waitFor();
  const loaded = async (about) => {
    await showing('#about', about);
    return page.evaluate('document.querySelector("cloth-sim").ready');
  };
  const saved = async (action) => {
    const [download] = await Promise.all([page.waitForEvent('download'), action()]);
    return readFile(await download.path());
  };
  const faultsOf = async (glb) => (await validator.validateBytes(glb)).issues.numErrors;

  before(async () => {
    [browser, server] = await Promise.all([launch(), serve()]);
    // With reduced motion the cloth waits for the Play button, which keeps this quick in software.
    const permissions = ['clipboard-read', 'clipboard-write'];
    page = await browser.newPage({ viewport: PHONE, reducedMotion: 'reduce', permissions });
    page.setDefaultTimeout(180_000);
    page.on('pageerror', (error) => problems.push(error.message));
    await page.goto(`${server.origin}/demo/`);
  });

  after(async () => {
    await browser.close();
    server.close();
    assert.deepEqual(problems, []);
  });

  it('opens on the dress, clear of its mannequin, and hands out its files', async () => {
    assert.equal((await loaded('pleated')).intersections, 0);
    await press('Check for intersections');
    await showing('#status', 'No intersections, by an exact test.');
    const link = page.getByRole('link', { name: 'dress.glb' });
    assert.equal(await faultsOf(await saved(() => link.click())), 0);
  });

  it('plays, and charts the statistics', async () => {
    await choose('Flag');
    const { vertices } = await loaded('flag');
    assert.match(await markup(), /edge-length="fit"/);
    assert.ok(vertices < 500, 'In software, the flag is coarse.');
    await press('Play');
    await page.waitForFunction('document.querySelector("polyline").points.length >= 2');
    await press('Pause');
    await showing('.numbers div', new RegExp(`Vertices\\s*${vertices.toLocaleString('en')}`));
    await press('Restart');
    assert.equal(await page.evaluate('document.querySelector("polyline").points.length'), 0);
  });

  it('restarts with an empty chart, though reports of the old run are on their way', async () => {
    await press('Play');
    const { step, points } = await page.evaluate(async () => {
      const cloth = document.querySelector('cloth-sim');
      await new Promise((resolve) => cloth.addEventListener('statistics', resolve, { once: true }));
      // While the page is busy, the worker plays on and its reports queue up.
      for (const until = performance.now() + 600; performance.now() < until;);
      for (const id of ['pause', 'restart']) document.getElementById(id).click();
      const { step } = await cloth.snapshot();
      return { step, points: document.querySelector('polyline').points.length };
    });
    assert.deepEqual({ step, points }, { step: 0, points: 0 });
    await page.evaluate('document.querySelector("cloth-sim").step(1)');
    assert.equal(await page.evaluate('document.querySelector("polyline").points.length'), 1);
  });

  it('applies its controls, and copies the markup of what is on screen', async () => {
    await page.getByLabel('Fabric', { exact: true }).selectOption('silk');
    await page.getByRole('slider', { name: 'Wind' }).fill('10');
    await choose('Contacts');
    await press('Copy the markup');
    await showing('#outcome', 'copied');
    const copied = await page.evaluate('navigator.clipboard.readText()');
    for (const part of ['fabric="silk"', 'wind="9.6 0 2.8"', 'view="contacts"', '"flag.svg"']) {
      assert.ok(copied.includes(part), `${part} in ${copied}`);
    }
    assert.doesNotMatch(copied, /blob:|density/);
    assert.equal(copied, await markup());
  });

  it('has no violation that axe can find, at desktop and phone widths, light and dark', async () => {
    await page.evaluate(axe.source);
    for (const viewport of [DESKTOP, PHONE]) {
      await page.setViewportSize(viewport);
      for (const colorScheme of ['dark', 'light']) {
        await page.emulateMedia({ colorScheme });
        const { violations, passes } = await page.evaluate('axe.run()');
        const found = violations.map(({ id, nodes }) => `${id}: ${nodes.map((n) => n.target)}`);
        assert.deepEqual(found, []);
        assert.ok(passes.some(({ id }) => id === 'color-contrast'));
      }
      assert.equal(await page.evaluate('document.documentElement.scrollWidth'), viewport.width);
    }
  });

  it('opens a file with its material and texture, and saves the drape', async () => {
    await choose('Shaded');
    await page.getByLabel('Resolution').selectOption('Draft');
    const name = '<img src=x onerror=alert(1)> ".obj';
    const png = await saved(() => press('Picture'));
    await page
      .getByLabel('Open cloth')
      .setInputFiles([
        fileOf('my print.png', png),
        fileOf(name, `mtllib a.mtl\nusemtl print\n${dressObj(0.018)}`),
        fileOf('a.mtl', 'newmtl print\nmap_Kd -s 1 1 1 maps/my print.png\n'),
      ]);
    await showing('#about', name);
    await showing('#markup', 'edge-length');
    const { vertices } = await loaded(name);
    assert.ok(vertices > 1200 && vertices < 1800, `${vertices} vertices for a draft`);
    assert.equal(await page.locator('#status').textContent(), '');
    assert.equal(await page.locator('img[onerror]').count(), 0);
    assert.ok((await markup()).includes(`src="${encodeURIComponent(name)}"`));
    const glb = await saved(() => press('Drape as GLB'));
    assert.equal(await faultsOf(glb), 0);
    assert.ok(glb.includes(png), 'the texture is in it');
    assert.match(String(await saved(() => press('Drape as OBJ'))), /^f /m);
  });

  it('takes a dropped file, and says what is wrong with it', async () => {
    const dataTransfer = await page.evaluateHandle(`(() => {
      const transfer = new DataTransfer();
      transfer.items.add(new File(['<!doctype html><p>Not found'], 'page.obj'));
      return transfer;
    })()`);
    await page.dispatchEvent('main', 'drop', { dataTransfer });
    await showing('#status', /web page/i);
  });

  it('loads the rest of the gallery with no intersection or warning', async () => {
    for (const [name, about] of [
      ['Curtains', 'velvet'],
      ['Tablecloth', 'gingham'],
      ['Unveiling', 'porcelain'],
      ['Three fabrics', 'silk'],
      ['Knot', 'reef'],
    ]) {
      await choose(name);
      assert.equal((await loaded(about)).intersections, 0, name);
      assert.equal(await page.locator('#status').textContent(), '', name);
    }
  });

  it('says so where there is no WebGPU, and still gives the markup', async (t) => {
    const bare = await browser.newPage();
    t.after(() => bare.close());
    await bare.addInitScript('delete Navigator.prototype.gpu');
    await bare.goto(`${server.origin}/demo/#twist`);
    await bare.locator('#status', { hasText: 'WebGPU' }).first().waitFor();
    assert.match(await bare.locator('#markup').textContent(), /<cloth-pin at="left"/);
  });

  it('lowers the resolution of a trial that is slow, unless the user chose it', async () => {
    const warn = () =>
      page.evaluate(`document.querySelector('cloth-sim').dispatchEvent(
        new CustomEvent('warning', { detail: { code: 'slow', message: 'It is slow.' } }))`);
    await page.getByLabel('Resolution').selectOption({ index: 0 });
    await choose('Wring');
    const fine = (await loaded('towel')).vertices;
    await warn();
    await showing('#status', 'Lowered the resolution');
    const draft = (await loaded('towel')).vertices;
    assert.ok(draft < 0.7 * fine, `${draft} of ${fine} vertices`);

    await page.getByLabel('Resolution').selectOption('Medium');
    await showing('#markup', 'edge-length="0.025"');
    await warn();
    await showing('#status', 'It is slow.');
    assert.ok((await loaded('towel')).vertices > 2 * draft);
  });
});
