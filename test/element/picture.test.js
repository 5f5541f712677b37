import { expect } from 'chai';
import { dressObj } from '../../demo/dress.js';
import { mount, pixelsOf, SMALL_SHEET, urlOf } from '../support/element.js';

const isCloth = ({ r, g, b }) => r > 1.3 * g && r > 1.3 * b;
const isShadow = ({ r, g, b }) => r === 0 && g === 0 && b < 250;
const isPage = ({ r, g, b }) => r === 0 && g === 0 && b === 255;
const share = (pixels, test) => pixels.filter(test).length / pixels.length;
const range = (values) => [Math.min(...values), Math.max(...values)];

describe('the picture', () => {
  it('shows a garment, lit and framed over its shadow, and shows it fall and crumple', async () => {
    // Upright, a tube this coarse stands on its first buckle.
    const { element } = mount(
      `src="${urlOf(dressObj(0.06))}" edge-length="source" rotation="0 0 20" paused`,
    );
    await element.ready;
    const start = await element.snapshot();
    const before = await pixelsOf(element);
    const cloth = before.filter(isCloth);
    expect(share(before, isCloth)).to.be.within(0.08, 0.5);
    expect(share(before, isShadow)).to.be.above(0.03);
    expect(share(before, isPage), 'the page shows through').to.be.above(0.3);
    for (const side of ['x', 'y']) {
      const [low, high] = range(cloth.map((pixel) => pixel[side]));
      expect(low).to.be.within(0.02, 0.4);
      expect(high).to.be.within(0.6, 0.98);
    }
    expect(new Set(cloth.map(({ r }) => r)).size, 'shades').to.be.above(50);

    for (let n = 0; n < 9; n++) {
      await element.step(10);
      expect(await element.countIntersections()).to.equal(0);
    }
    const heights = ({ positions }) => range(positions.filter((_, n) => n % 3 === 1));
    expect(heights(await element.snapshot())[1]).to.be.below(0.65 * heights(start)[1]);
    const top = (pixels) => range(pixels.filter(isCloth).map(({ y }) => y))[0];
    expect(top(await pixelsOf(element))).to.be.above(top(before) + 0.1);
  });

  it('shows the back of the cloth too, and no floor under pinned cloth', async () => {
    const { element } = mount(`${SMALL_SHEET} rotation="0 180 0" pin="top" paused`);
    await element.ready;
    const pixels = await pixelsOf(element);
    expect(share(pixels, isCloth)).to.be.above(0.2);
    expect(share(pixels, isCloth) + share(pixels, isPage)).to.be.above(0.98);
  });

  it('is drawn again at a new size, and cleared when the source goes', async () => {
    const { element } = mount(`${SMALL_SHEET} paused`);
    await element.ready;
    element.style.height = '400px';
    await element.step(0);
    const tall = await pixelsOf(element);
    expect(share(tall, isCloth)).to.be.within(0.1, 0.4);
    element.shape = null;
    expect(share(await pixelsOf(element), isPage)).to.equal(1);
  });
});
