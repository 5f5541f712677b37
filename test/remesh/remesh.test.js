import { expect } from 'chai';
import fc from 'fast-check';
import * as gpu from '../../src/generated/shaders.ts';
import * as v from '../../src/geometry/vector.ts';
import { countIntersections } from '../../src/geometry/intersections.ts';
import { surfaceArea } from '../../src/geometry/surface.ts';
import { readBuffer } from '../../src/gpu/memory.ts';
import { makeSheet } from '../../src/mesh/sheet.ts';
import { buildTopology } from '../../src/mesh/topology.ts';
import { openDrape } from '../../src/state/drape.ts';
import { device, readStructs, run, scripted, simulate } from '../support/gpu.js';
import { deformed, joined, randomFrom, shaken, sheet, surfaceOf } from '../support/meshes.js';

const EDGE = 0.02;
const FREE = { floor: 'none', fabric: { stretchLimit: Infinity } };
const SHEET = makeSheet([0.1, 0.1], EDGE);
const sum = (values) => values.reduce((a, b) => a + b, 0);
const sorted = (list) => [...list].sort((a, b) => a - b);

/** A simulation whose `moveTo(placeOf)` takes each vertex towards `placeOf(its rest position)`. */
async function puppet(mesh, settings, options) {
  const script = scripted();
  const simulation = await simulate(
    mesh,
    { ...FREE, ...settings },
    { solver: script.solver, ...options },
  );
  const aim = async (placeOf) => {
    const vertices = await simulation.gpuCloth.readVertices();
    const { positions } = await simulation.readSafeState();
    const moves = Array.from({ length: vertices.length }, (_, i) =>
      v.subtract(placeOf(vertices.vector(i, 'rest'), i), v.pointAt(positions, i)),
    );
    script.move((i) => moves[i]);
    return { vertices, moves };
  };
  const moveTo = async (placeOf, steps) => {
    for (let n = 0; n < steps; n++) await aim(placeOf).then(() => simulation.advance());
    return simulation.takeStatistics();
  };
  return { simulation, aim, moveTo };
}

const edgeLengths = ({ positions, indices }) => {
  const { edges } = buildTopology(indices, positions.length / 3);
  const at = (n) => v.pointAt(positions, edges[n]);
  return Array.from({ length: edges.length / 2 }, (_, e) => v.distance(at(2 * e), at(2 * e + 1)));
};

/** Checks the GPU's adjacency against the CPU's, and returns the Euler characteristic. */
async function checkAdjacency(simulation) {
  const { gpuCloth } = simulation;
  const { indices } = await simulation.readSafeState();
  const vertices = await gpuCloth.readVertices();
  const hinges = await readStructs(gpu.HingeLayout, gpuCloth.buffers.hinges);
  const stencils = await readStructs(gpu.AcrossLayout, gpuCloth.buffers.stencils);
  const links = new Uint32Array(await readBuffer(device, gpuCloth.buffers.links));
  const topology = buildTopology(indices, vertices.length);
  const list = (i, start, count) => [
    ...links.subarray(vertices.get(i, start)).subarray(0, vertices.get(i, count)),
  ];
  /** The vertices across some of a vertex's hinges, which must have the two as their corners from `first`. */
  const across = (i, skipped, count, first) =>
    Array.from({ length: count }, (_, n) => {
      const slot = vertices.get(i, 'stencil') + skipped + n;
      const [k, hinge] = [stencils.get(slot, 'vertex'), stencils.get(slot, 'hinge')];
      const corner = (side) => hinges.get(hinge >> 1, 'corners', first + side);
      return corner(hinge % 2) === i && corner(1 - (hinge % 2)) === k ? k : NaN;
    });
  const found = topology.rings.map((_, i) => [
    sorted(list(i, 'neighbours', 'edgeCount')),
    vertices.get(i, 'fanCount'),
    sorted(across(i, 0, vertices.get(i, 'endCount'), 0)),
    sorted(across(i, vertices.get(i, 'endCount'), vertices.get(i, 'wingCount'), 2)),
  ]);
  const expected = topology.rings.map((ring, i) => [
    sorted(ring),
    topology.fans[i].length,
    sorted(ring),
    sorted(topology.hinges.filter((_, n) => n % 4 > 1 && topology.hinges[n ^ 1] === i)),
  ]);
  expect(found).to.deep.equal(expected);
  return new Set(indices).size - topology.edges.length / 2 + indices.length / 3;
}

describe('remeshing', () => {
  const stretched = ([x, y, z]) => [3 * x, 1.4 * y, z];

  it('keeps stretched edges short, and carries the rest shape, the grain and the UVs', async () => {
    const { simulation, moveTo } = await puppet(SHEET);
    const statistics = await moveTo(stretched, 14);
    const state = await simulation.snapshot();
    expect(Math.max(...edgeLengths(state))).to.be.within(EDGE, 1.5 * EDGE);
    expect(statistics).to.include({
      vertices: state.positions.length / 3,
      triangles: state.indices.length / 3,
    });
    expect(statistics.splits - statistics.merges).to.equal(
      (state.positions.length - SHEET.positions.length) / 3,
    );
    expect(surfaceArea({ ...state, positions: state.restPositions })).to.be.closeTo(0.01, 1e-8);

    const { vertices, triangles } = await simulation.gpuCloth.readRecords();
    for (let t = 0; t < triangles.length; t++) {
      if (triangles.get(t, 'area') === 0) continue;
      const corners = triangles.vector(t, 'corners').map((i) => vertices.vector(i, 'rest'));
      const warp = [0, 1, 2].map((axis) =>
        sum(corners.map((p, k) => triangles.get(t, 'warp', k) * p[axis])),
      );
      expect(v.distance(warp, [0, 1, 0]), 'the warp at rest').to.be.below(1e-4);
    }
    const {
      pieces: [{ indices, uvs }],
    } = await openDrape(simulation.gpuCloth, [{}], new AbortController().signal);
    expect(indices).to.have.length(state.indices.length);
    uvs.forEach((value, n) => {
      expect(value).to.be.closeTo(
        10 * state.restPositions[3 * indices[n >> 1] + (n % 2)] + 0.5,
        1e-5,
      );
    });
  });

  it('keeps the rest angles of a curved mesh, and makes new hinges flat', async () => {
    const curved = deformed(SHEET, ([x, y]) => [x, y, 5 * x * x - 3 * x * y]);
    const { simulation, moveTo } = await puppet(curved);
    expect((await moveTo(stretched, 10)).splits).to.be.above(20);
    const vertices = await simulation.gpuCloth.readVertices();
    const hinges = await readStructs(gpu.HingeLayout, simulation.gpuCloth.buffers.hinges);
    const angles = [];
    for (let h = 0; h < hinges.length; h++) {
      const corners = [0, 1, 2, 3].map((k) => hinges.get(h, 'corners', k));
      if (new Set(corners).size < 4) continue;
      const [a, b, c, d] = corners.map((i) => vertices.vector(i, 'rest'));
      const [left, right] = [v.areaNormal(a, b, c), v.areaNormal(a, d, b)];
      const sine = v.dot(v.cross(left, right), v.normalize(v.subtract(b, a)));
      angles.push(Math.atan2(sine, v.dot(left, right)));
      expect(hinges.get(h, 'restAngle')).to.be.closeTo(angles.at(-1), 1e-4);
    }
    expect(angles.filter((angle) => Math.abs(angle) > 0.05).length).to.be.above(20);
  });

  it('gives back exactly the loaded mesh when the cloth is let go', async () => {
    const { simulation, moveTo } = await puppet(SHEET);
    const loaded = await simulation.gpuCloth.readRecords();
    const { splits } = await moveTo(stretched, 12);
    const { merges } = await moveTo((rest) => rest, 16);
    const end = await simulation.gpuCloth.readRecords();
    expect(merges).to.equal(splits).and.be.above(40);
    const words = new Float32Array(loaded.triangles.bytes);
    const same = new Float32Array(end.triangles.bytes).subarray(0, words.length);
    expect(same.every((word, n) => word === words[n])).to.equal(true);
  });

  it('conserves mass and momentum', async () => {
    const { simulation, aim } = await puppet(
      SHEET,
      { softIterations: 0, collisionSteps: 4 },
      { capacity: { guards: 100_000, pairs: 20_000 } },
    );
    const random = randomFrom(4);
    const momentumOf = (vertices, velocityOf) =>
      [0, 1, 2].map((k) =>
        sum(
          Array.from(
            { length: vertices.length },
            (_, i) => vertices.get(i, 'area') * velocityOf(i)[k],
          ),
        ),
      );
    for (let n = 0; n <= 24; n++) {
      const scale = 1 + 1.5 * Math.sin((Math.PI * n) / 24);
      const place = ([x, y]) => [
        scale * x + 0.002 * n,
        y + 1e-4 * random(),
        0.001 * n + 2e-4 * random(),
      ];
      const { vertices, moves } = await aim(place);
      await simulation.advance();
      const [after, velocities] = [
        await simulation.gpuCloth.readVertices(),
        (await simulation.save()).pieces[0].from.velocities,
      ];
      const expected = momentumOf(vertices, (i) => v.scaled(moves[i], 100));
      const measured = momentumOf(after, (i) => v.pointAt(velocities, i));
      expect(momentumOf(after, () => [1, 1, 1])[0] / 0.01, 'mass').to.be.closeTo(1, 1e-5);
      if (n > 0)
        expect(v.distance(measured, expected) / v.length(expected), 'momentum').to.be.below(1e-4);
    }
    const { splits, merges } = simulation.takeStatistics();
    expect(Math.min(splits, merges)).to.be.above(20);
  });

  it('hands a pin on to a vertex between two of its own', async () => {
    const { simulation, moveTo } = await puppet(SHEET, {
      pins: [{ kind: 'side', side: 'top', text: '' }],
    });
    await moveTo(stretched, 8);
    const vertices = await simulation.gpuCloth.readVertices();
    const added = [...Array(vertices.length).keys()]
      .slice(SHEET.positions.length / 3)
      .filter((i) => vertices.get(i, 'fanCount'));
    const onTop = added.filter((i) => vertices.get(i, 'rest', 1) > 0.0499);
    expect(added.filter((i) => vertices.get(i, 'pin')))
      .to.deep.equal(onTop)
      .and.have.length(15);
  });

  it('stops splitting when it has no room, and goes on moving', async () => {
    const { simulation, moveTo } = await puppet(SHEET, {}, { mostSpare: 7 });
    expect(await moveTo(stretched, 8)).to.include({ splits: 7, lag: 0 });
    expect(await checkAdjacency(simulation)).to.equal(1);
    expect(Math.max(...(await simulation.snapshot()).positions)).to.be.closeTo(0.15, 0.002);
  });

  it('does nothing when it is off, and a reset undoes what it did', async () => {
    const off = await puppet(SHEET, { remesh: false });
    expect(await off.moveTo(stretched, 5)).to.include({ splits: 0 });
    const { simulation, moveTo } = await puppet(SHEET);
    expect((await moveTo(stretched, 5)).splits).to.be.above(0);
    await simulation.reset();
    expect((await simulation.snapshot()).indices).to.deep.equal(SHEET.indices);
    expect(await checkAdjacency(simulation)).to.equal(1);
  });

  it('refuses a merge that would pass through other cloth', async () => {
    // A tent over the edge from vertex 0 to 1, and the tip of a spike that is moved in under it.
    const rhombus = surfaceOf(
      [
        [-0.012, 0, 0],
        [0.012, 0, 0],
        [0, 0, 0.016],
        [0, 0, -0.016],
      ],
      [
        [0, 1, 2],
        [1, 0, 3],
      ],
    );
    const spike = surfaceOf(
      [
        [0, -0.01, 0],
        [-0.01, -0.028, 0],
        [0.01, -0.028, 0],
      ],
      [[0, 1, 2]],
    );
    const { simulation, moveTo } = await puppet(joined(rhombus, spike), {
      softIterations: 0,
      hardIterations: 0,
    });
    const pose =
      (width, lift) =>
      ([x, y, z], i) =>
        i >= 4 && i < 7 ? [x, y + lift, z] : [width * x, i >= 7 ? 0.002 : 0, z];
    expect(await moveTo(pose(1.6, 0), 4)).to.include({ splits: 1 });
    await moveTo(pose(1.6, 0.011), 2);
    expect(await moveTo(pose(1, 0.011), 4)).to.include({ merges: 0 });
    expect(await simulation.countIntersections()).to.equal(0);
    expect(await moveTo(pose(1, 0), 4), 'once the spike is out').to.include({ merges: 1 });
  });

  const MESHES = {
    layers: joined(
      ...[0, 1].map((n) => sheet(0.08, 0.07, EDGE, { position: [0.004 * n, 0, 0.006 * n] })),
    ),
    ragged: shaken(sheet(0.1, 0.1, EDGE), 0.004),
    roll: deformed(sheet(0.2, 0.05, EDGE), ([x, y]) => [
      (0.02 + 0.05 * x) * Math.cos(45 * x),
      y,
      (0.02 + 0.05 * x) * Math.sin(45 * x),
    ]),
    // Three faces on one edge, wound every way.
    fins: surfaceOf(
      [
        [0, 0, 0],
        [0.02, 0, 0],
        [0.01, 0.02, 0],
        [0.01, -0.01, 0.017],
        [0.01, -0.01, -0.017],
        [0.03, 0.02, 0],
      ],
      [
        [0, 1, 2],
        [0, 1, 3],
        [1, 0, 4],
        [1, 2, 5],
      ],
    ),
  };

  it('keeps the mesh valid and free of intersections under random batches', async () => {
    const totals = { splits: 0, merges: 0 };
    const scenario = fc.record({
      mesh: fc.constantFrom(...Object.keys(MESHES)),
      seed: fc.integer(),
      mostSpare: fc.constantFrom(10, undefined),
    });
    const property = async ({ mesh, seed, mostSpare }) => {
      const { simulation, moveTo } = await puppet(
        MESHES[mesh],
        { collisionSteps: 2, softIterations: 4, hardIterations: 2 },
        { mostSpare },
      );
      const random = randomFrom(seed);
      const [euler, area] = [await checkAdjacency(simulation), surfaceArea(MESHES[mesh])];
      for (let n = 0; n < 6; n++) {
        const scales = [0, 1, 2].map(() => (n % 2 ? 1 : 1.8 + random()));
        const shake = n % 2 ? 0.001 : 0.008;
        for (let k = 0; k < 4; k++) {
          const { splits, merges } = await moveTo(
            (rest) => rest.map((x, axis) => scales[axis] * x + shake * random()),
            1,
          );
          totals.splits += splits;
          totals.merges += merges;
          expect(await simulation.countIntersections()).to.equal(0);
        }
        const { restPositions, indices } = await simulation.snapshot();
        expect(await checkAdjacency(simulation)).to.equal(euler);
        expect(surfaceArea({ positions: restPositions, indices }) / area).to.be.closeTo(1, 1e-5);
        expect(countIntersections({ positions: restPositions, indices }), 'at rest').to.equal(0);
      }
      simulation.destroy();
    };
    await fc.assert(fc.asyncProperty(scenario, property), {
      seed: 5,
      numRuns: 8,
      endOnFailure: true,
    });
    expect(totals.splits).to.be.above(200);
    expect(totals.merges).to.be.above(50);
  });

  it('leaves cloth that is not stretched alone, at the cost of no memory', async () => {
    const simulation = await simulate(sheet(0.1, 0.2, EDGE, { rotation: [6, 0, 0] }));
    const { positions } = await run(simulation, 20);
    expect(Math.max(...positions), 'it fell').to.be.below(0.09);
    expect(simulation.gpuCloth.slots.spare).to.equal(0);
  });
});
