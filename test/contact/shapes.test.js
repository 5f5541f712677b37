import { expect } from 'chai';
import { quaternionOf } from '../../src/geometry/pose.ts';
import { cornersOf, surfaceArea } from '../../src/geometry/surface.ts';
import { areaNormal, dot } from '../../src/geometry/vector.ts';
import { countColliderCrossings } from '../../src/mesh/penetration.ts';
import { meshShape, solidShape } from '../../src/mesh/collider-shape.ts';
import { makeBox } from '../../src/mesh/solids.ts';
import { buildTopology } from '../../src/mesh/topology.ts';
import { pointsOf, surfaceOf } from '../support/meshes.js';

const UNSCALED = [1, 1, 1];
const facesOutwards = ({ surface }) =>
  pointsOf(surface.indices).every((_, t) => {
    const corners = cornersOf(surface, t);
    return dot(areaNormal(...corners), corners[0]) > 0;
  });

describe('a solid collider', () => {
  const solids = [
    ['box', [1, 2, 3], 22, undefined],
    ['sphere', [2, 2, 2], 4 * Math.PI, { end: [0, 0, 0], radius: 1 }],
    ['capsule', [1, 3, 1], 3 * Math.PI, { end: [0, 1, 0], radius: 0.5 }],
    ['capsule', [3, 1, 1], 3 * Math.PI, { end: [1, 0, 0], radius: 0.5 }],
    ['sphere', [2, 4, 2], 21.478, undefined],
  ];
  for (const [kind, size, area, core] of solids) {
    it(`${kind} ${size.join(' ')} is closed, faces outwards and has those full extents`, () => {
      const shape = solidShape({ kind, size }, UNSCALED);
      const { edges, hinges } = buildTopology(
        shape.surface.indices,
        shape.surface.positions.length / 3,
      );
      expect(hinges.length / 4).to.equal(edges.length / 2);
      expect(facesOutwards(shape)).to.equal(true);
      expect(surfaceArea(shape.surface)).to.be.within(0.995 * area, area);
      expect(shape.box.high).to.deep.equal(size.map((side) => side / 2));
      expect(shape.core).to.deep.equal(core);
    });
  }

  it('is a mesh once an uneven scale has made it an ellipsoid', () => {
    const sphere = { kind: 'sphere', size: UNSCALED };
    expect(solidShape(sphere, [2, -2, 2]).core.radius).to.equal(1);
    expect(solidShape(sphere, [1, 2, 1]).core).to.equal(undefined);
  });
});

describe('a mesh collider', () => {
  it('faces outwards even when it is mirrored', () => {
    expect(facesOutwards(meshShape(makeBox([1, 1, 1]), [-1, 1, 1]))).to.equal(true);
  });

  it('is judged both ways: its edges through the cloth, and those of the cloth through it', () => {
    const cloth = surfaceOf(
      [
        [-9, 0, -9],
        [9, 0, -9],
        [0, 0, 9],
      ],
      [[0, 1, 2]],
    );
    const shape = meshShape(makeBox([1, 1, 1]), UNSCALED);
    const at = (position, turn = [0, 0, 0]) =>
      countColliderCrossings(cloth, shape, { position, rotation: quaternionOf(turn) });
    expect(at([0, 0.6, 0])).to.equal(0);
    expect(at([0, 0.1, 0]), 'four edges and four diagonals').to.equal(8);
    expect(at([0, 0.1, -9.2]), 'across the border').to.be.above(4);
    expect(at([0, 0.6, 0], [45, 0, 0])).to.be.above(0);
  });
});
