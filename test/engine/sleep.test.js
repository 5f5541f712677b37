import { expect } from 'chai';
import { createCloth } from '../../build/engine.js';
import { device } from '../support/device.js';
import { heightOf, movesBetween } from '../support/meshes.js';

const PATCH = { shape: 'sheet', size: 0.08, edgeLength: 0.04, rotation: [-90, 0, 0] };
const BALL = { shape: 'sphere', size: 0.04, position: [0.2, 0.01, 0] };
const LYING = { floor: 0, pieces: [{ ...PATCH, pins: [{ at: 'top-left' }] }], colliders: [BALL] };

describe('sleep', () => {
  let cloth;
  afterEach(() => cloth.destroy());

  async function asleep(description) {
    cloth = await createCloth(device, description);
    const { sleeping, vertices } = await cloth.step(60);
    expect(sleeping).to.equal(vertices);
    return (await cloth.snapshot()).positions;
  }

  it('gives the GPU no work, while time goes on', async () => {
    const positions = await asleep(LYING);
    const { submit } = device.queue;
    let submissions = 0;
    device.queue.submit = (commands) => (submissions++, submit.call(device.queue, commands));
    await cloth.update(LYING);
    const statistics = await cloth.step(1000).finally(() => delete device.queue.submit);
    expect(submissions).to.equal(0);
    expect(statistics).to.include({ step: 1060, steps: 1000, dispatches: 0, solverSweeps: 0 });
    expect(statistics.time).to.be.closeTo(10.6, 1e-9);
    expect(await cloth.snapshot()).to.deep.include({ positions, step: 1060 });
  });

  const [piece] = LYING.pieces;
  const CHANGES = {
    'a pin': { pieces: [{ ...piece, pins: [{ at: 'top-left', offset: [0, 0.02, 0] }] }] },
    'a collider': { colliders: [{ ...BALL, position: [0.04, 0.01, 0] }] },
    wind: { wind: [0, 8, 0] },
    gravity: { gravity: [0, 9, 0] },
    'the floor': { floor: -1 },
    'new cloth that pushes it': {
      pieces: [piece, { ...PATCH, thickness: 0.02, position: [0, -0.01, 0] }],
    },
  };
  for (const [cause, change] of Object.entries(CHANGES)) {
    it(`ends with ${cause}`, async () => {
      const before = await asleep(LYING);
      await cloth.update({ ...LYING, ...change });
      expect((await cloth.step(10)).sleeping).to.equal(0);
      const after = (await cloth.snapshot()).positions.subarray(0, before.length);
      expect(Math.max(...movesBetween(before, after))).to.be.above(0.002);
    });
  }

  it('ends with any other change or a reset, and comes again', async () => {
    await asleep(LYING);
    for (const change of [() => cloth.update({ ...LYING, fabric: 'denim' }), () => cloth.reset()]) {
      await change();
      expect((await cloth.step(40)).sleeping).to.equal(0);
      expect((await cloth.step(20)).sleeping).to.be.above(0);
    }
  });

  it('comes to cloth that has draped a ball, whose contacts must not keep it trembling', async () => {
    const sheet = { ...PATCH, size: 0.12, edgeLength: 0.01, position: [0, 0.0275, 0] };
    const colliders = [{ shape: 'sphere', size: 0.05 }];
    cloth = await createCloth(device, { floor: 'none', pieces: [sheet], colliders });
    expect((await cloth.step(700)).sleeping).to.be.above(0);
    expect(heightOf((await cloth.snapshot()).positions)).to.be.within(0.04, 0.09);
  });

  const SLOW = {
    'creeps down a slope at under a millimetre a second': {
      floor: 0,
      friction: 0,
      damping: 20,
      gravity: [0.01, -9.81, 0],
      pieces: [PATCH],
    },
    'swings slowly through its turning points': {
      gravity: [0, -0.02, 0],
      pieces: [{ ...PATCH, rotation: [3, 0, 0], damping: 0, pins: [{ at: 'top' }] }],
      airDensity: 0,
    },
    'lies in a wind, which has gusts': { ...LYING, wind: [0.01, 0, 0] },
  };
  for (const [what, description] of Object.entries(SLOW)) {
    it(`does not come to cloth that ${what}`, async () => {
      cloth = await createCloth(device, { timestep: 0.05, ...description });
      for (let n = 0; n < 30; n++) expect((await cloth.step(4)).sleeping, `at ${n}`).to.equal(0);
    });
  }
});
