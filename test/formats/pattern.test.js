import { expect } from 'chai';
import { panel, patternOf, sundress } from '../../demo/pattern.js';
import { formatOf } from '../../src/formats/identify.ts';
import { readPattern } from '../../src/formats/pattern/read.ts';
import { cornersOf, surfaceArea, usedBox } from '../../src/geometry/surface.ts';
import { areaNormal, distance } from '../../src/geometry/vector.ts';
import { trueShareOf } from '../../src/mesh/layout.ts';
import { areaOfPattern, cut } from '../../src/prepare/sew/cut.ts';
import { randomFrom } from '../support/meshes.js';
import { jsonOf, rectangle, skirt } from '../support/patterns.js';
import { rounded, utf8 } from './files.js';

const square = (change = () => {}) => {
  const pattern = patternOf(
    { a: panel(rectangle(100, 100), [0, 0, 0]), b: panel(rectangle(100, 100), [0, 0, 9]) },
    [['a', 1, 'b', 3]],
  );
  change(pattern.pattern.panels.a, pattern.pattern, pattern);
  return pattern;
};
const read = (pattern, names) => readPattern(jsonOf(pattern), names);

describe('a sewing pattern', () => {
  it('is known by its content, in any order of its keys and with a byte order mark', () => {
    const { pattern, properties } = square();
    for (const text of [
      { pattern, properties },
      { properties, pattern },
      { parameter_order: [], pattern },
    ].map((each) => JSON.stringify(each, null, 2)))
      expect(formatOf(utf8(`\uFEFF${text}`))).to.equal('pattern');
    expect(formatOf(utf8('{"asset":{},"extras":{"pattern":1}}'))).to.equal('gltf');
  });

  const CURVES = {
    'a bare control point, to the left': [[0.5, 0.3], -0.1],
    'a quadratic, to the right': [{ type: 'quadratic', params: [[0.5, -0.3]] }, 0.1],
    'a cubic': [
      {
        type: 'cubic',
        params: [
          [1 / 3, 0.2],
          [2 / 3, 0.2],
        ],
      },
      -0.1,
    ],
    'a half circle': [{ type: 'circle', params: [49.99, 0, 1] }, Math.PI / 8],
    'a small arc, to the left': [
      { type: 'circle', params: [100, false, false] },
      Math.sqrt(3) / 4 - Math.PI / 6,
    ],
    'a large arc': [{ type: 'circle', params: [50 * Math.SQRT2, 1, 1] }, (3 * Math.PI) / 8 + 0.25],
  };
  for (const [name, [curvature, added]] of Object.entries(CURVES)) {
    it(`has the area of ${name}`, () => {
      const pattern = read(
        square((a) => (a.edges[0].curvature = curvature)),
        ['a'],
      );
      expect(areaOfPattern(pattern)).to.be.closeTo(1 + added, 0.006);
      expect(surfaceArea(cut(pattern, 0.05).mesh)).to.be.closeTo(1 + added, 0.008);
    });
  }

  it('is turned about X first, and takes the older format with its units and its absolute curves', () => {
    const pattern = square((a, _, { properties }) => {
      Object.assign(properties, {
        units_in_meter: 200,
        curvature_coords: 'absolute',
        normalize_panel_translation: true,
      });
      Object.assign(a, { rotation: [90, 90, 0], translation: [20, 0, 0] });
      a.edges[0].curvature = [0, 30];
    });
    const { mesh } = cut(read(pattern, ['a']), 0.02);
    expect(surfaceArea(mesh)).to.be.closeTo(0.9 / 4, 0.001);
    expect(rounded(Object.values(usedBox(mesh)).flat())).to.deep.equal([
      -0.15, 0.25, -0.25, 0.35, 0.25, 0.25,
    ]);
  });

  it('is cut into even triangles that keep their winding, with true UVs and as many vertices on both sides of a seam', () => {
    const random = randomFrom(1);
    for (let n = 0; n < 12; n++) {
      const edge = 0.03 + 0.015 * random();
      const pattern = read([sundress(), skirt(54 + 9 * random(), 2)][n % 2]);
      const { mesh, seams } = cut(pattern, edge);
      expect(surfaceArea(mesh) / areaOfPattern(pattern)).to.be.closeTo(1, 0.005);
      expect(trueShareOf(mesh, mesh.uvs)).to.equal(1);
      expect(
        seams
          .flatMap(({ pairs }) => pairs)
          .flat()
          .every(Number.isInteger),
      ).to.equal(true);
      for (let t = 0; t < mesh.indices.length / 3; t++) {
        const [a, b, c] = cornersOf(mesh, t);
        expect(areaNormal(a, b, c)[2] * Math.sign(a[2])).to.be.above(0.05 * edge ** 2);
        expect(distance(a, b)).to.be.below(2 * edge);
      }
    }
  });

  const FAULTS = {
    'panel "a" does not close: edge 1 ends at vertex 3': (a) => (a.edges[1].endpoints = [1, 3]),
    'panel "a" crosses itself, at edges 1 and 3': (a) =>
      a.vertices.push(...a.vertices.splice(2, 1)),
    'panel "a" crosses itself, at edges 0 and 2': (a) => (a.edges[0].curvature = [0.5, 3]),
    'stitch 0 names edge 4 of panel "b", which has 4 edges': (_, { stitches }) =>
      (stitches[0][1].edge = 4),
    'stitch 0 names the panel "c", which is not there': (_, { stitches }) =>
      (stitches[0][1].panel = 'c'),
    'stitch 1 names edge 1 of panel "a", which stitch 0 has taken': (_, { stitches }) =>
      stitches.push(stitches[0]),
    'stitch 0 must have two sides': (_, { stitches }) => stitches[0].push('inside_out'),
    'a side of stitch 0 is missing': (_, { stitches }) => stitches[0].pop(),
    'edge 2 of panel "a" ends at vertex 7': (a) => (a.edges[2].endpoints = [2, 7]),
    'edge 0 of panel "a" has no length': (a) => (a.vertices[1] = a.vertices[0]),
    'edge 0 of panel "a" has a radius of 10': (a) =>
      (a.edges[0].curvature = { type: 'circle', params: [10, 0, 0] }),
    'the curvature of edge 0 of panel "a" must be a circle': (a) =>
      (a.edges[0].curvature = { type: 'spline', params: [] }),
    'vertex 1 of panel "a" must be 2 numbers': (a) => (a.vertices[1] = [NaN, 0]),
    'the rotation of panel "a" must be 3 numbers': (a) => (a.rotation = 90),
    'panel "a" encloses nothing': (a) => (a.edges = []),
    'units_in_meter must be a number': (_, __, { properties }) => delete properties.units_in_meter,
  };
  for (const [words, change] of Object.entries(FAULTS)) {
    it(`is refused if ${words}`, () => {
      expect(() => read(square(change)))
        .to.throw(words)
        .with.property('code', 'format');
    });
  }

  it('is refused if it is cut short, or would have too many vertices', () => {
    expect(() => readPattern(jsonOf(square()).slice(0, 99))).to.throw('not valid JSON');
    expect(() => cut(read(square()), 1e-5))
      .to.throw('longer edge-length')
      .with.property('code', 'too-large');
    expect(() => read(square(), ['c'])).to.throw('It has "a", "b"');
  });
});
