/** The smallest scene that shows the whole package at work, and the check that it does. */
import assert from 'node:assert/strict';
import { Document, Logger, NodeIO } from '@gltf-transform/core';
import { EXTMeshoptCompression, KHRDracoMeshCompression } from '@gltf-transform/extensions';
import draco from 'draco3dgltf';
import { MeshoptEncoder } from 'meshoptimizer/encoder';

/** The attributes of a red sheet that falls when it is stepped. */
export const SHEET = 'shape="sheet" edge-length="0.25" color="red" floor="none" paused';

const COMPRESSIONS = { draco: KHRDracoMeshCompression, meshopt: EXTMeshoptCompression };

/** A GLB of a square of two triangles. `compression` is `draco`, `meshopt` or nothing. */
export async function squareGlb(compression) {
  const document = new Document().setLogger(new Logger(Logger.Verbosity.ERROR));
  const buffer = document.createBuffer();
  const accessor = (type, array) =>
    document.createAccessor('', buffer).setType(type).setArray(array);
  const primitive = document
    .createPrimitive()
    .setAttribute('POSITION', accessor('VEC3', Float32Array.of(0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0)))
    .setIndices(accessor('SCALAR', Uint16Array.of(0, 1, 2, 0, 2, 3)));
  const mesh = document.createMesh().addPrimitive(primitive);
  document.createScene().addChild(document.createNode().setMesh(mesh));
  if (compression) document.createExtension(COMPRESSIONS[compression]).setRequired(true);
  await MeshoptEncoder.ready;
  const io = new NodeIO().registerExtensions(Object.values(COMPRESSIONS)).registerDependencies({
    'draco3d.encoder': await draco.createEncoderModule(),
    'meshopt.encoder': MeshoptEncoder,
  });
  return io.writeBinary(document);
}

/** Sets some properties, and gives the detail of the `load` or the `error` that follows. */
export const outcomeOf = (page, properties) =>
  page.locator('cloth-sim').evaluate(
    (cloth, properties) =>
      new Promise((resolve) => {
        for (const type of ['load', 'error']) {
          cloth.addEventListener(type, ({ detail }) => resolve(detail));
        }
        Object.assign(cloth, properties);
      }),
    properties,
  );

/** Asserts that the page finds the optional scripts that read such a GLB. */
export async function assertLoadsGlb(page, compression) {
  const bytes = Buffer.from(await squareGlb(compression));
  const src = `data:model/gltf-binary;base64,${bytes.toString('base64')}`;
  const { sourceTriangles, message } = await outcomeOf(page, { src });
  assert.equal(sourceTriangles, 2, message);
}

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
