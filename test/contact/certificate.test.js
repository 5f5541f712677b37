import { expect } from 'chai';
import { guardsPerVertex } from '../../bench/evenness.mjs';
import { gapFloorOf } from '../../src/safety/gap-floor.ts';
import { countIntersections } from '../../src/geometry/intersections.ts';
import { pointToTriangle, segmentToSegment, findTouches } from '../../src/geometry/proximity.ts';
import { addScaled, distance, subtract } from '../../src/geometry/vector.ts';
import { evaluate, run, scripted, simulate } from '../support/gpu.js';
import {
  joined,
  LEVEL,
  meanOf,
  movesBetween,
  randomFrom,
  shaken,
  sheet,
  surfaceOf,
} from '../support/meshes.js';

const CERTIFICATE_ALONE = {
  softIterations: 0,
  hardIterations: 0,
  collisionSteps: 1,
  floor: 'none',
};

async function scriptedSimulation(surface, options) {
  const script = scripted();
  const all = { solver: script.solver, shorteningRounds: 0, ...options };
  return { script, simulation: await simulate(surface, CERTIFICATE_ALONE, all) };
}

const layer = (y, x = 0) => sheet(0.06, 0.06, 0.02, { rotation: LEVEL, position: [x, y, 0] });
const LAYER = layer(0).positions.length / 3;

describe('the certificate', () => {
  it('gives one guard to every two primitives that have a close pair, whatever the valence', async () => {
    const wheel = (spokes, z) => {
      const rim = Array.from({ length: spokes }, (_, n) => (2 * Math.PI * n) / spokes);
      return surfaceOf(
        [[0, 0, z], ...rim.map((angle) => [0.02 * Math.cos(angle), 0.02 * Math.sin(angle), z])],
        rim.map((_, n) => [0, n + 1, ((n + 1) % spokes) + 1]),
      );
    };
    const excessOf = async (surface) => {
      const { script, simulation } = await scriptedSimulation(surface);
      script.move(() => [0, 0, 0]);
      await run(simulation, 1);
      const needed = Math.round((guardsPerVertex(surface) * surface.positions.length) / 3);
      expect(needed).to.be.above(500);
      return simulation.takeStatistics().guards / needed - 1;
    };
    // A pair within the margin of its bound gets guards too.
    expect(await excessOf(shaken(joined(layer(0), layer(0.006, 0.003)), 0.002))).to.be.within(
      0,
      0.01,
    );
    expect(await excessOf(joined(wheel(7, 0), wheel(40, 0.003)))).to.be.within(0, 0.01);
  });

  it('lets layers a hair apart slide, and fly together, at no cost', async () => {
    const { script, simulation } = await scriptedSimulation(joined(layer(0), layer(0.0002, 0.003)));
    const { positions: before } = await simulation.snapshot();
    script.move((i) => [i < LAYER ? 0.5 : 0.505, -0.2, 0]);
    const { positions } = await run(simulation, 1);
    const { guards, minStepFraction, lag } = simulation.takeStatistics();
    expect(guards).to.be.above(100);
    expect(minStepFraction).to.equal(1);
    expect(lag).to.be.below(1e-6);
    expect(meanOf(positions, 0, LAYER) - meanOf(before, 0, LAYER)).to.be.closeTo(0.505, 1e-6);
  });

  it('lets a gap close to the floor and no further, and lets it open again', async () => {
    const { script, simulation } = await scriptedSimulation(joined(layer(0), layer(0.005, 0.003)));
    const floor = gapFloorOf(simulation.gpuCloth.cloth);
    const gapOf = ({ positions }) => meanOf(positions, 1, LAYER) - meanOf(positions, 1, 0, LAYER);
    script.move((i) => [0, i < LAYER ? 0 : -0.008, 0]);
    const pressed = await run(simulation, 25);
    expect(gapOf(pressed)).to.be.within(0.99 * floor, 1.1 * floor);
    expect(findTouches(pressed, 0.99 * floor)).to.deep.equal([]);
    script.move((i) => [0, i < LAYER ? 0 : 0.005, 0]);
    expect(gapOf(await run(simulation, 1))).to.be.above(0.005);
  });

  for (const list of ['pairs', 'guards']) {
    it(`rejects a move when the ${list} overflow, says so, and grows`, async () => {
      const capacity = { pairs: 5000, guards: 5000, [list]: 8 };
      const layers = joined(layer(0), layer(0.002, 0.003));
      const { script, simulation } = await scriptedSimulation(layers, { capacity });
      const { positions: before } = await simulation.snapshot();
      const { gpuBytes } = simulation.takeStatistics();
      script.move(() => [0.001, 0, 0]);

      expect((await run(simulation, 1)).positions).to.deep.equal(before);
      const rejected = simulation.takeStatistics();
      expect(rejected.minStepFraction).to.equal(0);
      expect(rejected.lag).to.be.closeTo(0.001, 1e-6);
      expect(rejected.gpuBytes).to.be.above(gpuBytes);

      const moves = movesBetween(before, (await run(simulation, 1)).positions);
      expect(Math.min(...moves)).to.be.closeTo(0.001, 1e-6);
    });
  }

  it('gives a full list room for a whole number of entries', async () => {
    const capacity = { pairs: 8, guards: 5000 };
    const { script, simulation } = await scriptedSimulation(layer(0), { capacity });
    script.move(() => [0.001, 0, 0]);
    const { lists, workspace } = simulation.stages.contact;
    lists.fit({ ...(await workspace.takeCounters()), mostPairs: 4001 }, 1);
    expect(workspace.buffers().listedPairs.size % 8).to.equal(0);
    const { positions: before } = await simulation.snapshot();
    const moves = movesBetween(before, (await run(simulation, 1)).positions);
    expect(Math.min(...moves)).to.be.closeTo(0.001, 1e-6);
  });

  it('keeps a snapshot free of crossings a kilometre from the origin', async () => {
    const far = joined(layer(0, 1000), layer(0.005, 1000.003));
    const { script, simulation } = await scriptedSimulation(far, { shorteningRounds: undefined });
    script.move((i) => [i < LAYER ? 0 : 0.0003, i < LAYER ? 0 : -0.004, 0]);
    const { positions } = await run(simulation, 10, (s) =>
      expect(countIntersections(s)).to.equal(0),
    );
    expect(meanOf(positions, 1, LAYER)).to.be.below(0.002);
    expect(meanOf(positions, 0)).to.be.closeTo(1000, 0.01);
  });
});

describe('the geometry under the certificate', () => {
  const random = randomFrom(7);
  const point = (size = 1) => [0, 1, 2].map(() => Math.fround(size * random()));

  it('bounds the distance from any point of a triangle to its nearest corner', async () => {
    const triangles = Array.from({ length: 200 }, () => [point(), point(), point()]);
    const squares = triangles.map((t) => t.map((p, k) => distance(p, t[(k + 1) % 3]) ** 2));
    const results = await evaluate('radius', squares);
    triangles.forEach(([a, b, c], n) => {
      // The largest Σ aᵢaⱼdᵢⱼ² over the triangle, which is what the proof needs bounded.
      let most = 0;
      let farthest = 0;
      for (let u = 0; u <= 40; u++) {
        for (let v = 0; u + v <= 40; v++) {
          const [s, t, w] = [u / 40, v / 40, 1 - (u + v) / 40];
          most = Math.max(
            most,
            w * s * squares[n][0] + s * t * squares[n][1] + t * w * squares[n][2],
          );
          const p = addScaled(addScaled(a, subtract(b, a), s), subtract(c, a), t);
          farthest = Math.max(farthest, Math.min(distance(p, a), distance(p, b), distance(p, c)));
        }
      }
      expect(results[n][0]).to.be.within(most * (1 - 1e-5), most * 1.01);
      expect(farthest ** 2).to.be.at.most(results[n][0] * (1 + 1e-5));
    });
  });

  it('finds the plane of the true distance, for flat and parallel cases too', async () => {
    const cases = Array.from({ length: 900 }, (_, n) => {
      const p = [point(), point(), point(), point()];
      if (n % 3 === 1) p.forEach((q) => (q[2] = Math.fround(1e-4 * q[2])));
      if (n % 3 === 2) p[3] = addScaled(p[2], subtract(p[1], p[0]), 0.7).map(Math.fround);
      return { p, split: 1 + (n % 2) };
    });
    const results = await evaluate(
      'plane',
      cases.map(({ p, split }) => p.flatMap((q) => [...q, split])),
    );
    cases.forEach(({ p, split }, n) => {
      const gap = (split === 1 ? pointToTriangle : segmentToSegment)(...p);
      expect(results[n][3]).to.be.closeTo(gap, 2e-6 + 1e-3 * gap);
      expect(Math.hypot(...results[n].slice(0, 3))).to.be.closeTo(1, 1e-5);
    });
  });
});
