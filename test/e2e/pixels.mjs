/** Looks for a red flag in screenshots. */
import assert from 'node:assert/strict';

/** How many pixels of a screenshot are red, or grey and dark, and the middle of the red ones. */
export async function lookAt(page) {
  const png = (await page.screenshot()).toString('base64');
  return page.evaluate(async (png) => {
    const { createImageBitmap, OffscreenCanvas } = globalThis;
    const image = await createImageBitmap(
      await (await fetch(`data:image/png;base64,${png}`)).blob(),
    );
    const context = new OffscreenCanvas(image.width, image.height).getContext('2d');
    context.drawImage(image, 0, 0);
    const { data } = context.getImageData(0, 0, image.width, image.height);
    const seen = { red: 0, dark: 0, x: 0, y: 0 };
    for (let n = 0; n < data.length / 4; n++) {
      const [r, g] = data.subarray(4 * n);
      if (Math.abs(r - g) < 10 && g < 160) seen.dark++;
      if (r < 2 * g + 30) continue;
      seen.red++;
      seen.x += n % image.width;
      seen.y += Math.floor(n / image.width);
    }
    return { ...seen, x: seen.x / seen.red, y: seen.y / seen.red };
  }, png);
}

/** Waits until the page shows a red flag, and then until that has moved by two pixels. */
export async function assertFlies(page) {
  let first;
  for (let tries = 0; tries < 400; tries++) {
    const now = await lookAt(page);
    if (now.red > 300) first ??= now;
    if (first && Math.hypot(now.x - first.x, now.y - first.y) > 2) return;
    await page.waitForTimeout(300);
  }
  assert.fail(first ? 'The flag stands still.' : 'There is no flag.');
}
