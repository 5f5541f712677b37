import { expect } from 'chai';
import fc from 'fast-check';
import { gapFloorOf } from '../../src/safety/gap-floor.ts';
import { CollisionMesh, PairBudget, contactsOf } from '../../src/geometry/contacts.ts';
import { countCrossingsBetween, findCrossings } from '../../src/geometry/intersections.ts';
import { findTouches, pointToTriangle } from '../../src/geometry/proximity.ts';
import { pointAt } from '../../src/geometry/vector.ts';
import { prepareCloth } from '../../src/mesh/cloth.ts';
import { meshShape, solidShape } from '../../src/mesh/collider-shape.ts';
import { resamplePieces } from '../../src/prepare/resample/pieces.ts';
import { IDENTITY } from '../../src/scene/scene.ts';
import { clothOf, joined, surfaceOf } from '../support/meshes.js';
import {
  facesOf,
  grid,
  leastAngle,
  meanEdge,
  resampled,
  topologyOf,
  tube,
} from '../support/resample.js';

const ONE = [1, 1, 1];
const faultsOf = (cloth) =>
  findCrossings(cloth).length + findTouches(cloth, gapFloorOf(cloth)).length;

/** Any triangles over a few points: with repeats, no area, and many faces on an edge. */
const soups = (coordinate) =>
  fc
    .tuple(
      fc.array(coordinate, { minLength: 21, maxLength: 21 }),
      fc.array(fc.tuple(fc.nat(6), fc.nat(6), fc.nat(6)), { minLength: 1, maxLength: 8 }),
    )
    .map(([points, triangles]) => surfaceOf(points, triangles));
const anywhere = fc.noBias(fc.nat(1e6)).map((n) => n / 1e6);

describe('the search for contacts', () => {
  it('agrees with the judge', () => {
    const property = fc.property(
      soups(anywhere),
      fc.constantFrom(0.001, 0.05, 0.2),
      (soup, gap) => {
        fc.pre(facesOf(soup).some(({ area }) => area > 1e-3));
        const cloth = clothOf(soup);
        const [body, budget] = [new CollisionMesh(cloth), new PairBudget(Infinity)];
        const found = facesOf(cloth).flatMap(({ t }) =>
          contactsOf(body, t, { obstacles: [], gap, budget }),
        );
        const crosses = findCrossings(cloth).length > 0;
        expect(found.some((contact) => contact.crosses)).to.equal(crosses);
        expect(found.length > 0).to.equal(crosses || findTouches(cloth, gap).length > 0);
      },
    );
    fc.assert(property, { seed: 1, numRuns: 500 });
  });
});

describe('resampling adds no intersection', () => {
  // A chord of 5 cm sags 1.6 mm into a tube of this radius.
  const [RADIUS, EDGE] = [0.2, 0.05];

  it('between layers that are closer than a chord sags, and keeps their length', async () => {
    const source = joined(...[0, 1, 2].map((n) => tube(96, 2, RADIUS + n * 0.001, 0.2)));
    const result = await resampled(source, EDGE);
    expect(faultsOf(clothOf(result))).to.equal(0);
    expect(meanEdge(result)).to.be.above(0.8 * EDGE);
    expect(leastAngle(result)).to.be.above(25);
  });

  it('between pieces, each in its own frame', async () => {
    const transforms = [
      IDENTITY,
      { scale: [2, -1, 2], rotation: [0, 45, 0], position: [0, 0.2, 0] },
    ];
    const meshes = [tube(96, 2, RADIUS, 0.2), tube(96, 2, (RADIUS + 0.0005) / 2, 0.2)];
    for (const lengths of [
      [EDGE, EDGE],
      ['source', EDGE],
    ]) {
      const pieces = meshes.map((mesh, p) => ({
        mesh,
        transform: transforms[p],
        edgeLength: lengths[p],
      }));
      const results = await resamplePieces(pieces);
      expect(results[1]).not.to.equal(meshes[1]);
      expect(faultsOf(prepareCloth(results.map((mesh, p) => ({ ...pieces[p], mesh }))))).to.equal(
        0,
      );
    }
  });

  it('with a body that it fits tightly', async () => {
    const [source, body] = [tube(96, 2, RADIUS, 0.2), tube(96, 2, RADIUS - 0.0004, 0.2)];
    expect(countCrossingsBetween(await resampled(source, EDGE), body), 'unaware').to.be.above(0);
    const colliders = [{ ...IDENTITY, shape: meshShape(body, ONE) }];
    const result = await resampled(source, EDGE, { colliders });
    expect(countCrossingsBetween(result, body)).to.equal(0);
    expect(meanEdge(result)).to.be.above(0.9 * EDGE);
  });

  it('with the smooth shape of a ball', async () => {
    const shape = solidShape({ kind: 'sphere', size: [0.399, 0.399, 0.399] }, ONE);
    const colliders = [{ ...IDENTITY, position: [0, 0.1, 0], shape }];
    const result = await resampled(tube(96, 2, RADIUS, 0.2), EDGE, { colliders });
    const nearest = facesOf(result).map(({ corners }) => pointToTriangle([0, 0.1, 0], ...corners));
    expect(Math.min(...nearest)).to.be.above(0.1995 + 2e-3 * EDGE);
  });

  it("in a slot with no room to give way, by keeping the source's edges there", async () => {
    const walls = [-0.0003, 0.0003].map((offset) => tube(64, 1, RADIUS + offset, 0.1));
    const colliders = walls.map((wall) => ({ ...IDENTITY, shape: meshShape(wall, ONE) }));
    const result = await resampled(tube(64, 2, RADIUS, 0.1), EDGE, { colliders });
    expect(walls.map((wall) => countCrossingsBetween(result, wall))).to.deep.equal([0, 0]);
  });

  it('in a flap that lies flat on the cloth, by giving up with a warning', async () => {
    const source = surfaceOf([0, 0, 0, 1, 0, 0, 0, 1, 0, 0.3, 0.3, 0], [0, 1, 2, 1, 0, 3]);
    const warnings = [];
    const result = await resampled(source, 0.3, { warn: ({ code }) => warnings.push(code) });
    expect(result).to.equal(source);
    expect(warnings).to.deep.equal(['attribute']);
  });

  it('but resamples cloth that crosses itself already, and leaves that where it was', async () => {
    const blade = grid(1, 1, (u, v) => [0.5, 0.3 + 0.4 * u, v - 0.5]);
    const cloth = clothOf(await resampled(joined(grid(1, 1), blade), 0.06));
    const ends = findCrossings(cloth).flatMap(({ edge }) =>
      edge.map((i) => pointAt(cloth.positions, i)),
    );
    expect(meanEdge(cloth)).to.be.closeTo(0.06, 0.005);
    expect(ends).not.to.have.length(0);
    expect(ends.every(([x, , z]) => Math.hypot(x - 0.5, z) < 0.1)).to.equal(true);
  });
});

describe('resampling hostile input', () => {
  async function expectSound(source, edge) {
    const before = clothOf(source);
    const result = await resampled(source, edge, { warn() {} });
    expect(result.positions.every(Number.isFinite)).to.equal(true);
    const after = clothOf(result);
    expect(topologyOf(after)).to.deep.equal(topologyOf(before));
    if (faultsOf(before) === 0) expect(faultsOf(after)).to.equal(0);
  }

  for (const [name, coordinate] of Object.entries({ anywhere, 'on a lattice': fc.nat(2) })) {
    it(`ends, and keeps the topology, for random triangles ${name}`, async () => {
      const property = fc.asyncProperty(
        soups(coordinate),
        fc.constantFrom(0.25, 0.6, 50),
        (soup, edge) => {
          fc.pre(facesOf(soup).some(({ area }) => area > 1e-3));
          return expectSound(soup, edge);
        },
      );
      await fc.assert(property, { seed: 2, numRuns: 40 });
    });
  }

  it('copes with a one-sided strip, a thread, and a ball that is smaller than an edge', async () => {
    const strip = grid(30, 2, (u, v) => {
      const [angle, across] = [2 * Math.PI * u, 0.4 * (v - 0.5)];
      const radius = 1 + across * Math.cos(angle / 2);
      return [radius * Math.cos(angle), radius * Math.sin(angle), across * Math.sin(angle / 2)];
    });
    await expectSound(strip, 0.1);
    await expectSound(
      grid(1, 1, (u, v) => [u, 1e-3 * v, 0]),
      0.05,
    );
    await expectSound(solidShape({ kind: 'sphere', size: ONE }, ONE).surface, 10);
  });
});
