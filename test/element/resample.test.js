import { expect } from 'chai';
import { shirt } from '../../bench/formats/garments.mjs';
import { mount, next, objOf, rejectionOf, SMALL_SHEET, urlOf } from '../support/element.js';
import { pointsOf } from '../support/meshes.js';
import { meanEdge } from '../support/resample.js';

const PLANE = urlOf(
  'v 0 0 0\nv 1 0 0\nv 1 0 1\nv 0 0 1\nv 0.3 0 0.4\nf 1 2 5\nf 2 3 5\nf 3 4 5\nf 4 1 5',
);

describe('edge-length on a file', () => {
  it('resamples it once, holds its pins, and needs few guards', async () => {
    const { element, seen } = mount('edge-length="10cm" paused');
    element.innerHTML = `<cloth-piece src="${PLANE}" pin="vertices(4)"></cloth-piece>`;
    const { vertices, sourceTriangles, intersections } = await element.ready;
    expect([sourceTriangles, intersections]).to.deep.equal([4, 0]);
    expect(meanEdge(await element.snapshot())).to.be.closeTo(0.1, 0.01);
    const fractions = seen.progress.map(({ fraction }) => fraction);
    expect(fractions).to.deep.equal(fractions.toSorted());
    expect(seen.progress.map(({ stage }) => stage)).to.include('resample');

    expect((await element.step(1)).guards / vertices).to.be.below(2);
    await element.step(2);
    const { positions } = await element.snapshot();
    const held = pointsOf(positions).filter(([, y]) => y > -1e-6);
    expect(held).to.have.length(1);
    held[0].forEach((x, k) => expect(x).to.be.closeTo([0.3, 0, 0.4][k], 1e-6));

    seen.progress.length = 0;
    element.firstChild.pin = 'vertices(0)';
    element.insertAdjacentHTML(
      'beforeend',
      '<cloth-collider shape="box" position="3 0 0"></cloth-collider>',
    );
    expect((await element.snapshot()).positions).to.deep.equal(positions);
    expect(seen.progress.map(({ stage }) => stage)).not.to.include('resample');
    expect([seen.load.length, seen.warning]).to.deep.equal([2, []]);
  });

  it('is refused when absurd, and gives way to the next load when slow', async () => {
    const { element, seen } = mount(`src="${PLANE}" edge-length="0.01mm" paused`);
    expect((await rejectionOf(element.ready)).code).to.equal('too-large');
    // 400,000 vertices, which would take most of a minute.
    element.edgeLength = '1.7mm';
    while ((await next(element, 'progress')).stage !== 'resample');
    element.edgeLength = 'source';
    expect(await element.ready).to.include({ vertices: 5, triangles: 4 });
    expect([seen.load.length, seen.error.length]).to.deep.equal([1, 1]);
  });

  it('leaves another element drawing while a shirt is prepared', async () => {
    const other = mount(`${SMALL_SHEET} pin="top" wind="3 0 1"`);
    await other.element.ready;
    const { element } = mount(`src="${objOf(shirt(30_000))}" edge-length="3cm" paused`);
    const steps = new Set();
    element.addEventListener('progress', ({ detail }) => {
      if (detail.stage === 'resample') steps.add(other.seen.frame.at(-1).step);
    });
    await element.ready;
    expect(steps.size).to.be.above(3);
  });
});
