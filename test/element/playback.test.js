import { expect } from 'chai';
import { mount, next, rejectionOf, sleep, SMALL_SHEET, urlOf } from '../support/element.js';
import { meanOf } from '../support/meshes.js';

const FALLING = `${SMALL_SHEET} floor="none" air-density="0"`;
const QUAD = 'v 0 0 0\nv 10 0 0\nv 10 10 0\nv 0 10 0\nf 1 2 3 4\nf 1 1 2\n';

describe('<cloth-sim>', () => {
  it('loads a file, with progress, and gives its surface in world space', async () => {
    const { element, seen } = mount(
      `src="${urlOf(QUAD)}" units="CM" position="0 2 0" edge-length="source" paused`,
    );
    const detail = await element.ready;
    expect(detail).to.deep.equal({
      vertices: 4,
      triangles: 2,
      sourceTriangles: 3,
      intersections: 0,
      variants: [],
      animations: [],
    });
    expect(seen.load).to.deep.equal([detail]);
    const fractions = seen.progress.map(({ fraction }) => fraction);
    expect(fractions).to.deep.equal(fractions.toSorted());
    expect(fractions.at(-1)).to.equal(1);

    const positions = Float32Array.of(0, 2, 0, 0.1, 2, 0, 0.1, 2.1, 0, 0, 2.1, 0);
    const snapshot = await element.snapshot();
    snapshot.positions.forEach((x, n) => expect(x).to.be.closeTo(positions[n], 1e-6));
    expect(snapshot).to.deep.include({
      restPositions: snapshot.positions,
      indices: Uint32Array.of(0, 1, 2, 0, 2, 3),
      pieces: new Uint16Array(4),
      step: 0,
      time: 0,
    });
  });

  it('plays by itself, with frame and statistics events, until it is paused', async () => {
    const { element, seen } = mount(`${FALLING} timestep="0.01"`);
    let bubbled = 0;
    document.body.addEventListener('frame', () => bubbled++);
    while (seen.statistics.length < 3) await next(element, 'statistics');
    expect(seen.frame.map(({ frame }) => frame)).to.deep.equal([...seen.frame.keys()]);
    expect(seen.frame.at(-1).time).to.be.closeTo(0.01 * seen.frame.at(-1).step, 1e-9);
    const [, second, third] = seen.statistics;
    expect(third.steps).to.equal(third.step - second.step);
    expect(third.realTimeRatio).to.be.within(1e-4, 1.3);
    expect(bubbled).to.equal(0);

    element.pause();
    const paused = await element.snapshot();
    expect(element.hasAttribute('paused')).to.equal(true);
    expect(meanOf(paused.positions, 1)).to.be.below(-0.002);
    await sleep(400);
    const frames = seen.frame.length;
    await sleep(400);
    expect(seen.frame.length).to.equal(frames);
    expect((await element.snapshot()).step).to.equal(paused.step);

    element.play();
    while ((await next(element, 'frame')).step === paused.step);
    expect((await element.snapshot()).step).to.be.above(paused.step);
  });

  it('settles once, goes on sending frames while it sleeps, and wakes on a change', async () => {
    const { element, seen } = mount(`${SMALL_SHEET} gravity="0 0 0" floor="none" timestep="0.1"`);
    const settled = await next(element, 'settled');
    expect(settled.time).to.be.closeTo(0.1 * settled.step, 1e-9);
    await next(element, 'statistics');
    const statistics = await next(element, 'statistics');
    expect(statistics).to.include({ sleeping: statistics.vertices, dispatches: 0 });
    expect(statistics.steps).to.be.above(0);
    expect((await next(element, 'frame')).step).to.be.above(statistics.step);
    expect(seen.settled).to.deep.equal([settled]);

    Object.assign(element, { paused: true, gravity: [0, -1, 0] });
    expect((await element.step(2)).sleeping).to.equal(0);
    expect(meanOf((await element.snapshot()).positions, 1)).to.be.below(-0.01);
  });

  it('says once that it is slow, and what would help', async () => {
    const { element, seen } = mount(`${FALLING} timestep="0.00001"`);
    const { code, message } = await next(element, 'warning');
    expect(code).to.equal('slow');
    expect(message).to.match(/of real time.*a longer timestep/);
    const { step } = await next(element, 'statistics');
    expect((await next(element, 'statistics')).step).to.be.above(step);
    expect(seen.warning).to.have.length(1);
  });

  it('steps on request, and reports exactly those steps', async () => {
    const { element, seen } = mount(`${FALLING} paused timestep="0.02"`);
    await element.step(2);
    const statistics = await element.step(3);
    expect(statistics).to.have.all.keys(
      ...['step', 'time', 'vertices', 'triangles', 'contacts', 'guards', 'maxStretch', 'lag'],
      ...['gpuBytes', 'steps', 'collisionSteps', 'hardPhases', 'splits', 'merges', 'dispatches'],
      ...['solverSweeps', 'sleeping', 'pinched'],
      ...['minStepFraction', 'stepMs', 'realTimeRatio'],
    );
    expect(statistics).to.include({ step: 5, steps: 3, collisionSteps: 3, minStepFraction: 1 });
    expect(statistics.time).to.be.closeTo(0.1, 1e-9);
    expect(statistics.maxStretch).to.be.closeTo(1, 1e-4);
    expect(seen.statistics.at(-1)).to.deep.equal(statistics);
    expect(seen.frame.at(-1).step).to.equal(5);
    expect(meanOf((await element.snapshot()).positions, 1)).to.be.closeTo(
      -15 * 9.81 * 0.02 ** 2,
      1e-4,
    );
    expect(await rejectionOf(element.step(1.5))).to.be.instanceOf(RangeError);
  });

  it('resets to the start, and then repeats itself exactly', async () => {
    const { element } = mount(`${SMALL_SHEET} rotation="5 0 0" paused`);
    await element.step(12);
    const first = await element.snapshot();
    element.reset();
    const start = await element.snapshot();
    expect(start).to.deep.include({ step: 0, time: 0, positions: start.restPositions });
    await element.step(12);
    expect(await element.snapshot()).to.deep.equal(first);
    expect(first.positions).to.not.deep.equal(start.positions);
  });

  it('applies settings live, and reloads for a new source, keeping only the last', async () => {
    const { element, seen } = mount(`${FALLING} gravity="0 0 0" paused`);
    await element.step(1);
    element.gravity = [2, 0, 0];
    await element.step(1);
    expect(meanOf((await element.snapshot()).positions, 0)).to.be.closeTo(2e-4, 2e-5);
    element.pin = 'top';
    await element.step(3);
    expect((await element.snapshot()).positions[0]).to.be.closeTo(-0.1, 1e-6);
    expect(seen.load).to.have.length(1);

    element.src = '/missing.obj';
    const replaced = element.ready;
    element.src = urlOf(QUAD);
    element.units = 'dm';
    element.edgeLength = 'source';
    expect((await element.ready).vertices).to.equal(4);
    expect(await replaced).to.equal(await element.ready);
    expect((await element.snapshot()).step).to.equal(0);
    expect(seen.load).to.have.length(2);
    expect(seen.error).to.deep.equal([]);
  });

  it('ends a long step() on reset, and on a new cloth', async () => {
    const { element } = mount(`${FALLING} paused`);
    for (const interrupt of [() => element.reset(), () => (element.size = '0.15')]) {
      const endless = element.step(1e6);
      await next(element, 'frame');
      interrupt();
      expect((await endless).step).to.be.within(1, 1e5);
      expect((await element.step(2)).step).to.equal(2);
    }
  });

  it('keeps its cloth when moved, and starts again after being removed', async () => {
    const { element } = mount(`${FALLING} paused`);
    await element.step(2);
    document.body.prepend(element);
    expect((await element.snapshot()).step).to.equal(2);

    const endless = element.step(1e6);
    await next(element, 'frame');
    element.remove();
    expect((await rejectionOf(endless)).message).to.include('removed');
    document.body.append(element);
    expect((await element.step(1)).step).to.equal(1);
  });
});
