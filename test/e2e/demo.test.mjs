/* global document */
import assert from 'node:assert/strict';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, before, describe, it } from 'node:test';
import { Document, NodeIO } from '@gltf-transform/core';
import validator from 'gltf-validator';
import { dressObj } from '../../demo/dress.js';
import {
  assertAccessible,
  downloadPage,
  notesOn,
  positionsAfter,
  savedBy,
  serveOnly,
} from './demo-support.mjs';
import { launch, serve } from './support.mjs';

const [DESKTOP, PHONE] = [
  { width: 1280, height: 720 },
  { width: 360, height: 740 },
];
const fileOf = (name, contents) => ({ name, mimeType: '', buffer: Buffer.from(contents) });

/** A folder with a glTF file in centimetres, with Z up: a square banner of 1 m, and a wall behind it. */
async function bannerFolder(t, png) {
  const folder = await mkdtemp(join(tmpdir(), 'banner-'));
  t.after(() => rm(folder, { recursive: true }));
  const gltf = new Document();
  const buffer = gltf.createBuffer();
  const accessor = (type, array) =>
    gltf.createAccessor().setType(type).setArray(array).setBuffer(buffer);
  const picture = gltf
    .createTexture()
    .setImage(png)
    .setMimeType('image/png')
    .setURI('textures/my%20print.png');
  const square = gltf
    .createPrimitive()
    .setAttribute(
      'POSITION',
      accessor('VEC3', Float32Array.of(0, 0, 0, 100, 0, 0, 100, 0, 100, 0, 0, 100)),
    )
    .setAttribute('TEXCOORD_0', accessor('VEC2', Float32Array.of(0, 1, 1, 1, 1, 0, 0, 0)))
    .setIndices(accessor('SCALAR', Uint16Array.of(0, 1, 2, 0, 2, 3)))
    .setMaterial(gltf.createMaterial().setBaseColorTexture(picture));
  const mesh = gltf.createMesh().addPrimitive(square);
  gltf
    .createScene()
    .addChild(gltf.createNode('Banner').setMesh(mesh))
    .addChild(gltf.createNode('Wall').setMesh(mesh).setTranslation([0, 30, 0]));
  await new NodeIO().write(join(folder, 'banner.gltf'), gltf);
  return folder;
}

describe('the demo', () => {
  let browser, server, page;
  const problems = [];
  const press = (name) => page.getByRole('button', { name }).first().click();
  const choose = (name) => page.getByRole('radio', { name }).check();
  const markup = () => page.locator('#markup').textContent();
  const showing = (selector, hasText) => page.locator(selector, { hasText }).waitFor();
  const loaded = async (about) => {
    await showing('#about', about);
    return page.evaluate('document.querySelector("cloth-sim").ready');
  };
  const saved = (action) => savedBy(page, action);
  const faultsOf = async (glb) => (await validator.validateBytes(glb)).issues.numErrors;

  /** Opens a site that has been made from the scene, and returns where both have their cloth after some `steps`. */
  async function assertSameAt(t, site, steps) {
    t.after(site.close);
    const other = await page.context().newPage();
    t.after(() => other.close());
    other.on('console', (message) => problems.push(message.text()));
    await other.goto(site.origin);
    const [wanted, found] = await Promise.all(
      [page, other].map((each) => positionsAfter(each, steps)),
    );
    assert.deepEqual(found, wanted);
    return found;
  }

  before(async () => {
    [browser, server] = await Promise.all([launch(), serve()]);
    // With reduced motion the cloth waits for the Play button, which keeps this quick in software.
    const permissions = ['clipboard-read', 'clipboard-write'];
    const context = await browser.newContext({
      viewport: PHONE,
      reducedMotion: 'reduce',
      permissions,
    });
    page = await context.newPage();
    context.setDefaultTimeout(180_000);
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
    await showing('#status', 'Step 0 had no intersections, by an exact test.');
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

  it('says which step a check was for, though the cloth runs on', async () => {
    await press('Play');
    await press('Check for intersections');
    await showing('#status', 'had no intersections');
    const checked = Number(/^Step (\d+)/.exec(await page.locator('#status').textContent())[1]);
    const cloth = page.locator('cloth-sim');
    while ((await cloth.evaluate(async (each) => (await each.snapshot()).step)) <= checked);
    await press('Pause');
    await showing('#status', `Step ${checked} had`);
  });

  it("shows the flag's own colour in the dye, and undoes a dye and a fabric", async () => {
    const [dye, own] = [page.getByLabel('Dye', { exact: true }), await markup()];
    await page.waitForFunction('document.querySelector("#color").value === "#d64e34"');
    await dye.fill('#0000ff');
    await page.getByLabel('Fabric', { exact: true }).selectOption('denim');
    assert.match(await markup(), /color="#0000ff"/);
    assert.doesNotMatch(await markup(), /print=|density=/);
    await press('Undo the dye');
    await page.getByLabel('Fabric', { exact: true }).selectOption('');
    const wordsOf = (text) => text.split(/[\s>]+/).sort();
    assert.deepEqual(wordsOf(await markup()), wordsOf(own));
    assert.equal(await dye.inputValue(), '#d64e34');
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

  it('keeps the cloth in view beside its controls, and passes axe, on a laptop and a phone', async () => {
    for (const viewport of [DESKTOP, PHONE]) {
      await page.setViewportSize(viewport);
      await page.evaluate('document.activeElement.blur(), scrollTo(0, 0)');
      await page.getByLabel('Resolution').focus();
      const [stage, control] = await Promise.all(
        ['#stage', '#resolution'].map((id) => page.locator(id).boundingBox()),
      );
      for (const { y, height } of [stage, control])
        assert.ok(
          y >= 0 && y + height <= viewport.height,
          `${y} to ${y + height} of ${viewport.height}`,
        );
      assert.ok(control.x >= stage.x + stage.width || control.y >= stage.y + stage.height);
      await assertAccessible(page);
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
    assert.equal(await notesOn(page), '');
    assert.equal(await page.locator('img[onerror]').count(), 0);
    assert.ok((await markup()).includes('src="_img_src_x_onerror_alert_1_.obj"'));
    const glb = await saved(() => press('Drape as GLB'));
    assert.equal(await faultsOf(glb), 0);
    assert.ok(glb.includes(png), 'the texture is in it');
    assert.match(String(await saved(() => press('Drape as OBJ'))), /^f /m);
  });

  it('keeps the drape when a file that is no mesh is opened, as the cloth or as the body', async () => {
    const drape = await positionsAfter(page, 2);
    for (const [label, note] of [
      ['Open cloth', '#cloth-note'],
      ['Open a body', '#body-note'],
    ]) {
      await page.getByLabel(label).setInputFiles(fileOf('page.obj', '<!doctype html><p>Not found'));
      await showing(note, /web page/i);
      assert.deepEqual(await positionsAfter(page, 2), drape);
    }
  });

  it('loads a dropped folder with a glTF, its buffer and its textures', async (t) => {
    const folder = await bannerFolder(t, await saved(() => press('Picture')));
    await page.locator('#stage').scrollIntoViewIfNeeded();
    const [session, { x, y }] = [
      await page.context().newCDPSession(page),
      await page.locator('#stage').boundingBox(),
    ];
    const data = { items: [], files: [folder], dragOperationsMask: 1 };
    for (const type of ['dragEnter', 'dragOver', 'drop'])
      await session.send('Input.dispatchDragEvent', { type, x: x + 50, y: y + 50, data });
    await loaded('banner.gltf');
    assert.deepEqual(await page.locator('#files a').allTextContents(), [
      'banner.gltf',
      'my_print.png',
      'banner.bin',
    ]);
    assert.equal(await page.locator('#cloth-note').textContent(), '');
  });

  it('warns beside the unit, and takes a unit, an up axis, meshes and a body from the file', async () => {
    const changed = async (action, text) => (await action(), showing('#markup', text));
    const own = page.locator('#cloth');
    await showing('#cloth-units-note', 'it is read in');
    await changed(() => own.getByLabel('Unit').selectOption('cm'), 'units="cm"');
    await changed(() => own.getByLabel('Up').selectOption('z'), 'up="z"');
    await changed(() => own.getByLabel('Banner').check(), 'mesh="Banner"');
    await changed(() => press('Use the file’s other meshes'), 'mesh="Wall"');
    assert.equal(await notesOn(page), '');
  });

  it('pins the cloth where it is clicked, and by the keyboard', async () => {
    await press('Place pins');
    const picker = page.locator('#picker');
    await picker.waitFor();
    const { width, height } = await picker.boundingBox();
    await picker.click({ position: { x: 5, y: 5 } });
    await showing('#pins-note', 'no cloth there');
    await picker.click({ position: { x: width / 2 + 50, y: height / 2 - 50 } });
    for (let n = 0; n < 12; n++) await picker.press('ArrowLeft');
    await picker.press('Enter');
    await showing('#pins-note', '2 pins');
    await assertAccessible(page);
    await picker.press('Escape');
    const [start, end] = [await positionsAfter(page, 0), await positionsAfter(page, 4)];
    const held = [...Array(start.length / 3).keys()].filter(
      (i) => Math.abs(start[3 * i + 1] - end[3 * i + 1]) < 1e-6,
    );
    assert.ok(held.length < 20 && held.every((i) => start[3 * i + 1] > 0.6), `${held}`);
    assert.deepEqual(new Set(held.map((i) => start[3 * i] > 0.5)), new Set([true, false]));
  });

  it("downloads one's own scene as a page that shows the same", async (t) => {
    await page.getByLabel('Open a print').setInputFiles(fileOf('notes.png', 'Not a picture'));
    await showing('#print-note', 'notes.png is not a picture');
    await page
      .getByLabel('Open a print')
      .setInputFiles(fileOf('logo.png', await saved(() => press('Picture'))));
    await showing('#markup', 'print="logo.png"');
    await assertSameAt(t, await downloadPage(page), 4);
  });

  it('gives markup that moves a stress scene in an empty page, and links to all that it needs', async (t) => {
    await choose('Knot');
    await loaded('reef');
    const links = await page
      .locator('#files a, #scripts a')
      .evaluateAll((all) => all.map(({ download, href }) => [download, href]));
    const files = { 'index.html': `<link rel="icon" href="data:,">${await markup()}` };
    for (const [name, href] of links)
      files[name] = await page.evaluate(async (href) => (await fetch(href)).text(), href);
    const [start, end] = [
      await positionsAfter(page, 0),
      await assertSameAt(t, await serveOnly(files), 3),
    ];
    // Nothing but its pins moves it, at 1 mm a step.
    assert.ok(Math.abs(Math.min(...end) - Math.min(...start) + 0.003) < 1e-4);
  });

  it('shows pictures where there is no WebGPU, and only the controls that work', async (t) => {
    const bare = await browser.newPage();
    t.after(() => bare.close());
    await bare.addInitScript('delete Navigator.prototype.gpu');
    await bare.goto(`${server.origin}/demo/#twist`);
    await bare.locator('#status', { hasText: 'WebGPU' }).first().waitFor();
    assert.match(await bare.locator('#markup').textContent(), /<cloth-pin at="left"/);
    for (const radio of await bare.getByRole('radio').all()) {
      await radio.check();
      await bare
        .locator(`#picture[src*=${await radio.getAttribute('value')}]`)
        .evaluate((picture) => picture.decode());
    }
    const controls = await bare
      .locator(':is(button, select, input:not([name=scene])):visible')
      .allTextContents();
    assert.deepEqual(controls, ['Download this page', 'Copy the markup']);
    await assertAccessible(bare);
  });

  it('lowers the resolution of a trial that is slow, unless the user chose it', async () => {
    const warn = () =>
      page.evaluate(`document.querySelector('cloth-sim').dispatchEvent(
        new CustomEvent('warning', { detail: { code: 'slow', message: 'It is slow.' } }))`);
    await page.getByLabel('Resolution').selectOption({ index: 0 });
    await choose('Wring');
    const fine = (await loaded('towel')).vertices;
    await warn();
    await showing('#resolution-note', 'Lowered the resolution');
    const draft = (await loaded('towel')).vertices;
    assert.ok(draft < 0.7 * fine, `${draft} of ${fine} vertices`);

    await page.getByLabel('Resolution').selectOption('Medium');
    await showing('#markup', 'edge-length="0.025"');
    await warn();
    await showing('#resolution-note', 'It is slow.');
    assert.ok((await loaded('towel')).vertices > 2 * draft);
  });
});
