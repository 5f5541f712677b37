import { expect } from 'chai';
import { implicitSolver } from '../../src/dynamics/implicit-solver.ts';
import { countIntersections } from '../../src/geometry/intersections.ts';
import { quaternionOf, rotate } from '../../src/geometry/pose.ts';
import { distance, pointAt, scaled, subtract } from '../../src/geometry/vector.ts';
import { evaluate, run, scripted, simulate } from '../support/gpu.js';
import { heightOf, joined, LEVEL, meanOf, randomFrom, sheet } from '../support/meshes.js';

const layer = (x, y) => sheet(0.08, 0.08, 0.02, { rotation: LEVEL, position: [x, y, 0] });
const LAYER = layer(0, 0).positions.length / 3;
const firstLayer = { kind: 'vertices', indices: [...Array(LAYER).keys()], text: '' };
const noCrossing = (state) => expect(countIntersections(state)).to.equal(0);

/** Drives one layer down onto a pinned one and along it, and returns how far along it got. */
async function skid(settings, shorteningRounds) {
  const script = scripted();
  const simulation = await simulate(
    joined(layer(0, 0), layer(-0.015, 0.002)),
    { pins: [firstLayer], softIterations: 0, collisionSteps: 1, ...settings },
    { solver: script.solver, shorteningRounds },
  );
  script.move((i) => (i < LAYER ? [0, 0, 0] : [0.005, -0.005, 0]));
  const { positions } = await run(simulation, 6, noCrossing);
  return { along: meanOf(positions, 0, LAYER) + 0.015, ...simulation.takeStatistics() };
}

describe('the hard phase', () => {
  it('slides along what stops it, where the last resort alone is stuck', async () => {
    const alone = await skid({ hardIterations: 0 }, 0);
    const hard = await skid({ hardIterations: 6 }, 0);
    expect(alone).to.include({ hardPhases: 0 });
    expect(alone.minStepFraction).to.be.below(0.01);
    expect(alone.along).to.be.within(0.001, 0.003);
    expect(hard.hardPhases).to.be.at.least(3);
    expect(hard.along).to.be.above(4 * alone.along);
  });

  it('may stop after any iteration', async () => {
    const { along, minStepFraction } = await skid({ hardIterations: 1 }, 0);
    expect(minStepFraction).to.equal(1);
    expect(along).to.be.above(0.003);
  });

  it('has a barrier whose slopes match finite differences', async () => {
    const epsilon = 0.002;
    const barrier = (s) =>
      -Math.log(s < epsilon ? s + s ** 2 / epsilon - s ** 3 / epsilon ** 2 : epsilon);
    const slacks = [0.01, 0.1, 0.3, 0.6, 0.95, 1.2].map((share) => share * epsilon);
    const slopes = await evaluate(
      'barrier',
      slacks.map((s) => [s, epsilon]),
    );
    slacks.forEach((s, n) => {
      const h = 1e-3 * s;
      const first = (barrier(s + h) - barrier(s - h)) / (2 * h);
      const second = (barrier(s + h) - 2 * barrier(s) + barrier(s - h)) / h ** 2;
      expect(slopes[n][0]).to.be.closeTo(first, 1e-4 * Math.abs(first));
      expect(slopes[n][1]).to.be.closeTo(second, 1e-4 * Math.abs(second));
    });
  });
});

describe('the soft phase', () => {
  it('stops two layers that meet, on its own, and keeps their momentum', async () => {
    const script = scripted();
    const simulation = await simulate(
      joined(layer(0, 0), layer(0.005, 0.04)),
      { floor: 'none' },
      { solver: script.solver },
    );
    script.move((i) => [0, i < LAYER ? 0.001 : -0.003, 0]);
    const { positions } = await run(simulation, 12, noCrossing);
    const [lower, upper] = [meanOf(positions, 1, 0, LAYER), meanOf(positions, 1, LAYER)];
    expect(upper - lower).to.be.within(0.01, 0.02);
    expect((upper + lower) / 2).to.be.closeTo(0.02 - 12 * 0.001, 0.001);
    const { hardPhases, minStepFraction, contacts } = simulation.takeStatistics();
    expect({ hardPhases, minStepFraction }).to.deep.equal({ hardPhases: 0, minStepFraction: 1 });
    expect(contacts).to.be.above(LAYER / 2);
  });
});

describe('local shortening', () => {
  it('holds back only the vertices that fail', async () => {
    const script = scripted();
    const long = sheet(0.3, 0.04, 0.02, { rotation: LEVEL, position: [0.17, 0.002, 0] });
    const simulation = await simulate(
      joined(layer(0, 0), long),
      { softIterations: 0, hardIterations: 0, collisionSteps: 1, floor: 'none' },
      { solver: script.solver },
    );
    script.move((i) => [0, i < LAYER ? 0 : -0.004, 0]);
    const { positions } = await run(simulation, 1, noCrossing);
    expect(simulation.takeStatistics().minStepFraction).to.equal(1);
    expect(positions[3 * LAYER + 1], 'the end over the layer').to.be.above(0);
    expect(positions.at(-2), 'the free end').to.be.closeTo(-0.002, 1e-6);
  });
});

describe('a long step', () => {
  it('does not stretch cloth that turns far in it', async () => {
    const script = scripted();
    const mesh = layer(0, 0);
    const simulation = await simulate(
      mesh,
      { floor: 'none', collisionSteps: 1, remesh: false },
      { solver: script.solver },
    );
    script.move(() => [0, 0, 0]);
    const { positions } = await run(simulation, 20);
    const targetOf = (i) => rotate(quaternionOf([0, 0, 60]), pointAt(positions, i));
    script.move((i) => subtract(targetOf(i), pointAt(positions, i)));
    const turned = await run(simulation, 1, noCrossing);
    for (let i = 0; i < LAYER; i++) {
      expect(distance(pointAt(turned.positions, i), targetOf(i))).to.be.below(1e-5);
    }
  });
});

describe('a jammed clump', () => {
  const variants = [
    ['with every phase', {}, undefined],
    ['with only the last resort', { softIterations: 0, hardIterations: 0 }, 0],
    ['however far away its targets are', { remesh: false }, undefined, -30],
  ];
  for (const [name, settings, shorteningRounds, pull = -3] of variants) {
    it(`does not slow a sheet that falls elsewhere, ${name}`, async () => {
      const script = scripted(implicitSolver());
      const mesh = joined(layer(0, -0.004), layer(0.003, 0.004), layer(0.5, 0));
      const simulation = await simulate(
        mesh,
        { floor: 'none', airDensity: 0, collisionSteps: 2, ...settings },
        { solver: script.solver, shorteningRounds },
      );
      script.move((i) => (i < 2 * LAYER ? scaled(pointAt(mesh.positions, i), pull) : undefined));
      const steps = 30;
      const positions = (await run(simulation, steps, noCrossing)).positions.slice(0, 9 * LAYER);
      const fallen = (9.81 * 0.01 ** 2 * steps * (steps + 1)) / 2;
      expect(-meanOf(positions, 1, 2 * LAYER)).to.be.closeTo(fallen, 0.005 * fallen);
      expect(heightOf(positions.slice(6 * LAYER)), 'still flat').to.be.below(0.001);
      const { hardPhases, minStepFraction } = simulation.takeStatistics();
      expect(hardPhases > 10 || minStepFraction < 0.01, 'the clump is jammed').to.equal(true);
    });
  }
});

describe('splitting', () => {
  it('takes as many collision steps as the motion needs, and lags when it may not', async () => {
    for (const [collisionSteps, taken] of [
      [8, 5],
      [2, 2],
    ]) {
      const script = scripted();
      const simulation = await simulate(
        joined(layer(0, 0), layer(0, 0.025)),
        { collisionSteps, floor: 'none' },
        { solver: script.solver },
      );
      script.move((i) => [0, i < LAYER ? 0 : 0.045, 0]);
      await run(simulation, 1);
      const statistics = simulation.takeStatistics();
      expect(statistics.collisionSteps).to.equal(taken);
      const most = simulation.gpuCloth.cloth.medianEdge / 2;
      expect(statistics.lag).to.be.closeTo(Math.max(0.045 - taken * most, 0), 1e-6);
    }
  });

  it('keeps the momentum of cloth that merely lags', async () => {
    const simulation = await simulate(layer(0, 0), { floor: 'none', airDensity: 0 });
    await run(simulation, 10);
    // Buffers that are too small reject one whole step.
    simulation.stages.contact.workspace.resize('pairs', 0);
    const stalled = await run(simulation, 1);
    expect(simulation.takeStatistics().minStepFraction).to.equal(0);
    const drop = meanOf(stalled.positions, 1) - meanOf((await run(simulation, 1)).positions, 1);
    expect(drop).to.be.closeTo(11 * 9.81 * 0.01 ** 2, 1e-5);
  });
});

describe('a shortlist', () => {
  it('passes over unmarked entries, and over no marked one', async () => {
    const random = randomFrom(7);
    const samples = Array.from({ length: 500 }, () =>
      [0, 0, 0].map(() => Math.floor(80 * Math.abs(random()))),
    );
    const found = await evaluate('shortlist', samples);
    samples.forEach(([first, second, from], n) => {
      const ahead = [first, second].filter((marked) => marked >= from);
      expect(found[n][0]).to.equal(Math.max(from, Math.min(...ahead, 64)));
    });
  });
});
