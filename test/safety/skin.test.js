import { expect } from 'chai';
import * as gpu from '../../src/generated/shaders.ts';
import { cornersOf } from '../../src/geometry/surface.ts';
import { addScaled, pointAt } from '../../src/geometry/vector.ts';
import { StructArray } from '../../src/gpu/struct.ts';
import { meshShape } from '../../src/mesh/collider-shape.ts';
import { readBeside } from '../formats/files.js';
import { slabs } from '../support/characters.js';
import { device, readStructs } from '../support/gpu.js';
import { LEVEL, pointsOf, randomFrom, sheet } from '../support/meshes.js';
import { touchOnPaths } from '../support/path.js';
import { closeSafeties, EDGE, openSafety, STILL, triangle } from '../support/safety.js';

const { meshes } = await readBeside(slabs(), { choices: [{ names: [], rigged: true }] });

/** The slabs as a skin, at that `scale`. Their rigid pose is out of the way. */
async function openSkin(surface, scale = 1) {
  const shape = meshShape(meshes[0], [scale, scale, scale]);
  const opened = await openSafety(surface, { colliders: [{ shape, position: [0, 0, 2] }] });
  const { safety, record, move } = opened;
  const skin = safety.loadSkin(0, shape.surface.positions);
  const { sources } = skin.layout.parts.get(0);
  const readSkin = async () => ({ ...shape.surface, positions: (await skin.read()).get(0) });

  /** One time step, in which each vertex of the skin asks to go to `to(point)`, and the cloth makes a `proposal`. */
  async function step(to, proposal) {
    const start = await readSkin();
    const moves = new StructArray(gpu.SkinMoveLayout, sources.length);
    sources.forEach((i, v) => moves.set(v, { candidate: to(pointAt(start.positions, i)) }));
    device.queue.writeBuffer(skin.shared().skinMoves, 0, moves.bytes);
    record((recorder) => skin.open(recorder));
    const { before, after } = await move(proposal);
    record((recorder) => skin.close(recorder));
    const [end, pinched] = [await readSkin(), await skin.readPinched()];
    const sweeps = (from, to) =>
      Array.from({ length: from.indices.length / 3 }, (_, t) => ({
        corners: pointAt(from.indices, t),
        before: cornersOf(from, t),
        after: cornersOf(to, t),
      }));
    const free = sweeps(before, after).filter(({ corners }) => !corners.some((i) => pinched[i]));
    const touches = free.filter((own) =>
      sweeps(start, end).some((other) => touchOnPaths(own, other)),
    );
    return {
      touches: touches.length,
      free: free.length,
      pinched: pinched.filter(Boolean).length,
      start,
      end,
    };
  }
  return { ...opened, step };
}

const lying = (height) =>
  sheet(3 * EDGE, 3 * EDGE, EDGE, { rotation: LEVEL, position: [0, height, 0] });
const by = (move) => (point) => addScaled(point, move, 1);

describe('the certificate of a skin', () => {
  afterEach(closeSafeties);

  it('pinches a corner of every triangle that touches on the way, behind hostile contact', async () => {
    let [free, pinched] = [0, 0];
    for (let seed = 1; seed <= 12; seed++) {
      const random = randomFrom(seed);
      const vector = (size) => [0, 1, 2].map(() => size * random());
      const { step } = await openSkin(lying(0.01), 0.15);
      for (let n = 0; n < 6; n++) {
        const [size, common] = [EDGE * 10 ** (random() - 0.6), vector(EDGE)];
        const own = () =>
          random() > 0.95 ? [NaN, Infinity, 3e38] : addScaled(common, vector(size), 1);
        const found = await step((point) => addScaled(point, own(), 1), {
          by: () => vector(size / 4),
        });
        expect(found.touches, `seed ${seed}`).to.equal(0);
        expect(found.end.positions.every(Number.isFinite)).to.equal(true);
        expect(found.end.positions).to.not.deep.equal(found.start.positions);
        [free, pinched] = [free + found.free, pinched + found.pinched];
      }
    }
    expect(Math.min(free, pinched)).to.be.above(50);
  });

  it('never holds the skin back, and sees it pass right through the cloth', async () => {
    const { step } = await openSkin(lying(0.01));
    const { free, start, end } = await step(by([0, 0.25, 0]));
    expect(free).to.equal(0);
    pointsOf(end.positions).forEach(([, y], i) =>
      expect(y).to.be.closeTo(start.positions[3 * i + 1] + 0.25, 1e-6),
    );
    expect((await step(by(STILL))).pinched).to.equal(0);
  });

  it('pinches nothing that moves with the skin, slides along it, or passes around its edge', async () => {
    const { step } = await openSkin(lying(0.0005));
    expect((await step(by([0.5, 0.5, 0]), { drifts: [[0.5, 0.5, 0]] })).pinched).to.equal(0);
    expect((await step(by([-0.3, 0, 0]))).pinched).to.equal(0);
    const around = await step(([x, y, z]) => [x + 0.02 * y, y + 0.05, z]);
    expect([around.pinched, around.touches]).to.deep.equal([0, 0]);
  });

  it('pinches cloth that ends within rounding of it', async () => {
    const { step } = await openSkin(triangle([0, 0.01, 0.2005]));
    expect((await step(by([0, 0, 0.0005 - 2e-7]))).pinched).to.equal(1);
  });

  it('keeps cloth exempt while it is inside and no longer, and lets no triangle there be split', async () => {
    const { step, cloth, safety } = await openSkin(lying(0.01));
    await step(by([0, 0.05, 0]));
    const count = cloth.pieceOf.length;
    for (let n = 0; n < 2; n++) expect((await step(by(STILL))).pinched).to.equal(count);
    const tight = await readStructs(
      { size: 4, fields: { is: [0, 'u32'] } },
      safety.shared.listedTight,
    );
    expect(Array.from({ length: count }, (_, i) => tight.get(i, 'is'))).to.not.include(0);
    await step(by([0, -0.05, 0]));
    expect((await step(by(STILL))).pinched).to.equal(0);
  });
});
