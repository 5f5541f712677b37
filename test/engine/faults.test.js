/** Scenes that would give a wrong result with no word of why. */
import { expect } from 'chai';
import { createCloth } from '../../build/engine.js';
import { boxAround } from '../../src/geometry/surface.ts';
import { makeSheet } from '../../src/mesh/sheet.ts';
import { failureOf, utf8 } from '../formats/files.js';
import { device } from '../support/device.js';

const SMALL = { shape: 'sheet', size: 0.1, edgeLength: 0.025 };
const bodyOf = (height) => utf8(`v 0 0 5\nv ${height / 4} 0 5\nv 0 ${height} 5\nf 1 2 3\n`);

describe('a scene', () => {
  let cloths, warnings;
  beforeEach(() => ([cloths, warnings] = [[], []]));
  afterEach(() => cloths.forEach((cloth) => cloth.destroy()));

  async function create(description) {
    cloths.push(
      await createCloth(device, description, { onWarning: (each) => warnings.push(each) }),
    );
    return cloths.at(-1);
  }

  async function boxAfter(steps, cloth) {
    await cloth.step(steps);
    expect(await cloth.countIntersections()).to.equal(0);
    return boxAround((await cloth.snapshot()).positions);
  }

  const warned = (code) =>
    warnings.filter((each) => each.code === code).map(({ message }) => message);

  describe('of flat cloth', () => {
    const BOARD = { shape: 'sheet', size: [0.6, 0.4], edgeLength: 0.04, pin: 'left' };

    it('folds and hangs, in the same way each time', async () => {
      const [cloth, again] = [await create(BOARD), await create(BOARD)];
      const { low, high } = await boxAfter(60, cloth);
      expect(low[1], 'a board ends at -0.2').to.be.below(-0.4);
      expect(high[2] - low[2]).to.be.above(0.04);
      expect(await boxAfter(60, again)).to.deep.equal({ low, high });
    });

    it('buckles from a file too, away from the origin and between pins that close in', async () => {
      const { positions, indices } = makeSheet([0.3, 0.1], 0.03);
      const sceneAt = (x) => ({
        src: { positions, indices },
        edgeLength: 'source',
        position: [0, 0, 1],
        gravity: [0, 0, 0],
        pins: [{ at: 'left' }, { at: 'right', offset: [x, 0, 0] }],
      });
      const cloth = await create(sceneAt(0));
      expect((await boxAfter(5, cloth)).high[2], 'flat while nothing presses').to.equal(1);
      for (let n = 1; n <= 20; n++)
        await cloth.update(sceneAt(-0.003 * n)).then(() => cloth.step());
      const { low, high } = await boxAfter(20, cloth);
      expect(high[2] - low[2]).to.be.above(0.015);
    });
  });

  describe('with a pin that cannot get to its place', () => {
    const pinned = (pin, rest) => ({ ...SMALL, pins: [{ at: 'top', ...pin }], ...rest });

    for (const [how, pin, depth] of [
      ['moved', { offset: [0, -0.4, 0] }, 0.25],
      ['turned', { offset: [0, -0.13, 0], rotation: [0, 0, 90] }, 0.03],
    ]) {
      it(`keeps the cloth above the floor that the pin is ${how} under, and says so`, async () => {
        const cloth = await create(pinned({}, { floor: -0.1 }));
        await cloth.update(pinned(pin, { floor: -0.1 }));
        expect((await boxAfter(30, cloth)).low[1]).to.be.closeTo(-0.1, 0.001);
        expect((await cloth.step()).lag).to.be.closeTo(depth, 0.01);
        expect(warned('over-constrained')[0]).to.match(/under the floor/);
      });
    }

    it('reports as lag how far a collider keeps it back', async () => {
      const wall = { shape: 'box', size: [1, 1, 0.1], position: [0, 0, 0.1] };
      const cloth = await create(pinned({ offset: [0, 0, 0.5] }, { colliders: [wall] }));
      expect((await cloth.step(20)).lag).to.be.closeTo(0.45, 0.01);
    });
  });

  it('raises range where its distances are too great for its edges, and not otherwise', async () => {
    const fine = { ...SMALL, edgeLength: 0.01 };
    const ground = (size) => [{ shape: 'box', size: [size, 1, size], position: [0, -0.6, 0] }];
    await create({ pieces: [fine, { ...fine, position: [20, 0, 0] }], colliders: ground(20) });
    expect(warnings).to.deep.equal([]);
    await create({ pieces: [fine], colliders: ground(1000) });
    await create({ pieces: [fine, { ...fine, position: [500, 0, 0] }] });
    await create({ pieces: [{ ...fine, position: [0, 1e4, 0] }] });
    const [collider, ...cloth] = warned('range');
    expect(collider).to.match(/reaches 708 m.*up to 32 mm above/);
    expect(cloth.filter((message) => /too great a distance/.test(message))).to.have.length(2);
  });

  it('raises units for a body that dwarfs the cloth, and leaves its size', async () => {
    const file = { src: bodyOf(1), edgeLength: 'source', position: [0, 0, -1] };
    await create({
      pieces: [file],
      colliders: [{ src: bodyOf(170), units: 'm' }, { src: bodyOf(1.7) }],
    });
    expect(warnings).to.deep.equal([]);
    await create({ pieces: [file], colliders: [{ src: bodyOf(170) }] });
    await create({ ...SMALL, units: 'm', collider: bodyOf(1700) });
    const [first, second] = warned('units');
    expect(first).to.match(/170 m long.*units="cm"/);
    expect(second).to.match(/1700 m long.*units="mm"/);
  });

  it('is refused with too many pins or colliders, before a file is fetched', async () => {
    const pins = Array(1025).fill({ at: 'top' });
    for (const [more, message] of [
      [{ pins }, /1024 pins, not 1025/],
      [{ colliders: Array(33).fill({ shape: 'box' }) }, /32 colliders, not 33/],
    ]) {
      const error = await failureOf(create({ src: 'not-there.obj', ...more }));
      expect(error.code).to.equal('too-large');
      expect(error.message).to.match(message);
    }
    const cloth = await create(SMALL);
    expect(await failureOf(cloth.update({ ...SMALL, pins }))).to.include({ code: 'too-large' });
    expect((await boxAfter(1, cloth)).high[1], 'it goes on').to.be.below(0.05);
  });
});
