import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { test } from 'node:test';
import axe from 'axe-core';
import { launch, ROOT, visit } from './support.mjs';

test('the page, as `npm start` serves it, measures and copies', async (t) => {
  const server = spawn(process.execPath, ['scripts/serve.mjs'], { cwd: ROOT });
  t.after(() => server.kill());
  const [[printed], browser] = await Promise.all([once(server.stdout, 'data'), launch()]);
  t.after(() => browser.close());
  const { page, problems } = await visit(t, browser, `${/http:\S+/.exec(printed)}bench.html`);
  await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
  const press = (name) => page.getByRole('button', { name }).click();
  const says = (selector, hasText) => page.locator(selector, { hasText }).waitFor();
  const copy = async (format) => {
    await page.evaluate('document.querySelector("#outcome").textContent = ""');
    await press(`Copy as ${format}`);
    await says('#outcome', 'copied');
    return page.evaluate('navigator.clipboard.readText()');
  };

  for (const box of await page.locator('[name=scene]').all()) await box.uncheck();
  await press('Run');
  await says('#status', 'Choose at least one scene.');
  await page.getByLabel('strip-30').check();
  await page.getByLabel('Simulated seconds').fill('0.02');
  await page.getByLabel('Meshes').selectOption('0.1');
  await press('Run');
  await page.locator('#run:enabled').waitFor();
  assert.equal(await page.locator('#status').textContent(), 'Done.');

  const strip = JSON.parse(await copy('JSON')).scenes['strip-30'];
  assert.deepEqual([strip.steps, strip.intersections, strip.warnings], [2, 0, []]);
  assert.ok(strip.speed > 0 && strip.profile.stageMs.dynamics > 0);
  const vertices = strip.vertices.toLocaleString('en');
  await page.getByRole('row', { name: `Vertices ${vertices}` }).waitFor();
  assert.match(await copy('Markdown'), new RegExp(`\\| Vertices +\\| +${vertices} \\|`));

  await page.evaluate(axe.source);
  for (const colorScheme of ['light', 'dark']) {
    await page.emulateMedia({ colorScheme });
    const { violations } = await page.evaluate('axe.run()');
    assert.deepEqual(
      violations.map(({ id, nodes }) => `${id}: ${nodes.map((n) => n.target)}`),
      [],
    );
  }
  assert.equal(await page.evaluate('document.documentElement.scrollWidth'), 320);
  assert.deepEqual(problems, []);
});
