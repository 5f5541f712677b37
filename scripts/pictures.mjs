/** Writes the pictures that the demo shows where there is no WebGPU. Name scenes to write only theirs. */
/* global createImageBitmap, document, location */
import { writeFile } from 'node:fs/promises';
import { serve } from '../test/e2e/support.mjs';
import { launchFirefox } from './launch-firefox.mjs';

/** The time steps after which each scene is pictured. */
const STEPS = {
  ...{
    dress: 50,
    character: 85,
    pattern: 110,
    flag: 90,
    curtain: 130,
    tablecloth: 90,
    unveiling: 215,
    fabrics: 60,
  },
  ...{ twist: 260, wring: 150, sphere: 130, funnel: 75, knot: 100, stack: 45, crumple: 55 },
};

async function pictureAfter(cloth, steps) {
  cloth.pause();
  // It is drawn between the steps too, which takes less time while it is small.
  cloth.style = 'width: 16px; height: 12px';
  await cloth.step(steps);
  cloth.style = 'width: 720px; height: 540px';
  await new Promise((resolve) => setTimeout(resolve, 500));
  const image = await createImageBitmap(await cloth.toBlob());
  const canvas = Object.assign(document.createElement('canvas'), {
    width: image.width,
    height: image.height,
  });
  canvas.getContext('2d').drawImage(image, 0, 0);
  return canvas.toDataURL('image/webp', 0.8).split(',')[1];
}

// Unlike Chromium, Firefox can use lavapipe, which is ten times as fast where there is no GPU.
const [browser, site] = await Promise.all([
  launchFirefox({ 'ui.prefersReducedMotion': 1 }),
  serve(),
]);
try {
  const page = await browser.newPage();
  page.on('pageerror', (error) => console.error(error.message));
  await page.goto(`${site.origin}/demo/#flag`);
  await page.waitForSelector('#scripts a');
  await page.select('#resolution', '1');
  for (const key of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(STEPS)) {
    if (!(key in STEPS)) throw new Error(`The scenes are ${Object.keys(STEPS).join(', ')}.`);
    await page.evaluate((key) => (location.hash = key), key);
    await page.waitForSelector(`#stage[data-scene=${key}] cloth-sim:not([edge-length=fit])`);
    await writeFile(
      `demo/pictures/${key}.webp`,
      await page.$eval('cloth-sim', pictureAfter, STEPS[key]),
      'base64',
    );
    console.log(`Wrote demo/pictures/${key}.webp.`);
  }
} finally {
  site.close();
  await browser.close();
}
