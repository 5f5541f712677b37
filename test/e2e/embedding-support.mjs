/** The smallest scene that shows the whole package at work, and the check that it does. */
import assert from 'node:assert/strict';

/** The attributes of a red sheet that falls when it is stepped. */
export const SHEET = 'shape="sheet" edge-length="0.25" color="red" floor="none" paused';

/** How many pixels of a PNG are plainly red. */
async function countRed(bytes) {
  const image = await globalThis.createImageBitmap(new Blob([Uint8Array.from(bytes)]));
  const context = new globalThis.OffscreenCanvas(image.width, image.height).getContext('2d');
  context.drawImage(image, 0, 0);
  const { data } = context.getImageData(0, 0, image.width, image.height);
  return data.filter((red, i) => i % 4 === 0 && red > 2 * Math.max(40, data[i + 1])).length;
}

/** Asserts that the page's red cloth loads, falls as a free body does, and is drawn. */
export async function assertSimulates(page) {
  const element = page.locator('cloth-sim');
  await page.waitForFunction(() => globalThis.customElements.get('cloth-sim'));
  const { fall, intersections } = await element.evaluate(async (cloth) => {
    const before = await cloth.snapshot();
    await cloth.step(5);
    const after = await cloth.snapshot();
    const fall = before.positions[1] - after.positions[1];
    return { fall, intersections: await cloth.countIntersections() };
  });
  // ½gt² is 12 mm, and implicit steps add a little.
  assert.ok(fall > 0.008 && fall < 0.02, `It fell ${fall} m.`);
  assert.equal(intersections, 0);

  const deadline = Date.now() + 60_000;
  while ((await page.evaluate(countRed, [...(await element.screenshot())])) < 500) {
    assert.ok(Date.now() < deadline, 'The cloth is not on the screen.');
  }
}
