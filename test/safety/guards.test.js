import { expect } from 'chai';
import { countIntersections } from '../../src/geometry/intersections.ts';
import { distance, pointAt, scaled } from '../../src/geometry/vector.ts';
import { deformed, joined, meanOf, sheet, surfaceOf } from '../support/meshes.js';
import { touchesOnPath } from '../support/path.js';
import { closeSafeties, EDGE, openSafety, STILL, triangle } from '../support/safety.js';

const touchesIn = ({ before, after }) =>
  touchesOnPath(before.indices, before.positions, after.positions);
const pairAt = (x, gap) => joined(triangle([x, 0, 0]), triangle([x + 0.003, 0.001, gap]));
const second = (move) => (i) => (i >= 3 && i < 6 ? move : STILL);
const THROUGH = [0, 0, -6 * EDGE];

describe('guards', () => {
  afterEach(closeSafeties);

  it('refuse the five-vertex move that distance bounds alone would allow', async () => {
    // prettier-ignore
    const [triangles, edges, others] = [
      [[0, 1, 2], [0, 3, 4]],
      [[0, 1], [0, 2], [1, 2], [0, 3], [0, 4], [3, 4]],
      [[1, 3], [1, 4], [2, 3], [2, 4]],
    ];
    // prettier-ignore
    const points = (z) => [[0, 0, 0], [0.85, 0.49, 0], [0.85, -0.49, 0], [0.17, 0, z], [0.1, 0, -0.5]];
    for (const end of [points(-0.1), points(0.1)]) {
      const lengths = (pairs) => pairs.map(([a, b]) => distance(end[a], end[b]));
      expect(Math.max(...lengths(edges))).to.be.below(1);
      expect(Math.min(...lengths(others))).to.be.above(Math.SQRT1_2);
    }
    expect(countIntersections(surfaceOf(points(0.1), triangles))).to.equal(1);

    const { move } = await openSafety(surfaceOf(points(-0.1), triangles));
    const { after, fraction } = await move({ by: (i) => [0, 0, i === 3 ? 0.2 : 0] });
    expect(fraction).to.be.within(0.2, 0.5);
    expect(countIntersections(after)).to.equal(0);
    expect(after.positions[11]).to.be.within(-0.06, -0.001);
  });

  it('stop a jump that is clear at both its ends', async () => {
    const result = await (await openSafety(pairAt(0, 3 * EDGE))).move({ by: second(THROUGH) });
    expect(touchesIn(result)).to.equal(0);
    expect(result.fraction).to.be.within(0.3, 0.5);
  });

  it('stop the same jump when it is the way to the anchors', async () => {
    const result = await (await openSafety(pairAt(0, 3 * EDGE))).move({ way: second(THROUGH) });
    expect(touchesIn(result)).to.equal(0);
    expect(result.fraction).to.be.within(0.3, 0.5);
  });

  it('stop a move through a triangle that grows on the way', async () => {
    const { move, cloth } = await openSafety(pairAt(0, 3 * EDGE));
    const outwards = (i) => scaled(pointAt(triangle(STILL).positions, i), 20);
    expect(cloth.medianEdge).to.be.closeTo(EDGE, 1e-6);
    const result = await move({ by: (i) => (i < 3 ? outwards(i) : THROUGH) });
    expect(touchesIn(result)).to.equal(0);
    expect(result.fraction).to.be.within(0.3, 0.5);
  });

  it('leave a vertex whose candidate is outside its ball at its anchor', async () => {
    const { move } = await openSafety(pairAt(0, 3 * EDGE));
    const drift = [0.01, 0, 0];
    const result = await move({ by: second(THROUGH), radius: () => 0.1 * EDGE, drifts: [drift] });
    result.after.positions.forEach((x, n) =>
      expect(x - result.before.positions[n]).to.be.closeTo(drift[n % 3], 1e-8),
    );
  });

  it('keep cloth out of a tangle that it is no part of', async () => {
    const upright = deformed(triangle(STILL, EDGE / 2), ([x, y]) => [0.001, y, x]);
    const scene = joined(pairAt(0, 3 * EDGE), upright);
    const { move, safety } = await openSafety(scene, { isSuspect: true });
    expect([...safety.tangles.self.flags]).to.deep.equal([1, 1, 1, 0, 0, 0, 1, 1, 1]);
    const { after } = await move({ by: second(THROUGH) });
    expect(meanOf(after.positions, 2, 3, 6)).to.be.within(0, 2 * EDGE);
  });

  for (const list of ['pairs', 'guards']) {
    it(`reject a move when the ${list} overflow`, async () => {
      const layer = (z) => sheet(0.06, 0.06, EDGE, { position: [z, 0, z] });
      const { move, safety } = await openSafety(joined(layer(0), layer(0.002)), {
        capacity: { [list]: 0 },
      });
      const rejected = await move({ by: () => [0.001, 0, 0] });
      expect(rejected.after.positions).to.deep.equal(rejected.before.positions);
      safety.lists.resize(list, (await safety.lists.readCounts())[list]);
      const { before, after } = await move({ by: () => [0.001, 0, 0] });
      expect(meanOf(after.positions, 0) - meanOf(before.positions, 0)).to.be.closeTo(0.001, 1e-8);
    });
  }
});

describe('islands', () => {
  afterEach(closeSafeties);

  it('take each their own fraction', async () => {
    const { move } = await openSafety(joined(pairAt(0, 3 * EDGE), triangle([1, 0, 0])));
    const { after } = await move({ islands: [0, 0, 2], by: (i) => (i < 3 ? STILL : THROUGH) });
    expect(meanOf(after.positions, 2, 3, 6)).to.be.within(0, EDGE);
    expect(meanOf(after.positions, 2, 6)).to.be.closeTo(THROUGH[2], 1e-7);
  });

  it('may not move if a vertex of one is within its bound of the other', async () => {
    const isRejectedAt = async (gap) =>
      (await (await openSafety(pairAt(0, gap))).move({ islands: [0, 1] })).isRejected;
    expect([await isRejectedAt(0.6 * EDGE), await isRejectedAt(1.3 * EDGE)]).to.deep.equal([
      true,
      false,
    ]);
  });

  it('may not move if a single vertex of one could reach the other', async () => {
    const { move } = await openSafety(pairAt(0, 10 * EDGE));
    const isRejectedFor = async (edges) =>
      (await move({ islands: [0, 1], by: (i) => (i === 4 ? [0, 0, -edges * EDGE] : STILL) }))
        .isRejected;
    expect([await isRejectedFor(10.5), await isRejectedFor(2)]).to.deep.equal([true, false]);
  });

  const WAYS = {
    'by their drifts': (move) => ({ drifts: [STILL, move] }),
    'inside their balls': (move) => ({ by: second(move) }),
  };
  for (const [way, proposalFor] of Object.entries(WAYS)) {
    it(`may not move if they could meet ${way}`, async () => {
      const { move } = await openSafety(pairAt(0, 3 * EDGE));
      const rejected = await move({ islands: [0, 1], ...proposalFor(THROUGH) });
      expect(rejected.after.positions).to.deep.equal(rejected.before.positions);
      const { after } = await move({ islands: [0, 1], ...proposalFor([0, 0, -0.1 * EDGE]) });
      expect(meanOf(after.positions, 2, 3)).to.be.closeTo(2.9 * EDGE, 1e-7);
    });
  }
});
