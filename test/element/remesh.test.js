import { expect } from 'chai';
import { mount, pixelsOf } from '../support/element.js';

/** A red sheet that its two pins have stretched to twice its width. */
async function stretched(attributes = '') {
  const mounted = mount(
    `paused gravity="0 0 0" edge-length="4cm" stretch-limit="none" ${attributes}`,
  );
  mounted.element.innerHTML = `
    <cloth-piece shape="sheet" size="0.2" color="red">
      <cloth-pin at="left" offset="-0.1 0 0"></cloth-pin>
      <cloth-pin at="right" offset="0.1 0 0"></cloth-pin>
    </cloth-piece>`;
  return { ...mounted, statistics: await mounted.element.step(8) };
}

describe('remeshing in the element', () => {
  it('draws the same picture with its splits as without', async () => {
    const counts = [];
    for (const remesh of ['auto', 'off']) {
      const { element, statistics } = await stretched(`remesh="${remesh}"`);
      expect(statistics.splits > 20).to.equal(remesh === 'auto');
      counts.push((await pixelsOf(element)).filter(({ r, b }) => r > b).length);
      element.remove();
    }
    expect(counts[0])
      .to.be.closeTo(counts[1], 0.02 * counts[1])
      .and.be.above(5000);
  });

  it('carries its splits through a load, and can still undo them', async () => {
    const { element, seen } = await stretched();
    const before = await element.snapshot();
    element.insertAdjacentHTML(
      'afterbegin',
      '<cloth-piece shape="sheet" size="0.1" position="0 0 1"></cloth-piece>',
    );
    const after = await element.snapshot();
    const own = after.positions.filter((_, n) => after.pieces[Math.floor(n / 3)] === 1);
    expect(own).to.deep.equal(before.positions);
    expect(await element.countIntersections()).to.equal(0);

    for (const pin of element.querySelectorAll('cloth-pin')) pin.offset = [0, 0, 0];
    element.gravity = [0, 0, -0.1];
    const { vertices, merges } = await element.step(30);
    expect(merges).to.be.above(20);
    expect(vertices).to.be.at.most(1.1 * seen.load[1].vertices);
  });
});
