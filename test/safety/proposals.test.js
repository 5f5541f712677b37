import { expect } from 'chai';
import fc from 'fast-check';
import { quaternionOf } from '../../src/geometry/pose.ts';
import { movesBetween, randomFrom } from '../support/meshes.js';
import { touchesInStep } from '../support/path.js';
import { randomScene, shapeOf } from '../support/random-scene.js';
import { closeSafeties, EDGE, openSafety } from '../support/safety.js';

/** Anything that `contact` could hand over. Most of it is sound, so that the cloth gets somewhere. */
function hostileProposal(random, members) {
  const rarely = (bad, good) => (random() > 0.9 ? bad : good);
  const garbage = () => [NaN, Infinity, -3e38, 1e20, -1][Math.floor(2.5 * (random() + 1))];
  const vector = (size) => [0, 1, 2].map(() => size * random());
  const size = EDGE * 10 ** (random() - 0.7);
  const each = (make) => Array.from({ length: members }, make);
  const areScattered = rarely(true, false);
  return {
    by: () => vector(size).map((x) => rarely(rarely(garbage(), 0), x)),
    way: () => vector(size).map((x) => rarely(rarely(garbage(), 0), x)),
    isLong: random() > 0,
    lookahead: rarely(garbage(), 2 + random()),
    radius: () => rarely(rarely(garbage(), 0), 2 * size),
    islands: each(() => (areScattered ? Math.floor(70 * Math.abs(random())) : 0)),
    drifts: each(() => rarely([garbage(), 0, 0], vector(EDGE))),
    shifts: each(() => rarely([0, garbage(), 0], vector(size))),
    turns: each(() => rarely(rarely([garbage(), 0, 0, 1], quaternionOf(vector(180))), undefined)),
    distortion: rarely([...vector(0.1), rarely(garbage(), 0.9)], [0, 0, 0, 1]),
  };
}

describe('safety, behind hostile contact', () => {
  afterEach(closeSafeties);

  it('lets nothing touch on the way, in random scenes', async () => {
    const property = async (seed) => {
      const random = randomFrom(seed);
      const { surface, colliders, thickness, layers } = randomScene(random);
      const shapes = colliders.map(shapeOf);
      const placed = colliders.map(({ position }, c) => ({ position, shape: shapes[c] }));
      const { move } = await openSafety(surface, { colliders: placed, thickness });
      let own = 0;
      for (let n = 0; n < 12; n++) {
        const { before, after } = await move(hostileProposal(random, layers + colliders.length));
        expect(touchesInStep(shapes, before, after), `step ${n}`).to.equal(0);
        const moves = movesBetween(before.positions, after.positions);
        own += Math.max(...moves) - Math.min(...moves);
      }
      expect(own, 'motion that is not common').to.be.above(0.01 * EDGE);
    };
    await fc.assert(fc.asyncProperty(fc.integer(), property), {
      seed: 5,
      numRuns: 20,
      endOnFailure: true,
    });
  });
});
