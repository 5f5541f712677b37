import { expect } from 'chai';
import fc from 'fast-check';
import { countIntersections } from '../../src/geometry/intersections.ts';
import { pointAt, scaled, subtract } from '../../src/geometry/vector.ts';
import { run, scripted, simulate } from '../support/gpu.js';
import {
  deformed,
  joined,
  LEVEL,
  meanOf,
  movesBetween,
  randomFrom,
  shaken,
  sheet,
} from '../support/meshes.js';
import { touchesOnPath } from '../support/path.js';

const EDGE = 0.02;
const layer = (y) => sheet(0.08, 0.07, EDGE, { rotation: LEVEL, position: [0, y, 0] });

const MESHES = {
  layers: joined(layer(-0.004), layer(0.004)),
  uneven: joined(shaken(layer(-0.008), 0.004, 1), shaken(layer(0.008), 0.004, 2)),
  roll: deformed(sheet(0.24, 0.05, EDGE), ([x, y]) => {
    const [angle, radius] = [45 * x, 0.022 + 0.05 * x];
    return [radius * Math.cos(angle), radius * Math.sin(angle), y];
  }),
};

const anyOf = (random, list) => list[Math.floor(((random() + 1) / 2) * list.length)];
const noise = (random, size) => [0, 1, 2].map(() => size * random());

/** Each gives a displacement for a vertex at `p`, relative to the cloth's centre. */
const ATTACKS = {
  random: (p, random) => noise(random, 2 * EDGE),
  huge: (p, random) => noise(random, anyOf(random, [1, 1e6, 1e20, 3e38])),
  mirrored: (p) => [0, -2 * p[1], 0],
  inverted: (p) => scaled(p, -2),
  crushed: (p) => scaled(p, -1),
  flyingMirror: (p) => [0.3, -2 * p[1], 0.1],
  nonFinite: (p, random) =>
    noise(random, EDGE).map((x) => anyOf(random, [x, x, x, x, NaN, Infinity, -Infinity])),
};

const STEPS_PER_ATTACK = 4;

/** Runs the attacks, checks every state, and returns the mean distance that a vertex travelled. */
async function withstand({ mesh, attacks, seed, rounds }, settings, capacity) {
  const script = scripted();
  const options = { solver: script.solver, capacity, shorteningRounds: rounds, mostSpare: 16 };
  const simulation = await simulate(MESHES[mesh], { floor: 'none', ...settings }, options);
  const random = randomFrom(seed);
  const loaded = MESHES[mesh].positions.length;
  let before = await simulation.readSafeState();
  let travelled = 0;
  for (const attack of attacks.flatMap((name) => Array(STEPS_PER_ATTACK).fill(name))) {
    const centre = [0, 1, 2].map((axis) => meanOf(before.positions, axis, 0, loaded / 3));
    script.move((i) => ATTACKS[attack](subtract(pointAt(before.positions, i), centre), random));
    await simulation.advance();
    const state = await simulation.readSafeState();
    expect(countIntersections(state), `crossings after ${attack}`).to.equal(0);
    // With one collision step, two states in a row are the ends of one straight move. A vertex that
    // has just been merged leaves its last position in its slot.
    if (settings.collisionSteps === 1) {
      expect(
        touchesOnPath(before.indices, before.positions, state.positions),
        `path of ${attack}`,
      ).to.equal(0);
    }
    const moves = movesBetween(before.positions, state.positions.subarray(0, loaded));
    travelled += moves.reduce((sum, move) => sum + move) / moves.length;
    before = state;
  }
  simulation.destroy();
  return travelled;
}

const scenario = (rounds) =>
  fc.record({
    mesh: fc.constantFrom(...Object.keys(MESHES)),
    attacks: fc.shuffledSubarray(Object.keys(ATTACKS), { minLength: 4 }),
    seed: fc.integer(),
    rounds,
  });

const holds = (seed, numRuns, arbitrary, property) =>
  fc.assert(fc.asyncProperty(arbitrary, property), { seed, numRuns, endOnFailure: true });

describe('the safe state, behind a hostile solver', () => {
  const bare = { softIterations: 0, hardIterations: 0, collisionSteps: 1 };
  const tiny = { pairs: 8, guards: 4 };

  it('neither crosses nor tunnels with no iterations and tiny buffers', () =>
    holds(1, 12, scenario(fc.constant(undefined)), async (chosen) => {
      expect(await withstand(chosen, bare, tiny)).to.be.above(0.2 * EDGE);
    }));

  it('neither crosses nor tunnels with little or nothing but the last resort', () =>
    holds(2, 12, scenario(fc.integer({ min: 0, max: 2 })), async (chosen) => {
      expect(await withstand(chosen, bare)).to.be.above(0.05 * EDGE);
    }));

  it('neither crosses nor tunnels with every phase at work', () =>
    holds(3, 6, scenario(fc.constant(undefined)), async (chosen) => {
      expect(await withstand(chosen, { collisionSteps: 1 }, tiny)).to.be.above(EDGE);
    }));

  it('does not cross over several collision steps, or with gentle coupling', () =>
    holds(4, 3, scenario(fc.constant(undefined)), async (chosen) => {
      const settings = { collisionSteps: 3, coupling: 0.5, softIterations: 3, hardIterations: 2 };
      expect(await withstand(chosen, settings)).to.be.above(EDGE);
    }));

  it('leaves a vertex whose target is not finite where it is, and moves the rest', async () => {
    const script = scripted();
    const simulation = await simulate(layer(0), bare, { solver: script.solver });
    const { positions: before } = await simulation.snapshot();
    const targets = [
      [NaN, 0, 0],
      [0, Infinity, 0],
      [0, 1, -Infinity],
    ];
    script.move((i) => targets[i] ?? [0, 0.002, 0]);
    const moves = movesBetween(before, (await run(simulation, 1)).positions);
    expect(moves.slice(0, 3)).to.deep.equal([0, 0, 0]);
    for (const move of moves.slice(3)) expect(move).to.be.closeTo(0.002, 1e-6);
  });
});

describe('the path check', () => {
  it('sees a layer jump through another, though neither state crosses', () => {
    const [before, after] = [joined(layer(0), layer(0.004)), joined(layer(0), layer(-0.004))];
    expect(countIntersections(before) + countIntersections(after)).to.equal(0);
    expect(touchesOnPath(before.indices, before.positions, after.positions)).to.be.above(20);
  });
});
