/** Pages that have no script of their own. */
import { expect } from 'chai';
import { glb } from '../../demo/glb.js';
import { patch } from '../../demo/shapes.js';
import { boxAround } from '../../src/geometry/surface.ts';
import { quarters } from '../formats/files.js';
import { hueAt, mount, next, objOf, photograph } from '../support/element.js';
import { tube } from '../support/resample.js';

const boxOf = async (element) => boxAround((await element.snapshot()).positions);

/** A shape that is turned about Y, and is red and green above and blue and yellow below. */
async function paintedBody(height, radiusAt) {
  const mesh = patch(16, 8, (u, v) => {
    const angle = 2 * Math.PI * (u - 0.5);
    return [radiusAt(v) * Math.sin(angle), height * (1 - v), radiusAt(v) * Math.cos(angle)];
  });
  const material = { pbrMetallicRoughness: { baseColorTexture: { index: 0 }, metallicFactor: 0 } };
  const picture = new Blob([await quarters()], { type: 'image/png' });
  return URL.createObjectURL(glb(mesh, [{ ...mesh, material }], [picture]));
}

function page(attributes, children) {
  const mounted = mount(attributes);
  mounted.element.innerHTML = children;
  return mounted;
}

describe('markup alone', () => {
  it('shows a garment already draped on its textured body', async () => {
    const body = await paintedBody(0.6, (v) => 0.04 + 0.2 * v);
    const { element, seen } = page(
      `src="${objOf(tube(16, 3, 0.13, 0.1))}" edge-length="source" position="0 0.5 0" color="#888" settle="0.5"
        camera-orbit="0 90deg 1.3m" camera-target="0 0.3 0" paused`,
      `<cloth-collider src="${body}" friction="1"></cloth-collider>`,
    );
    await next(element, 'load');
    expect(
      seen.frame.map(({ step }) => step),
      'nothing is drawn before',
    ).to.deep.equal([0]);
    const { low, high } = await boxOf(element);
    expect(low[1]).to.be.within(0.2, 0.36);
    expect(await element.countIntersections()).to.equal(0);
    const picture = await photograph(element);
    const hueAtHeight = (y, x) => hueAt(picture, x, 0.5 - (y - 0.3) / 0.64);
    expect([
      hueAtHeight(0.55, 0.48),
      hueAtHeight(0.1, 0.55),
      hueAtHeight((low[1] + high[1]) / 2, 0.5),
    ]).to.deep.equal(['red', 'yellow', 'grey']);

    element.firstChild.color = 'lime';
    expect(hueAt(await photograph(element), 0.55, 0.8)).to.equal('green');
    await element.step(2);
    element.reset();
    expect(await boxOf(element)).to.deep.equal({ low, high });
    expect(seen.warning).to.deep.equal([]);
  });

  it('opens curtains as the page scrolls, and closes them again', async () => {
    const half = (side, x) => `<cloth-piece shape="sheet" size="0.2 0.2" position="${x} 0 0">
      <cloth-pin at="top-${side}" offset="0 0 0; ${x} 0 0" timeline="scroll" duration="0.1"></cloth-pin>
      <cloth-pin at="top-${side === 'left' ? 'right' : 'left'}"></cloth-pin></cloth-piece>`;
    const { element } = page('edge-length="5cm" paused', half('right', -0.12) + half('left', 0.12));
    element.style.margin = '100vh 0';
    const gapAt = async (share) => {
      const { top, height } = element.getBoundingClientRect();
      const scrolled = new Promise((resolve) =>
        addEventListener('scroll', resolve, { once: true }),
      );
      scrollBy(0, top - innerHeight + share * (innerHeight + height));
      await scrolled;
      await element.step(12);
      const { positions, pieces } = await element.snapshot();
      return positions[3 * pieces.indexOf(1)] - positions[3 * 4];
    };
    for (const share of [0.5, 1, 0.25])
      expect(await gapAt(share)).to.be.closeTo(0.04 + 0.24 * share, 0.005);
    expect(await element.countIntersections()).to.equal(0);
    scrollTo(0, 0);
  });

  it('lifts a cloth off a product', async () => {
    const product = await paintedBody(0.1, (v) => 0.05 * Math.sqrt(v));
    const { element } = page(
      `shape="sheet" size="0.3" edge-length="3cm" rotation="-90 0 0" position="0 0.11 0" color="#888" settle="0.4"
        camera-orbit="0 90deg 0.4m" camera-target="0 0.05 0" paused`,
      `<cloth-pin at="box(-2cm -2cm -1 2cm 2cm 1)" grab offset="0 0 0; 0 0.4 0" duration="0.4"></cloth-pin>
      <cloth-collider src="${product}"></cloth-collider>`,
    );
    const inMiddle = async () => hueAt(await photograph(element), 0.47, 0.4);
    expect(await inMiddle()).to.equal('grey');
    expect((await boxOf(element)).low[1]).to.be.below(0.03);
    await element.step(40);
    expect(await inMiddle()).to.equal('red');
    expect((await boxOf(element)).low[1]).to.be.above(0.2);
    expect(await element.countIntersections()).to.equal(0);
  });
});
