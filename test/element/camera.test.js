import { expect } from 'chai';
import { mount, rejectionOf } from '../support/element.js';

/** A red square of 20 cm, whose middle is at (1, 2, 0). */
const SQUARE = 'shape="sheet" size="0.2 0.2" edge-length="10cm" position="1 2 0" color="red"';
const mountSquare = (attributes = '') => mount(`${SQUARE} floor="none" paused ${attributes}`);

/** The box around what `toBlob` shows, in pixels. */
async function outline(element) {
  const image = await createImageBitmap(await element.toBlob());
  const context = new OffscreenCanvas(image.width, image.height).getContext('2d');
  context.drawImage(image, 0, 0);
  const { data } = context.getImageData(0, 0, image.width, image.height);
  const filled = [...Array(data.length / 4).keys()].filter((n) => data[4 * n + 3] > 127);
  const span = (values) => {
    const [low, high] = [Math.min, Math.max].map((pick) => values.reduce((a, b) => pick(a, b)));
    return [high + 1 - low, (low + high + 1) / 2];
  };
  const [width, x] = span(filled.map((n) => n % image.width));
  const [height, y] = span(filled.map((n) => Math.floor(n / image.width)));
  return { width, height, x, y, picture: [image.width, image.height] };
}

/** The pixels that a length takes up, in a picture 180 high with a field of view of 30°. */
const pixels = (length, distance) => (90 * length) / distance / Math.tan(Math.PI / 12);

describe('the camera', () => {
  it('stands where camera-orbit says, in any unit', async () => {
    const { element, seen } = mountSquare('camera-orbit="0deg 90deg 1m"');
    const front = await outline(element);
    expect(front).to.deep.include({ x: 120, y: 90, picture: [240, 180] });
    expect(front.width).to.be.closeTo(pixels(0.2, 1), 1.5);
    expect(front.height).to.be.closeTo(pixels(0.2, 1), 1.5);

    element.cameraOrbit = `${Math.PI / 3}rad 90 200cm`;
    const aside = await outline(element);
    expect(aside.width).to.be.closeTo(pixels(0.1, 2), 1.5);

    element.cameraOrbit = '0 90';
    const framed = await outline(element);
    expect(framed.height).to.be.within(130, 170);
    element.cameraOrbit = '0 90 200%';
    expect((await outline(element)).height).to.be.closeTo(framed.height / 2, 1.5);
    expect(seen.warning).to.deep.equal([]);
  });

  it('looks at camera-target, in world space', async () => {
    const { element } = mountSquare('camera-orbit="0 90 1" camera-target="110cm auto auto"');
    expect((await outline(element)).x).to.be.closeTo(120 - pixels(0.1, 1), 1);
    element.cameraTarget = [1, 2.1, 0];
    const { x, y } = await outline(element);
    expect(x).to.equal(120);
    expect(y).to.be.closeTo(90 + pixels(0.1, 1), 1);
  });

  it('can look straight down', async () => {
    const { element } = mountSquare('rotation="-90 0 0" camera-orbit="0 0 1"');
    expect((await outline(element)).height).to.be.closeTo(pixels(0.2, 1), 1.5);
  });

  it('keeps its default, and warns, when a value is bad', async () => {
    const { element, seen } = mountSquare();
    const before = await outline(element);
    const bad = ['1m 0 1', '0 0 0', '0 0 -5%', '0 0 1 1', 'calc(1deg) 0 1'];
    for (const text of bad) element.cameraOrbit = text;
    element.cameraTarget = '50% 0 0';
    expect(await outline(element)).to.deep.equal(before);
    expect(seen.warning).to.have.length(bad.length + 1);
  });

  it('takes a picture of a hidden element too', async () => {
    const { element } = mountSquare('hidden loading="lazy"');
    expect((await outline(element)).picture).to.deep.equal([640, 480]);
  });
});

describe('export()', () => {
  it('refuses an unknown format', async () => {
    expect(await rejectionOf(mountSquare().element.export('fbx'))).to.be.instanceOf(RangeError);
  });
});
