import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertAccessible, startDemo } from './demo-support.mjs';
import { launch, visit } from './support.mjs';

test('the page, as `npm start` serves it, measures and copies', async (t) => {
  const [demo, browser] = await Promise.all([startDemo(), launch()]);
  t.after(demo.close);
  t.after(() => browser.close());
  const { page, problems } = await visit(t, browser, `${demo.address}bench.html`);
  await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
  const press = (name) => page.getByRole('button', { name }).click();
  const says = (selector, hasText) => page.locator(selector, { hasText }).waitFor();
  const copy = async (format) => {
    await page.evaluate('document.querySelector("#outcome").textContent = ""');
    await press(`Copy as ${format}`);
    await says('#outcome', 'copied');
    return page.evaluate('navigator.clipboard.readText()');
  };

  await press('Start the quick run');
  await press('Stop');
  await says('#status', 'Stopped.');
  await press('Start the quick run');
  await says('#status', 'Done.');
  const sentence = await page.locator('#capacity').textContent();
  assert.match(sentence, /^This device runs .* in real time/);
  assert.ok((await copy('Markdown')).includes(sentence));

  for (const box of await page.locator('[name=scene]').all()) await box.uncheck();
  await press('Run these scenes');
  await says('#status', 'Choose at least one scene.');
  await page.getByLabel('strip-30').check();
  await page.getByLabel('Simulated seconds').fill('0.02');
  await page.getByLabel('Meshes').selectOption('0.1');
  await press('Run these scenes');
  await page.locator('#run:enabled').waitFor();
  assert.equal(await page.locator('#status').textContent(), 'Done.');

  const strip = JSON.parse(await copy('JSON')).scenes['strip-30'];
  assert.deepEqual([strip.steps, strip.intersections, strip.warnings], [2, 0, []]);
  assert.ok(strip.speed > 0 && strip.profile.stageMs.dynamics > 0);
  const vertices = strip.vertices.toLocaleString('en');
  await page.getByRole('row', { name: `Vertices ${vertices}` }).waitFor();
  assert.match(await copy('Markdown'), new RegExp(`\\| Vertices +\\| +${vertices} \\|`));

  await assertAccessible(page);
  assert.deepEqual(problems, []);
});
