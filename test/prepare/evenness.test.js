import { expect } from 'chai';
import { surfaceArea } from '../../src/geometry/surface.ts';
import { areaNormal } from '../../src/geometry/vector.ts';
import { makeSheet } from '../../src/mesh/sheet.ts';
import { clothOf, randomFrom, shaken, surfaceOf } from '../support/meshes.js';
import {
  facesOf,
  grid,
  guardsPerVertex,
  leastAngle,
  meanDistance,
  meanEdge,
  resampled,
  tube,
} from '../support/resample.js';

const countOf = ({ positions }) => positions.length / 3;
const failureOf = (promise) =>
  promise.then(
    () => expect.fail('It did not reject.'),
    (error) => error,
  );

function expectEven(result, source) {
  expect(leastAngle(result)).to.be.above(25);
  expect(guardsPerVertex(result)).to.be.below(1.5);
  expect(meanDistance(result, source)).to.be.below(0.1 * meanEdge(result));
}

/** A fan of slivers around its first vertex, which is `height` above the rim. */
function cone(sides, height) {
  const numbers = [...Array(sides).keys()];
  const rim = numbers.map((n) => (2 * Math.PI * n) / sides);
  return surfaceOf(
    [[0, 0, height], ...rim.map((angle) => [Math.cos(angle), Math.sin(angle), 0])],
    numbers.map((n) => [0, n + 1, ((n + 1) % sides) + 1]),
  );
}

describe('resampling to a length', () => {
  const wave = (u, v) => [u, v, 0.05 * Math.sin(9 * u) * Math.cos(5 * v)];
  const cases = {
    'two triangles': [() => grid(1, 1), 0.05],
    'a dense, noisy scan': [() => shaken(grid(100, 100, wave), 0.002), 0.05],
    'a tube of long slivers': [() => tube(200, 1, 0.2, 1), 0.05],
    'a disc of slivers': [() => cone(400, 0), 0.1],
    'a cone of slivers': [() => cone(400, 0.9), 0.1],
  };
  for (const [name, [make, edge]] of Object.entries(cases)) {
    it(`makes even triangles from ${name}`, async () => {
      const source = make();
      const result = await resampled(source, edge);
      expectEven(result, source);
      expect(meanEdge(result) / edge).to.be.within(0.85, 1.1);
    });
  }

  it('never folds a flat triangle, whatever its shape', async () => {
    const random = randomFrom(3);
    for (let n = 0; n < 25; n++) {
      const source = surfaceOf(
        [0, 1, 2].map(() => [random(), random(), 0]),
        [[0, 1, 2]],
      );
      const sidesOf = (mesh) => facesOf(mesh).map(({ corners }) => areaNormal(...corners)[2] > 0);
      const result = await resampled(source, Math.sqrt(surfaceArea(source)) / 12);
      expect([...new Set(sidesOf(result))]).to.deep.equal(sidesOf(source));
    }
  });

  it('measures the length in the world, after a scale that is not uniform', async () => {
    const transform = { scale: [-3, 0.5, 1], rotation: [10, 20, 30], position: [500, 0, 0] };
    const result = await resampled(grid(1, 1), 0.08, { transform });
    const cloth = clothOf(result, transform);
    expectEven(cloth, clothOf(grid(1, 1), transform));
    expect(meanEdge(cloth)).to.be.closeTo(0.08, 0.005);
    expect(surfaceArea(result), 'in its own coordinates').to.be.closeTo(1, 1e-9);
  });

  it('takes shorter edges where the full length would lose the pleats', async () => {
    const source = grid(20, 4, (u, v) => [0.3 * u, v, 0.1 * (Math.round(20 * u) % 2)]);
    expect(surfaceArea(await resampled(source, 0.5))).to.be.above(0.6 * surfaceArea(source));
  });

  it('coarsens long slivers, lying either way, to even triangles', async () => {
    for (const source of [grid(400, 1), grid(2, 300, (u, v) => [u, v, 0.1 * u * u])]) {
      const mesh = await resampled(source, 0.08);
      const wanted = surfaceArea(source) / ((Math.sqrt(3) / 4) * 0.08 ** 2);
      expect(mesh.indices.length / 3 / wanted).to.be.closeTo(1, 0.05);
      expect(leastAngle(mesh)).to.be.above(25);
    }
  });

  it('refuses an absurd length before the allocation', async () => {
    const error = await failureOf(resampled(grid(1, 1), 1e-6));
    expect(error.code).to.equal('too-large');
    expect(error.message).to.include('edge-length');
  });

  it('gives the same mesh every time, and leaves its input alone', async () => {
    const source = shaken(grid(12, 12, wave), 0.01);
    const copy = structuredClone(source);
    expect(await resampled(source, 0.06)).to.deep.equal(await resampled(copy, 0.06));
    expect(source).to.deep.equal(shaken(grid(12, 12, wave), 0.01));
  });

  it('reports rising progress, and stops when it is aborted', async () => {
    const ending = new AbortController();
    const shares = [];
    const progress = (share) => shares.push(share) === 4 && ending.abort();
    const work = resampled(grid(1, 1), 0.004, { progress, signal: ending.signal });
    expect((await failureOf(work)).name).to.equal('AbortError');
    expect(shares).to.have.length(4);
    expect(shares).to.deep.equal(shares.toSorted((a, b) => a - b));
    expect(shares[3]).to.be.above(shares[0]).and.below(1);
  });
});

describe('edge-length="auto"', () => {
  it('leaves an even mesh alone', async () => {
    const sheet = makeSheet([1, 1], 0.02);
    expect(await resampled(sheet, 'auto')).to.equal(sheet);
  });

  it('keeps the resolution of a grid of quads, and takes away its guards', async () => {
    const source = grid(40, 40);
    const result = await resampled(source, 'auto');
    expect(guardsPerVertex(source)).to.be.above(40);
    expectEven(result, source);
    expect(countOf(result) / countOf(source)).to.be.closeTo(1, 0.1);
  });

  it('refines a mesh that is too coarse to drape', async () => {
    const result = await resampled(grid(1, 1), 'auto');
    expectEven(result, grid(1, 1));
    expect(countOf(result)).to.be.within(900, 1300);
  });

  it('clears a sliver from a mesh that is otherwise even', async () => {
    const source = makeSheet([1, 1], 0.025);
    source.positions[3 * 500] += 0.0245;
    const result = await resampled(source, 'auto');
    expect(leastAngle(source)).to.be.below(2);
    expectEven(result, source);
    expect(countOf(result) / countOf(source)).to.be.closeTo(1, 0.1);
  });
});
