import { expect } from 'chai';
import { quaternionOf } from '../../src/geometry/pose.ts';
import { pointAt } from '../../src/geometry/vector.ts';
import { meshShape, solidShape } from '../../src/mesh/collider-shape.ts';
import { deformed, joined, meanOf, sheet } from '../support/meshes.js';
import { touchesColliderOnPath } from '../support/path.js';
import { closeSafeties, EDGE, openSafety, STILL, triangle } from '../support/safety.js';

const shapeOf = (surface) => meshShape(surface, [1, 1, 1]);
const PLATE = shapeOf(triangle(STILL, 0.2));
const DOWN = [0, 0, -6 * EDGE];
const heightOf = ({ positions }) => meanOf(positions, 2);

/** A triangle three edges above a collider, `x` from the origin. */
const above = (shape, x = 0) =>
  openSafety(triangle([0, 0, 3 * EDGE]), {
    colliders: [{ shape, position: [x, 0, 0] }],
    place: (point) => [point[0] + x, point[1], point[2]],
  });

describe('collider guards', () => {
  afterEach(closeSafeties);

  const WAYS = {
    'cloth that jumps': { by: () => DOWN },
    'cloth that drifts': { islands: [0, 1], drifts: [DOWN] },
    'a collider that jumps': { shifts: [[0, 0, 6 * EDGE]] },
    'a collider whose anchor jumps': { shifts: [[0, 0, 6 * EDGE]], isLong: true },
  };
  for (const [way, proposal] of Object.entries(WAYS)) {
    it(`stop ${way} through`, async () => {
      const { before, after, fraction } = await (await above(PLATE)).move(proposal);
      expect(touchesColliderOnPath(PLATE, 0, before, after)).to.equal(0);
      expect(fraction).to.be.within(0.3, 0.5);
    });
  }

  // Cloth 1 m from the pivot is in front of a wall before and after a turn. After the small one, it is so by half the arc's height.
  for (const [degrees, away, isLong] of [
    [120, 0.9, false],
    [120, 0.9, true],
    [40, 0.985, true],
  ]) {
    it(`stop a turn of ${degrees}° whose arc passes through cloth that is clear at both ends${isLong ? ', in a long step' : ''}`, async () => {
      const wall = shapeOf(deformed(triangle(STILL, 3), ([x, y]) => [away, x, y]));
      const half = (degrees * Math.PI) / 360;
      const { move } = await openSafety(triangle([Math.cos(half), Math.sin(half), 0]), {
        colliders: [{ shape: wall }],
      });
      const { before, after } = await move({ turns: [quaternionOf([0, 0, degrees])], isLong });
      expect(touchesColliderOnPath(wall, 0, before, after)).to.equal(0);
      expect(after.poses[0].rotation[2]).to.be.above(0.02);
    });
  }

  it('let a collider turn freely where the arc stays clear', async () => {
    const wall = shapeOf(deformed(triangle(STILL, 3), ([x, y]) => [1.03, x, y]));
    const half = (20 * Math.PI) / 180;
    const { move } = await openSafety(triangle([Math.cos(half), Math.sin(half), 0]), {
      colliders: [{ shape: wall }],
    });
    expect((await move({ turns: [quaternionOf([0, 0, 40])], isLong: true })).fraction).to.equal(1);
  });

  it("keep the gap floor from a sphere's surface", async () => {
    const ball = solidShape({ kind: 'sphere', size: [EDGE, EDGE, EDGE] }, [1, 1, 1]);
    const { press, gapFloor } = await above(ball);
    const gap = heightOf(await press({ by: () => DOWN })) - EDGE / 2;
    expect(gap).to.be.within(0.99 * gapFloor, 1.1 * gapFloor);
  });

  it('keep two roundoffs far from the origin', async () => {
    const { press } = await above(PLATE, 100);
    expect(heightOf(await press({ by: () => DOWN })) / (100 * 2 ** -18)).to.be.within(2, 2.5);
  });

  it('reject the move of a collider that is not on the island of the cloth in its way', async () => {
    const { move } = await above(PLATE);
    const rejected = await move({ islands: [0, 1], shifts: [[0, 0, 6 * EDGE]] });
    expect(rejected.after).to.deep.equal(rejected.before);
    const { after } = await move({ islands: [0, 1], shifts: [DOWN] });
    expect(after.poses[0].position[2]).to.be.closeTo(DOWN[2], 1e-7);
  });

  it('reject a move when they overflow', async () => {
    const { move, safety } = await openSafety(
      sheet(0.08, 0.08, EDGE, { position: [0, 0, 0.002] }),
      {
        colliders: [{ shape: PLATE }],
        capacity: { colliderGuards: 0 },
      },
    );
    const rejected = await move({ by: () => [0, 0, -0.001] });
    expect(rejected.after).to.deep.equal(rejected.before);
    safety.lists.resize('colliderGuards', (await safety.lists.readCounts()).colliderGuards);
    expect(heightOf((await move({ by: () => [0, 0, -0.001] })).after)).to.be.closeTo(0.001, 1e-8);
  });

  it('guard a triangle that is only partly in the ring of a buried spot', async () => {
    const strip = sheet(0.2, 0.04, EDGE);
    const spike = deformed(triangle(STILL, 0.004), ([x, y]) => [y - 0.085, 0.003, x]);
    const pierced = (shape) => openSafety(strip, { colliders: [{ shape }], isSuspect: true });
    const { cloth, safety } = await pierced(shapeOf(spike));
    const [{ flags }] = safety.tangles.buried;
    const corners = Array.from({ length: cloth.indices.length / 3 }, (_, t) =>
      pointAt(cloth.indices, t),
    ).find((corners) => corners.filter((i) => flags[i]).length === 2);
    const [x, y] = [0, 1].map((k) =>
      corners.reduce((sum, i) => sum + cloth.positions[3 * i + k] / 3, 0),
    );
    const stud = triangle([x, y, -0.001], 0.001);

    const { move } = await pierced(shapeOf(joined(spike, stud)));
    const { before, after } = await move({ by: () => [0, 0, -0.002] });
    expect(touchesColliderOnPath(shapeOf(stud), 0, before, after)).to.equal(0);
    expect(heightOf(after)).to.be.below(-0.0005);
  });
});
