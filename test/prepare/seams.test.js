import { expect } from 'chai';
import fc from 'fast-check';
import { countIntersections } from '../../src/geometry/intersections.ts';
import { surfaceArea } from '../../src/geometry/surface.ts';
import { areaNormal, distance, pointAt } from '../../src/geometry/vector.ts';
import { findMates } from '../../src/mesh/half-edges.ts';
import { clothOf, deformed, joined, randomFrom, surfaceOf } from '../support/meshes.js';
import { cleaned, facesOf, grid } from '../support/resample.js';

/** A panel of 20 cm, from `left` to the right, at depth `z`. Its UVs are its own x and y. */
function panel(left, { rows = 8, z = () => 0, width = 0.2 } = {}) {
  const mesh = grid(8, rows, (u, v) => [left + width * u, 0.2 * v, z(u, v)]);
  const uvs = [...mesh.indices].flatMap((i) => pointAt(mesh.positions, i).slice(0, 2));
  return { ...mesh, uvs: Float32Array.from(uvs) };
}

const fileOf = (...panels) => ({
  ...joined(...panels),
  uvs: Float32Array.from(panels.flatMap(({ uvs }) => [...uvs])),
  materials: Uint32Array.from(panels.flatMap((p, n) => Array(p.indices.length / 3).fill(n))),
});

/** How many parts the cleaned cloth has, and how long its open borders are. */
function outlineOf(file) {
  const cloth = clothOf(cleaned(file));
  const { positions, indices } = cloth;
  const border = findMates(indices, positions.length / 3).reduce((sum, mate, c) => {
    const ends = [c, c - (c % 3) + ((c + 1) % 3)].map((k) => pointAt(positions, indices[k]));
    return sum + (mate === c ? distance(...ends) : 0);
  }, 0);
  expect(countIntersections(cloth), 'crossings').to.equal(0);
  return { parts: cloth.topology.partCount, border: Number(border.toFixed(2)) };
}

describe('sewing', () => {
  it('joins panels across a gap or an overlap, however their vertices are spaced', () => {
    const rows = fc.integer({ min: 1, max: 23 });
    const offset = fc.double({ min: -1.4e-4, max: 1.4e-4, noNaN: true });
    const property = fc.property(rows, rows, offset, offset, (first, second, gap, depth) => {
      const right = panel(0.2 + gap, { rows: second, z: () => depth });
      const file = fileOf(panel(0, { rows: first }), right);
      expect(outlineOf(file)).to.deep.equal({ parts: 1, border: 1.2 });
      expect(surfaceArea(cleaned(file))).to.be.closeTo(0.08, 1e-4);
    });
    fc.assert(property, { seed: 1, numRuns: 30 });
  });

  it('keeps the UVs and the material of a triangle that it divides', () => {
    const mesh = cleaned(fileOf(panel(0, { rows: 3 }), panel(0.2, { rows: 7 })));
    expect(mesh.indices.length / 3).to.equal(2 * 8 * 10 + 6 + 2);
    for (const { t, corners, centre } of facesOf(mesh)) {
      expect(mesh.materials[t]).to.equal(Number(centre[0] > 0.2));
      corners.forEach(([x, y], k) => {
        expect(mesh.uvs[6 * t + 2 * k]).to.be.closeTo(x, 1e-6);
        expect(mesh.uvs[6 * t + 2 * k + 1]).to.be.closeTo(y, 1e-6);
      });
    }
  });

  it('joins a soup of triangles whose corners were rounded apart', () => {
    const { positions, indices } = panel(0, { z: (u, v) => 0.05 * Math.sin(3 * u + 2 * v) });
    const random = randomFrom(3);
    const points = [...indices].map((i) => pointAt(positions, i).map((x) => x + 2e-5 * random()));
    const cloth = clothOf(cleaned(surfaceOf(points, [[...indices.keys()]])));
    expect([cloth.positions.length / 3, cloth.indices.length]).to.deep.equal([81, indices.length]);
  });

  it('closes the slit that a needle of no area leaves', () => {
    const points = [[0, 0, 0], [1, 0, 0], [0.4, 0, 0], [0.5, 1, 0], [0.5, -1, 0]]; // prettier-ignore
    const file = surfaceOf(points, [[0, 1, 3], [0, 2, 1], [0, 4, 2], [2, 4, 1]]); // prettier-ignore
    expect(outlineOf(file)).to.deep.equal({ parts: 1, border: 4.47 });
  });

  it('joins the three layers of a pleat to the panel above them', () => {
    const layers = [5, 7, 9].map((rows, n) =>
      panel(0.2, { rows, z: (u) => (n - 1) * (2e-5 + 0.01 * u) }),
    );
    expect(outlineOf(fileOf(panel(0), ...layers))).to.deep.equal({ parts: 1, border: 2.4 });
  });

  it('follows a seam where it is pressed flat', () => {
    // The second panel continues the first at the bottom, and lies back over it further up.
    const turned = grid(2, 16, (u, v) => {
      const angle = 3.05 * Math.min(2 * v, 1);
      return [0.2 + 0.01 * u * Math.cos(angle), 0.2 * v, 1e-4 + 0.01 * u * Math.sin(angle)];
    });
    const { parts, border } = outlineOf(fileOf(panel(0, { rows: 16 }), turned));
    expect([parts, border]).to.deep.equal([1, 0.82]);
  });

  for (const gap of [2e-5, 1e-4, 1e-3]) {
    it(`leaves layers that lie ${1000 * gap} mm apart`, () => {
      const [shell, lining] = [0, gap].map((z) => panel(0, { z: () => z }));
      expect(outlineOf(fileOf(shell, lining))).to.deep.equal({ parts: 2, border: 1.6 });
    });
  }

  it('sews a shell and its lining each to itself', () => {
    const panels = [0, 1e-4].flatMap((z) => [
      panel(0, { z: () => z }),
      panel(0.2 + 1e-6, { rows: 5, z: () => z }),
    ]);
    expect(outlineOf(fileOf(...panels))).to.deep.equal({ parts: 2, border: 2.4 });
  });

  it('leaves a gap that is meant, a slit that opens, and corners that only meet', () => {
    const wedge = deformed(panel(0.2), ([x, y]) => [x + 1e-6 + 0.01 * y, y, 0]);
    const diagonal = deformed(panel(0.2), ([x, y]) => [x + 1e-5, y + 0.2 - 1e-5, 0]);
    for (const other of [panel(0.202), wedge, diagonal]) {
      expect(outlineOf(joined(panel(0), other))).to.deep.equal({ parts: 2, border: 1.6 });
    }
  });
});

describe('clean-up', () => {
  it('drops repeated and back-to-back faces, and turns the rest one way', () => {
    const { positions, indices } = panel(0);
    const faces = facesOf({ positions, indices }).map(({ t }) => pointAt(indices, t));
    const mixed = faces.map((face, t) => (t % 5 ? face : face.toReversed()));
    const backs = mixed.map((face) => face.toReversed());
    const file = { positions, indices: Uint32Array.from([...mixed, ...backs, ...mixed].flat()) };
    const mesh = cleaned(file);
    expect(facesOf(mesh).map(({ corners }) => Math.sign(areaNormal(...corners)[2]))).to.deep.equal(
      faces.map(() => 1),
    );
    expect(mesh.positions, 'pins count the vertices of the file').to.deep.equal(positions);
    expect(mesh.original.indices).to.equal(file.indices);
  });

  it('keeps an edge sharp where the normals of the file jump, and not where it is flat-shaded', () => {
    const groupsAt = (degrees) => {
      const angle = (degrees * Math.PI) / 180;
      const wing = grid(2, 8, (u, v) => [0.2 + u * Math.cos(angle), 0.2 * v, u * Math.sin(angle)]);
      const file = joined(panel(0), wing);
      const normals = facesOf(file).flatMap(({ corners }) =>
        corners.map(() => areaNormal(...corners)),
      );
      const mesh = cleaned({ ...file, normals: Float32Array.from(normals.flat()) });
      expect(clothOf(mesh).topology.partCount).to.equal(1);
      return new Set(clothOf(mesh).pieces[0].attributes.smoothing).size;
    };
    expect([20, 80].map(groupsAt)).to.deep.equal([1, 2]);
  });
});
