import { expect } from 'chai';
import { countCrossingsBetween, countIntersections } from '../../src/geometry/intersections.ts';
import { findTouches } from '../../src/geometry/proximity.ts';
import { addScaled, pointAt } from '../../src/geometry/vector.ts';
import { shortenCrossing } from '../../src/prepare/untangle/contour.ts';
import { deformed, joined, movesBetween, sheet, surfaceOf } from '../support/meshes.js';
import { cleaned, grid } from '../support/resample.js';

const flat = sheet(0.3, 0.3, 0.01);
/** A second layer, 1 mm in front, with a dent that goes `depth` through the first. */
const dented = (depth) =>
  deformed(sheet(0.28, 0.28, 0.011), ([x, y]) => {
    return [x, y, 1e-3 - (1e-3 + depth) * Math.exp(-(x * x + y * y) / 0.03 ** 2)];
  });

function depenetrated(file, obstacles) {
  const warnings = [];
  const mesh = cleaned(file, (warning) => warnings.push(warning), obstacles);
  return { mesh, warnings, farthest: Math.max(...movesBetween(file.positions, mesh.positions)) };
}

describe('depenetration at load', () => {
  it('frees a shallow crossing with small moves, and gives its count', () => {
    const file = joined(flat, dented(1e-3));
    const count = countIntersections(file);
    const { mesh, warnings, farthest } = depenetrated(file);
    expect(count).to.be.above(40);
    expect(countIntersections(mesh)).to.equal(0);
    expect(findTouches(mesh, 2e-5)).to.deep.equal([]);
    expect(farthest).to.be.within(4e-4, 2.5e-3);
    expect(warnings.map(({ code }) => code)).to.deep.equal(['intersections']);
    expect(warnings[0].message).to.include(`(${count} crossings)`).and.include('left none');
  });

  it('leaves a deep crossing exactly as it is', () => {
    const file = joined(flat, sheet(0.2, 0.2, 0.011, { rotation: [80, 0, 0] }));
    expect(depenetrated(file)).to.deep.include({ warnings: [], farthest: 0 });
  });

  it('parts layers that only touch, without a warning', () => {
    const { mesh, warnings, farthest } = depenetrated(
      joined(
        flat,
        deformed(dented(1e-3), ([x, y, z]) => [x, y, Math.max(z, 1e-7)]),
      ),
    );
    expect(findTouches(mesh, 2e-5)).to.deep.equal([]);
    expect(warnings).to.deep.equal([]);
    expect(farthest).to.be.within(1e-6, 1e-4);
  });

  it('does not move a clean mesh', () => {
    expect(depenetrated(joined(flat, dented(-5e-4)))).to.deep.include({
      warnings: [],
      farthest: 0,
    });
  });

  it('keeps a seam out of the body that it lies on', () => {
    const around = (radius, columns, rows, from, to) =>
      grid(columns, rows, (u, v) => {
        const angle = from + u * (to - from);
        return [radius * Math.sin(angle), 0.2 * v, radius * Math.cos(angle)];
      });
    // The body has a ridge in the gap between the panels.
    const ridge = surfaceOf(
      [[0, 0.1, 0.10002], [0, 0.06, 0.09], [0, 0.14, 0.09]], // prettier-ignore
      [[0, 1, 2]],
    );
    const file = joined(around(0.1, 8, 9, -1, -5e-4), around(0.1, 8, 13, 5e-4, 1));
    expect(countCrossingsBetween(file, ridge)).to.equal(0);
    expect(countCrossingsBetween(depenetrated(file).mesh, ridge)).to.be.above(0);
    expect(countCrossingsBetween(depenetrated(file, [ridge]).mesh, ridge)).to.equal(0);
  });
});

describe('the push on two crossing triangles', () => {
  for (const [name, second] of [
    ['that are apart', [3, 4, 5]],
    ['with a corner in common', [0, 4, 5]],
  ]) {
    it(`${name} is down the gradient of their common length`, () => {
      const points = [[0, 0, 0], [1, 0, 0.1], [0, 1, 0], [0.1, 0.2, 0.5], [0.3, 0.3, -0.4], [0.5, 0.2, 0.6]]; // prettier-ignore
      const surface = surfaceOf(points, [[0, 1, 2], second]);
      const pushes = points.map(() => [0, 0, 0]);
      const span = shortenCrossing(
        surface,
        0,
        1,
        (i, by) => (pushes[i] = addScaled(pushes[i], by, 1)),
      );
      expect(span).to.be.above(0.05);
      surface.positions.forEach((_, n) => {
        const positions = surface.positions.map((x, k) => x + (k === n ? 1e-7 : 0));
        const slope = (shortenCrossing({ ...surface, positions }, 0, 1, () => {}) - span) / 1e-7;
        expect(pointAt(pushes.flat(), Math.floor(n / 3))[n % 3]).to.be.closeTo(-slope, 1e-4);
      });
    });
  }
});
