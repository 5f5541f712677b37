import { expect } from 'chai';
import fc from 'fast-check';
import { addScaled, distance, pointAt, scaled } from '../../src/geometry/vector.ts';
import { scripted, simulate } from '../support/gpu.js';
import { movesBetween, randomFrom } from '../support/meshes.js';
import { touchesInStep } from '../support/path.js';
import { randomScene } from '../support/random-scene.js';

/** Each gives a displacement for a vertex at `p`. */
const ATTACKS = [
  (p, random) => [0, 1, 2].map(() => 0.04 * random()),
  (p) => [0, 0.002 - 3 * p[1], 0],
  (p) => scaled(p, -1),
  () => [0.002, -0.3, 0.001],
  (p, random) => [1e20 * random(), random() > 0.8 ? NaN : -1, 0],
];

describe('random scenes of thin layers and colliders, behind a hostile solver', () => {
  async function withstand(seed, attacks, shorteningRounds) {
    const [random, script] = [randomFrom(seed), scripted()];
    const { surface, colliders, thickness } = randomScene(random);
    // With one collision step, two states in a row are the ends of one straight move.
    const settings = { thickness, colliders, collisionSteps: 1, floor: 'none' };
    const options = { solver: script.solver, shorteningRounds, mostSpare: 16 };
    const simulation = await simulate(surface, settings, options);
    const { shapes } = simulation.colliders;
    const placed = simulation.settings.colliders;
    expect(simulation.tangles.any).to.equal(false);

    let before = await simulation.readSafeState();
    const travel = { cloth: 0, collider: 0 };
    for (const attack of attacks.flatMap((attack) => [attack, attack])) {
      script.move((i) => ATTACKS[attack](pointAt(before.positions, i), random));
      const driven = placed.map((collider) => ({
        ...collider,
        position: addScaled(collider.position, [random(), random(), random()], 0.03),
        rotation: [0, 1, 2].map(() => 90 * random()),
      }));
      simulation.configure({ ...simulation.settings, colliders: driven });
      await simulation.advance();
      const after = await simulation.readSafeState();
      expect(touchesInStep(shapes, before, after), `attack ${attack}`).to.equal(0);
      const loaded = after.positions.subarray(0, surface.positions.length);
      travel.cloth += Math.max(...movesBetween(before.positions, loaded));
      travel.collider += distance(before.poses[0].position, after.poses[0].position);
      before = after;
    }
    expect(await simulation.countIntersections()).to.equal(0);
    simulation.destroy();
    expect(travel.cloth).to.be.above(0.002);
    expect(travel.collider).to.be.above(0.0002);
  }

  it('neither cross nor tunnel', () => {
    const attacks = fc.shuffledSubarray([...ATTACKS.keys()], { minLength: 4 });
    const property = fc.asyncProperty(fc.integer(), attacks, fc.constantFrom(1, 5), withstand);
    return fc.assert(property, { seed: 6, numRuns: 10, endOnFailure: true });
  });
});
