import { expect } from 'chai';
import fc from 'fast-check';
import { quatd } from 'wgpu-matrix';
import { crush, impact, rotatingSphere } from '../../bench/experiments/colliders.mjs';
import { incline, inclineTheory } from '../../bench/experiments/friction.mjs';
import {
  centreOf,
  corner,
  LEVEL,
  least,
  mean,
  most,
  movesOf,
  startScene,
} from '../../bench/scene.mjs';
import { mapPoints, place } from '../../src/geometry/pose.ts';
import { addScaled, pointAt, scaled, subtract } from '../../src/geometry/vector.ts';
import { countColliderCrossings } from '../../src/mesh/penetration.ts';
import { makeBox } from '../../src/mesh/solids.ts';
import { device, scripted } from '../support/gpu.js';
import { deformed, joined, randomFrom, surfaceOf } from '../support/meshes.js';
import { touchesOnPath } from '../support/path.js';

const EDGE = 0.02;
const heights = (points) => points.map(([, y]) => y);
const patch = (height, size = 0.08) => ({
  size: [size, size],
  edge: EDGE,
  rotation: LEVEL,
  position: [0, height, 0],
});

/** Open, and sharper than any cloth can follow. Its tip is at the origin. */
const SPIKE = surfaceOf(
  [
    [0.001, 0, 0.002],
    [-0.01, -0.1, -0.01],
    [0.01, -0.1, -0.01],
    [0, -0.1, 0.012],
  ],
  [
    [0, 2, 1],
    [0, 3, 2],
    [0, 1, 3],
  ],
);
/** One upright triangle, with its level edge at the top. */
const BLADE = surfaceOf(
  [
    [-0.1, 0, 0.003],
    [0.1, 0, -0.004],
    [0, -0.1, 0],
  ],
  [[0, 1, 2]],
);
const BOX = deformed(makeBox([0.05, 0.04, 0.05]), ([x, y, z]) => [x, y - 0.02, z]);

describe('the safe state and colliders, behind a hostile solver', () => {
  const COLLIDERS = {
    spike: { mesh: SPIKE },
    blade: { mesh: BLADE },
    box: { mesh: BOX },
    'parts that cross': { mesh: joined(SPIKE, BLADE, BOX) },
    capsule: { kind: 'capsule', size: [0.1, 0.004, 0.004], position: [0, -0.002, 0] },
  };
  const ATTACKS = {
    random: (p, random) => [0, 1, 2].map(() => 2 * EDGE * random()),
    through: () => [0.002, -0.3, 0.001],
    inwards: (p) => subtract([0, -0.02, 0], p),
    huge: (p, random) => scaled([random(), -1, random()], 1e20),
  };

  /** Judges the states between two, with the collider on its arc and the cloth on its line. */
  function crossingsOnTheWay({ simulation }, before, after) {
    const [shape] = simulation.colliders.shapes;
    const [[from], [to]] = [before.poses, after.poses];
    return most(
      [0.25, 0.5, 0.75, 1].map((time) => {
        const positions = Float64Array.from(
          before.positions,
          (x, n) => x + time * (after.positions[n] - x),
        );
        return countColliderCrossings({ positions, indices: before.indices }, shape, {
          rotation: quatd.slerp(from.rotation, to.rotation, time),
          position: addScaled(from.position, subtract(to.position, from.position), time),
        });
      }),
    );
  }

  async function withstand({ name, attacks, seed, motion, rounds }, settings) {
    const [script, random] = [scripted(), randomFrom(seed)];
    const collider = { position: [0, 0, 0], ...COLLIDERS[name] };
    const scene = await startScene(
      device,
      {
        pieces: [patch(0.003, 0.06)],
        colliders: [collider],
        floor: 'none',
        collisionSteps: 1,
        ...settings,
      },
      {
        solver: script.solver,
        capacity: { pairs: 2000, guards: 4000, colliderGuards: 2 },
        shorteningRounds: rounds,
        mostSpare: 8,
      },
    );
    const { simulation } = scene;
    const withCollider = ({ positions, poses }) =>
      joined(
        { positions: positions.subarray(0, before.positions.length), indices: before.indices },
        {
          ...collider.mesh,
          positions: mapPoints(collider.mesh.positions, (p) => place(poses[0], p)),
        },
      );
    let before = await simulation.readSafeState();
    const start = await scene.points();
    let travelled = 0;
    for (const attack of attacks.flatMap((attack) => [attack, attack, attack])) {
      script.move((i) => ATTACKS[attack](pointAt(before.positions, i), random));
      if (motion !== 'still')
        collider.position = [0, 1, 2].map((k) => 0.02 * random() + (k === 1 ? 0.02 : 0));
      if (motion === 'turning') collider.rotation = [0, 1, 2].map(() => 90 * random());
      const points = (await scene.run(0.01, { judge: true })).slice(0, start.length);
      travelled = Math.max(travelled, mean(movesOf(start, points)));
      const after = await simulation.readSafeState();
      expect(crossingsOnTheWay(scene, before, after), attack).to.equal(0);
      if (motion !== 'turning' && ['spike', 'blade', 'box'].includes(name)) {
        const [from, to] = [before, after].map(withCollider);
        expect(touchesOnPath(from.indices, from.positions, to.positions), attack).to.equal(0);
      }
      before = after;
    }
    expect(scene.crossings).to.equal(0);
    simulation.destroy();
    return travelled;
  }

  const holds = (seed, numRuns, rounds, property) => {
    const scenario = fc.record({
      name: fc.constantFrom(...Object.keys(COLLIDERS)),
      motion: fc.constantFrom('still', 'moving', 'turning'),
      attacks: fc.shuffledSubarray(Object.keys(ATTACKS), { minLength: 4 }),
      seed: fc.integer(),
      rounds,
    });
    return fc.assert(fc.asyncProperty(scenario, property), { seed, numRuns, endOnFailure: true });
  };

  it('never meet with no iterations and a tiny buffer', () =>
    holds(1, 24, fc.constantFrom(0, 2, undefined), async (chosen) => {
      expect(await withstand(chosen, { softIterations: 0, hardIterations: 0 })).to.be.above(
        0.02 * EDGE,
      );
    }));

  it('never meet with every phase at work', () =>
    holds(2, 10, fc.constant(undefined), async (chosen) => {
      expect(await withstand(chosen, {})).to.be.above(0.5 * EDGE);
    }));
});

describe('a still collider', () => {
  for (const [name, mesh] of Object.entries({ point: SPIKE, ridge: BLADE })) {
    it(`holds cloth on a ${name} between its vertices, near but never through`, async () => {
      const scene = await startScene(device, {
        pieces: [patch(0.004, 0.12)],
        colliders: [{ mesh, friction: 2 }],
      });
      const points = await scene.run(0.25, { judge: true });
      expect(scene.crossings).to.equal(0);
      expect(most(heights(points))).to.be.within(-0.005, 0.012);
      expect(least(heights(points)), 'it drapes').to.be.below(-0.025);
      expect(scene.simulation.takeStatistics().maxStretch).to.be.below(1.1);
    });
  }

  it('stops a sheet at 10 m/s, though it has no thickness', async () => {
    const { fastest, lowest, height, crossings } = await impact(device, {
      size: 0.06,
      edge: EDGE,
      gravity: 100,
      speed: 11.5,
    });
    expect(fastest).to.be.within(10, 12);
    expect(lowest).to.be.above(0);
    expect(height, 'it lies on the plate').to.be.below(0.003);
    expect(crossings).to.equal(0);
  });

  it('has friction that is the geometric mean of the two surfaces', async () => {
    const surfaces = { on: 'collider', friction: 0.25, groundFriction: 1, edge: 0.04 };
    const theory = inclineTheory(40, 0.5);
    expect((await incline(device, { degrees: 20, ...surfaces })).travel).to.be.below(0.001);
    expect((await incline(device, { degrees: 40, ...surfaces })).acceleration).to.be.closeTo(
      theory,
      0.1 * theory,
    );
  });

  const starts = {
    'cuts through a sphere': [
      -0.01,
      { kind: 'sphere', size: [0.06, 0.06, 0.06], position: [0, -0.03, 0] },
    ],
    'lies exactly on a box': [0, { mesh: BOX }],
  };
  for (const [name, [height, collider]] of Object.entries(starts)) {
    it(`lifts out cloth that ${name}, and then keeps it out`, async () => {
      const scene = await startScene(device, { pieces: [patch(height)], colliders: [collider] });
      expect(scene.simulation.tangles.colliderCrossings).to.be.above(0);
      await scene.run(0.2);
      expect(scene.simulation.tangles.any).to.equal(false);
      expect(most(heights(await scene.run(0.1, { judge: true })))).to.be.within(0, 0.012);
      expect(scene.crossings).to.equal(0);
    });
  }

  it('stops a pin, which says so, and goes on when it is sent back', async () => {
    const pin = { at: [corner('top', 'left')], offset: [0, -0.1, 0] };
    const slab = { kind: 'box', size: [0.4, 0.002, 0.4], position: [0, -0.001, 0] };
    const scene = await startScene(device, {
      pieces: [{ ...patch(0.01, 0.06), pins: [pin] }],
      colliders: [slab],
      collisionSteps: 2,
    });
    expect((await scene.run(0.1, { judge: true }))[0][1]).to.be.within(0, 0.002);
    expect(scene.warnings.map(({ code }) => code)).to.deep.equal(['over-constrained']);
    pin.offset = [0, 0.01, 0];
    expect((await scene.run(0.06, { judge: true }))[0][1]).to.be.closeTo(0.02, 1e-4);
    expect(scene.crossings).to.equal(0);
  });
});

describe('a moving collider', () => {
  it('arrives within the step, and carries cloth as far as friction allows', async () => {
    for (const [friction, share] of [
      [1, 1],
      [0, 0],
    ]) {
      const slab = { kind: 'box', size: [0.3, 0.02, 0.3], position: [0, -0.012, 0], friction };
      const scene = await startScene(device, {
        pieces: [patch(0, 0.06)],
        colliders: [slab],
        airDensity: 0,
      });
      await scene.run(0.03);
      const before = (time) =>
        (slab.position = [(time - 0.03) ** 2, -0.012 + 0.5 * (time - 0.03) ** 2, 0]);
      const [x, y] = centreOf(await scene.run(0.2, { before, judge: true }));
      const [{ position }] = await scene.simulation.colliders.readPoses();
      expect(position[0]).to.be.closeTo(0.04, 1e-6);
      expect(x).to.be.closeTo(0.04 * share, 0.001);
      expect(y).to.be.closeTo(0.02, 0.0005);
      expect(scene.crossings).to.equal(0);
    }
  });

  it('tilts under cloth without lifting it at the pivot', async () => {
    const slab = { kind: 'box', size: [2, 0.002, 2], position: [0, -0.003, 0], friction: 1 };
    const scene = await startScene(device, {
      pieces: [patch(0, 0.06)],
      colliders: [slab],
      floor: 'none',
    });
    const points = await scene.run(0.2, {
      before: (time) => (slab.rotation = [0, 0, 50 * time]),
      judge: true,
    });
    for (const [x, y] of points) expect(y).to.be.closeTo(x * Math.tan(Math.PI / 18), 0.0005);
    expect(scene.crossings).to.equal(0);
  });

  it('winds cloth up when it is a turning sphere', async () => {
    const { top, hem, crossings } = await rotatingSphere(device, {
      size: 0.3,
      edge: 0.025,
      settle: 0.25,
      seconds: 0.4,
    });
    expect(top, 'degrees, of 72').to.be.within(40, 73);
    expect(hem).to.be.below(top);
    expect(crossings).to.equal(0);
  });

  it('waits when it would crush cloth, says so once, and goes on when released', async () => {
    const { crushed, released, warnings, crossings } = await crush(device, {
      layers: 2,
      size: 0.08,
      hold: 0.05,
    });
    expect(crossings).to.equal(0);
    expect(warnings.map(({ code }) => code)).to.deep.equal(['over-constrained']);
    expect(crushed.lag).to.be.above(0.03);
    expect(released.lag).to.be.below(1e-4);
    expect(released.maxStretch).to.be.below(1.03);
  });

  it('jumps at once when no cloth is in its way', async () => {
    const ball = { kind: 'box', size: [0.1, 0.1, 0.1], position: [1, 0, 0] };
    const scene = await startScene(device, {
      pieces: [patch(0)],
      colliders: [ball],
      floor: 'none',
    });
    Object.assign(ball, { position: [50, 3, 0], rotation: [0, 180, 0] });
    await scene.run(0.01);
    const [{ position, rotation }] = await scene.simulation.colliders.readPoses();
    expect(position).to.deep.equal([50, 3, 0]);
    expect(Math.abs(rotation[1])).to.equal(1);
    expect(scene.simulation.takeStatistics()).to.include({ collisionSteps: 1, lag: 0 });
  });
});
