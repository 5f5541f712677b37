import { expect } from 'chai';
import { selectors } from '../../src/scene/selectors.ts';
import { boxAround, cornersOf, surfaceArea } from '../../src/geometry/surface.ts';
import { areaNormal, distance, pointAt } from '../../src/geometry/vector.ts';
import { toWorld } from '../../src/mesh/cloth.ts';
import { selectVertices } from '../../src/mesh/selection.ts';
import { makeSheet } from '../../src/mesh/sheet.ts';
import { inMetres, unitOf } from '../../src/mesh/units.ts';
import { clothOf, pointsOf, surfaceOf } from '../support/meshes.js';

const TRIANGLE = surfaceOf(
  [
    [0, 0, 0],
    [1, 0, 0],
    [0, 2, 0],
  ],
  [[0, 1, 2]],
);

describe('a sheet', () => {
  it('covers its rectangle with one part of even triangles that face +Z', () => {
    const sheet = makeSheet([1.5, 1], 0.1);
    expect(boxAround(sheet.positions)).to.deep.equal({
      low: [-0.75, -0.5, 0],
      high: [0.75, 0.5, 0],
    });
    expect(surfaceArea(sheet)).to.be.closeTo(1.5, 1e-12);
    for (let t = 0; t < sheet.indices.length / 3; t++) {
      expect(areaNormal(...cornersOf(sheet, t))[2]).to.be.above(0);
    }
    const { topology, medianEdge, positions } = clothOf(sheet);
    expect(topology.partCount).to.equal(1);
    expect(medianEdge).to.be.closeTo(0.1, 0.005);
    const euler = positions.length / 3 - topology.edges.length / 2 + sheet.indices.length / 3;
    expect(euler).to.equal(1);
  });

  it('is refused before the allocation when it is absurdly fine', () => {
    expect(() => makeSheet([1, 1], 1e-6))
      .to.throw('edge-length')
      .with.property('code', 'too-large');
  });
});

describe('preparing cloth', () => {
  it('scales, turns about X, then Y, then Z, and moves', () => {
    const cloth = clothOf(TRIANGLE, {
      scale: [2, 1, 1],
      rotation: [90, 90, 90],
      position: [0, 0, 1],
    });
    const expected = [
      [0, 0, 1],
      [0, 0, -1],
      [0, 2, 1],
    ];
    pointsOf(toWorld(cloth, cloth.positions)).forEach((point, i) => {
      expect(distance(point, expected[i])).to.be.below(1e-6);
    });
  });

  it('welds, and drops unused vertices and degenerate and repeated faces', () => {
    const points = [
      [9, 9, 9],
      [0, 0, 0],
      [1, 0, 0],
      [0, 1, 0],
      [1, 0, 0],
      [1, 1, 0],
      [2, 0, 0],
    ];
    const cloth = clothOf(
      surfaceOf(points, [
        [1, 2, 3],
        [4, 5, 3],
        [3, 2, 1],
        [1, 2, 4],
        [1, 2, 6],
      ]),
    );
    expect([...cloth.indices]).to.deep.equal([0, 1, 2, 1, 3, 2]);
    expect([...cloth.pieces[0].source.renumbered]).to.deep.equal([-1, 0, 1, 2, 1, 3, -1]);
    expect([...cloth.topology.hinges]).to.deep.equal([1, 2, 0, 3]);
  });

  it('names the cause when nothing can be simulated', () => {
    expect(() => clothOf(TRIANGLE, { scale: [1, 1e-9, 1] })).to.throw('area');
    expect(() => clothOf(TRIANGLE, { scale: [1e-6, 1e-6, 1] })).to.throw('units and scale');
    expect(() => clothOf(TRIANGLE, { scale: [1e8, 1e8, 1] })).to.throw('units and scale');
  });
});

describe('units', () => {
  const cases = [
    ['in', 1, 0.0508, 0],
    ['auto', 1, 2, 0],
    ['auto', 7, 0.2, 1],
    ['auto', 60, 0.02, 1],
    ['auto', 600, 0.002, 1],
  ];
  for (const [units, scale, height, warnings] of cases) {
    it(`reads 2 as ${height} m with units="${units}" and scale="${scale}"`, () => {
      const codes = [];
      const unit = unitOf(TRIANGLE, units, Array(3).fill(scale), (w) => codes.push(w.code));
      const { positions } = inMetres(TRIANGLE, unit);
      expect(positions[7]).to.be.closeTo(height, 1e-12);
      expect(codes).to.deep.equal(Array(warnings).fill('units'));
    });
  }
});

describe('pin selectors', () => {
  const own = makeSheet([1, 1], 0.25);
  const cloth = clothOf(own, { rotation: [0, 0, 90], scale: [3, 3, 3] });
  function pick(text) {
    const warnings = [];
    const { vertices: pinned } = selectVertices(cloth, 0, { at: selectors(text) }, ({ message }) =>
      warnings.push(message),
    );
    const points = pinned.sort((a, b) => a - b).map((i) => pointAt(own.positions, i));
    return { points, warnings };
  }

  it("use the piece's own coordinates", () => {
    expect(pick('TOP').points.map(([, y]) => y)).to.deep.equal(Array(5).fill(0.5));
    expect(pick('left').points.map(([x]) => x)).to.deep.equal(Array(6).fill(-0.5));
    expect(pick('bottom-right, vertices(0, 1)')).to.deep.equal({
      points: [
        [-0.5, 0.5, 0],
        [-0.25, 0.5, 0],
        [0.5, -0.5, 0],
      ],
      warnings: [],
    });
    expect(pick('box(25cm 1 0, 0 0.5 0)').points).to.deep.equal([
      [0, 0.5, 0],
      [0.25, 0.5, 0],
    ]);
  });

  it('warn of what they cannot find', () => {
    expect(pick('box(5 5 5 6 6 6)').warnings.join()).to.include('"box(5 5 5 6 6 6)" matches no');
    expect(pick('vertices(0 999)').points).to.have.length(1);
    expect(pick('vertices(0 999)').warnings).to.have.length(1);
  });

  it('are refused when malformed', () => {
    for (const text of [
      'middle',
      'top left',
      'box(1 2 3)',
      'vertices(-1)',
      'vertices()',
      'box(1',
    ]) {
      expect(selectors(text), text).to.equal(undefined);
    }
  });
});
