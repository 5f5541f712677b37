/** Ways to use the demo's pages as a visitor does. */
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import axe from 'axe-core';
import { unzipSync } from 'fflate';
import { ROOT, serve } from './support.mjs';

/** The server of `npm start`. */
export async function startDemo() {
  const server = spawn(process.execPath, ['scripts/serve.mjs'], { cwd: ROOT });
  const [printed] = await once(server.stdout, 'data');
  return { address: /http:\S+/.exec(printed)[0], close: () => server.kill() };
}

/** The bytes of the file that `action` saves. */
export async function savedBy(page, action) {
  const [download] = await Promise.all([page.waitForEvent('download'), action()]);
  return readFile(await download.path());
}

/** A plain server that has nothing but these files. */
export const serveOnly = (files) =>
  serve({
    root: '/nowhere',
    pages: Object.fromEntries(Object.entries(files).map(([name, bytes]) => [`/${name}`, bytes])),
  });

/** Serves the zip of "Download this page". */
export const downloadPage = async (page) =>
  serveOnly(
    unzipSync(
      await savedBy(page, () => page.getByRole('button', { name: 'Download this page' }).click()),
    ),
  );

/** Where the page's paused cloth is, so many steps from its start. */
export const positionsAfter = (page, steps) =>
  page.locator('cloth-sim').evaluate(async (cloth, steps) => {
    await cloth.step(steps - (await cloth.step(0)).step);
    return [...(await cloth.snapshot()).positions];
  }, steps);

export async function assertAccessible(page) {
  await page.evaluate(axe.source);
  for (const colorScheme of ['dark', 'light']) {
    await page.emulateMedia({ colorScheme });
    const { violations, passes } = await page.evaluate('axe.run()');
    assert.deepEqual(
      violations.map(({ id, nodes }) => `${id}: ${nodes.map((n) => n.target)}`),
      [],
    );
    assert.ok(passes.some(({ id }) => id === 'color-contrast'));
  }
  assert.equal(
    await page.evaluate('document.documentElement.scrollWidth'),
    page.viewportSize().width,
  );
}

/** All that the page says beside its controls. */
export const notesOn = (page) =>
  page
    .locator('.workbench')
    .evaluate((box) =>
      [...box.querySelectorAll('[role=status]')].map((note) => note.textContent).join(''),
    );
