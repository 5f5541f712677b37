/** Lists of values, grabs and settling. */
import { expect } from 'chai';
import { createCloth, RunningCloth } from '../../build/engine.js';
import { boxAround } from '../../src/geometry/surface.ts';
import { device } from '../support/device.js';
import { meanOf, movesBetween } from '../support/meshes.js';

const SMALL = { shape: 'sheet', size: 0.1, edgeLength: 0.025 };
const BALL = { shape: 'sphere', size: 0.1, position: [0, 0.05, 0] };
const OVER_BALL = {
  ...SMALL,
  size: 0.2,
  rotation: [-90, 0, 0],
  position: [0, 0.15, 0],
  floor: 0,
  colliders: [BALL],
};

describe('motion with no script', () => {
  let cloth, warnings, progress;
  afterEach(() => cloth.destroy());

  async function create(description) {
    [warnings, progress] = [[], []];
    const onWarning = ({ message }) => warnings.push(message);
    cloth = await createCloth(device, description, {
      onWarning,
      onProgress: (each) => progress.push(each),
    });
  }

  async function after(steps) {
    await cloth.step(steps);
    expect(await cloth.countIntersections()).to.equal(0);
    return (await cloth.snapshot()).positions;
  }

  const pinned = (pin) => ({ ...SMALL, pins: [{ at: 'top', ...pin }] });
  const topLeftX = async (steps) => (await after(steps))[0] + 0.05;

  it('takes a pin through its values at even times, and leaves it at the last', async () => {
    await create(pinned({ offset: '0 0 0; 4cm 0 0; 1cm 0 0;', duration: '200ms' }));
    for (const [steps, x] of [
      [5, 0.02],
      [5, 0.04],
      [5, 0.025],
      [15, 0.01],
    ]) {
      expect(await topLeftX(steps)).to.be.closeTo(x, 1e-5);
    }
    await cloth.reset();
    expect(await topLeftX(5)).to.be.closeTo(0.02, 1e-5);
    expect(warnings).to.deep.equal([]);
  });

  it('starts a list when it is set, repeats it, and carries it through a later load', async () => {
    await create(pinned({}));
    await after(7);
    const looping = pinned({ offset: '0 0 0; 2cm 0 0; 0 0 0', duration: 0.2, loop: true });
    await cloth.update(looping);
    expect(await topLeftX(25)).to.be.closeTo(0.01, 1e-5);
    await cloth.update({ ...looping, colliders: [{ ...BALL, position: [1, 0, 0] }] });
    expect(await topLeftX(5)).to.be.closeTo(0.02, 1e-5);
  });

  it('turns a collider a whole turn from 0 to 360 degrees, and keeps the cloth awake meanwhile', async () => {
    const box = {
      shape: 'box',
      size: 0.05,
      position: [1, 0, 0],
      rotation: '0 0 0; 0 360 0',
      duration: 2,
    };
    await create({ ...SMALL, gravity: [0, 0, 0], colliders: [box] });
    expect((await cloth.step(100)).sleeping).to.equal(0);
    const [{ rotation }] = await RunningCloth.simulationOf(cloth).colliders.readPoses();
    expect(Math.abs(rotation[1]), 'half a turn').to.be.closeTo(1, 1e-5);
    expect((await cloth.step(170)).sleeping).to.be.above(0);
  });

  it('names what has no effect, and a list that it cannot read', async () => {
    const pins = [
      { at: 'top', loop: true },
      { at: 'left', offset: '0 0 0; 1 0', timeline: 'scroll' },
    ];
    await create({ ...SMALL, textureSize: '4cm', pins });
    const wanted = [
      /offset.*between semicolons/,
      /only an element is scrolled/,
      /texture-size is ignored/,
      /loop and timeline are ignored/,
    ];
    expect(warnings).to.have.length(wanted.length);
    wanted.forEach((pattern, n) => expect(warnings[n]).to.match(pattern));
  });

  it('grabs falling cloth where it is, also through a later load, and at its start after a reset', async () => {
    const falling = { ...SMALL, floor: 'none' };
    await create(falling);
    const before = await after(10);
    expect(before[1]).to.be.below(0.005);
    const held = { ...falling, pins: [{ at: 'top', grab: true, offset: [0, 0, 0.01] }] };
    await cloth.update(held);
    const topLeft = async () => [...(await after(5)).subarray(0, 3)];
    const wanted = [before[0], before[1], before[2] + 0.01];
    expect(movesBetween(await topLeft(), wanted)[0]).to.be.below(1e-5);
    await cloth.update({ ...held, colliders: [{ ...BALL, position: [1, 0, 0] }] });
    expect(movesBetween(await topLeft(), wanted)[0]).to.be.below(1e-5);
    await cloth.reset();
    expect(movesBetween(await topLeft(), [-0.05, 0.05, 0.01])[0]).to.be.below(1e-5);
  });

  it('starts draped, at step 0, and returns there', async () => {
    await create({ ...OVER_BALL, settle: 0.8 });
    const start = await cloth.snapshot();
    expect([start.step, start.time]).to.deep.equal([0, 0]);
    const { low, high } = boxAround(start.positions);
    expect(high[1]).to.be.within(0.1, 0.11);
    expect(low[1]).to.be.below(0.06);
    const fractions = progress.map(({ fraction }) => fraction);
    expect(fractions).to.deep.equal(fractions.toSorted());
    expect(progress.map(({ stage }) => stage)).to.include('settle');

    await cloth.update({ ...OVER_BALL, settle: 0.8, wind: [6, 0, 0] });
    expect(meanOf(await after(20), 0)).to.be.above(meanOf(start.positions, 0) + 0.005);
    await cloth.reset();
    expect(await cloth.snapshot()).to.deep.equal(start);
    await cloth.update(OVER_BALL);
    await cloth.reset();
    expect(boxAround((await cloth.snapshot()).positions).low[1]).to.be.closeTo(0.15, 1e-6);
  });

  it('settles until it rests, with its lists and grabs held back', async () => {
    const pins = [{ at: 'top-left', grab: true, offset: '0 0 0; 0 0.05 0', duration: 0.2 }];
    await create({
      ...SMALL,
      rotation: [-90, 0, 0],
      position: [0, 0.1, 0],
      floor: 0,
      settle: 'auto',
      pins,
    });
    expect(boxAround((await cloth.snapshot()).positions).high[1]).to.be.below(1e-3);
    expect(progress.at(-2).fraction, 'before its 5 s').to.be.below(0.7);
    expect((await after(10))[1]).to.be.closeTo(0.025, 1e-3);
  });
});
