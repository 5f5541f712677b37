import { expect } from 'chai';
import fc from 'fast-check';
import { countIntersections, segmentMeetsTriangle } from '../../src/geometry/intersections.ts';
import { cornersOf } from '../../src/geometry/surface.ts';
import { pointAt } from '../../src/geometry/vector.ts';
import { buildTopology } from '../../src/mesh/topology.ts';
import { shaken, sheet } from '../support/meshes.js';

const TRIANGLE = [
  [0, 0, 0],
  [4, 0, 0],
  [0, 4, 0],
];

describe('the judge', () => {
  const cases = [
    ['through the inside', [1, 1, -1], [1, 1, 1], true],
    ['past the side', [3, 3, -1], [3, 3, 1], false],
    ['through a side', [2, 2, -1], [2, 2, 1], true],
    ['one ulp past a side', [2, 2 + 2 ** -51, -1], [2, 2 + 2 ** -51, 1], false],
    ['ending on the face', [1, 1, 0], [1, 1, 1], true],
    ['ending just above it', [1, 1, 1e-100], [1, 1, 1], false],
    ['inside it, in its plane', [1, 1, 0], [1, 2, 0], true],
    ['across it, in its plane', [-1, 1, 0], [5, 1, 0], true],
    ['past a corner, in its plane', [3, -2, 0], [6, 1, 0], false],
    ['in line with a side', [5, 0, 0], [6, 0, 0], false],
    ['along a side', [3, 0, 0], [6, 0, 0], true],
  ];
  for (const [name, p, q, meets] of cases) {
    it(`${meets ? 'counts' : 'passes'} an edge ${name}`, () => {
      expect(segmentMeetsTriangle(p, q, TRIANGLE)).to.equal(meets);
      expect(segmentMeetsTriangle(q, p, TRIANGLE.toReversed())).to.equal(meets);
    });
  }

  it('handles a triangle that has collapsed to a line', () => {
    const line = [
      [0, 0, 0],
      [1, 1, 1],
      [2, 2, 2],
    ];
    expect(segmentMeetsTriangle([2, 0, 1], [0, 2, 1], line)).to.equal(true);
    expect(segmentMeetsTriangle([2, 0, 1.1], [0, 2, 1.1], line)).to.equal(false);
  });

  it('refuses to judge positions that are not finite', () => {
    const { positions, indices } = sheet(1, 1, 0.5);
    expect(() => countIntersections({ positions: positions.with(4, NaN), indices })).to.throw(
      'finite',
    );
  });

  it('counts what testing every edge against every triangle counts', () => {
    const property = fc.property(fc.integer(), (seed) => {
      const surface = shaken(sheet(1, 1, 0.15), 0.2, seed);
      const { positions, indices } = surface;
      const { edges } = buildTopology(indices, positions.length / 3);
      let count = 0;
      for (let e = 0; e < edges.length; e += 2) {
        const [p, q] = [pointAt(positions, edges[e]), pointAt(positions, edges[e + 1])];
        for (let t = 0; t < indices.length / 3; t++) {
          const shared = pointAt(indices, t).some((i) => i === edges[e] || i === edges[e + 1]);
          count += !shared && segmentMeetsTriangle(p, q, cornersOf(surface, t));
        }
      }
      expect(count).to.be.above(0);
      expect(countIntersections(surface)).to.equal(count);
    });
    fc.assert(property, { seed: 1, numRuns: 10 });
  });
});
