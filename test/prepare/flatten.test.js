import { expect } from 'chai';
import { atOnce } from '../../src/geometry/work.ts';
import { flatFromUvs, slopesOf, trueShareOf } from '../../src/mesh/layout.ts';
import { flatten } from '../../src/prepare/flatten/flatten.ts';
import { clothOf, joined } from '../support/meshes.js';
import { grid, tube } from '../support/resample.js';

const turned = (radiusAt) =>
  grid(48, 24, (u, v) => {
    const [angle, radius] = [2 * Math.PI * u, radiusAt(v, 2 * Math.PI * u)];
    return [radius * Math.sin(angle), 0.5 * v, radius * Math.cos(angle)];
  });

describe('the flat layout', () => {
  const laidFlat = (mesh) => {
    const cloth = clothOf(mesh);
    return [cloth, atOnce(flatten(cloth, cloth.pieces[0].axes))];
  };

  for (const [name, mesh, least] of [
    ['a flared skirt', turned((v) => 0.35 - 0.22 * v), 0.99],
    ['one with pleats', turned((v, angle) => 0.3 - 0.15 * v + 0.03 * Math.sin(12 * angle)), 0.85],
    ['a ball', turned((v) => 0.25 * Math.sqrt(1.02 - (2 * v - 1) ** 2)), 0.85],
  ]) {
    it(`of ${name} has true lengths`, () => {
      expect(trueShareOf(...laidFlat(mesh))).to.be.above(least);
    });
  }

  it('of a tube has its grain upright, and its stripes level across the seams', () => {
    const [cloth, flat] = laidFlat(tube(24, 8, 0.15, 0.5));
    cloth.indices.forEach((i, c) =>
      expect(flat[2 * c + 1]).to.be.closeTo(cloth.positions[3 * i + 1], 2e-3),
    );
    expect(slopesOf(cloth, flat, 0)[1][1]).to.be.closeTo(1, 0.01);
  });

  it('from UVs gives each island its own scale, in each direction', () => {
    const panels = [
      grid(4, 4, (u, v) => [2 * u, v, 0]),
      grid(4, 4, (u, v) => [0.1 * u, 0.3 * v, 1]),
    ];
    const uvs = Float32Array.from([...panels[0].uvs, ...panels[1].uvs.map((x) => 700 * x)]);
    expect(trueShareOf(joined(...panels), flatFromUvs(joined(...panels), uvs))).to.equal(1);
  });
});
