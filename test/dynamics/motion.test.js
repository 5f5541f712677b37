import { expect } from 'chai';
import { dressObj } from '../../demo/dress.js';
import { parseObj } from '../../src/formats/obj.ts';
import { countIntersections } from '../../src/geometry/intersections.ts';
import { boxAround, surfaceArea } from '../../src/geometry/surface.ts';
import { FABRICS } from '../../src/scene/fabrics.ts';
import { run, simulate } from '../support/gpu.js';
import {
  deformed,
  heightOf,
  LEVEL,
  meanOf,
  movesBetween,
  shaken,
  sheet,
} from '../support/meshes.js';

const G = 9.81;
const COTTON = FABRICS.cotton;
const TOP = [{ kind: 'side', side: 'top', text: 'top' }];
const dress = (edge) => parseObj(new TextEncoder().encode(dressObj(edge)));
const noCrossing = (state) => expect(countIntersections(state)).to.equal(0);

describe('free cloth', () => {
  it('falls ½gt² in a vacuum at 10 mm edges, with one collision step to a step', async () => {
    const start = sheet(0.08, 0.08, 0.01, { rotation: [-60, 20, 0] });
    const simulation = await simulate(start, { floor: 'none', airDensity: 0 });
    const { positions, time } = await run(simulation, 100);
    expect(time).to.be.closeTo(1, 1e-9);
    expect(-meanOf(positions, 1)).to.be.closeTo(G / 2, (0.03 * G) / 2);
    expect(simulation.takeStatistics()).to.include({ collisionSteps: 100, hardPhases: 0 });
  });

  it('has statistics that end at the last step whose figures they hold', async () => {
    const simulation = await simulate(sheet(0.08, 0.08, 0.04), { floor: 'none' });
    await simulation.advance(1);
    const underWay = simulation.advance(2);
    expect(simulation.takeStatistics()).to.include({ steps: 1, step: 1, time: 0.01 });
    await underWay;
    expect(simulation.takeStatistics()).to.include({ steps: 2, step: 3, time: simulation.time });
  });

  it('falls flat through air at the speed where drag carries its weight', async () => {
    const simulation = await simulate(sheet(0.1, 0.1, 0.03, { rotation: LEVEL }), {
      floor: 'none',
    });
    const before = meanOf((await run(simulation, 50)).positions, 1);
    const speed = (before - meanOf((await run(simulation, 1)).positions, 1)) / 0.01;
    expect(speed).to.be.closeTo(Math.sqrt((COTTON.density * G) / (0.5 * 1.2 * 1.2)), 0.03);
  });

  it('does not move without gravity, however uneven its mesh', async () => {
    const simulation = await simulate(shaken(dress(0.06), 0.012), { gravity: [0, 0, 0] });
    const { positions, restPositions } = await run(simulation, 15);
    expect(Math.max(...movesBetween(restPositions, positions))).to.be.below(1e-5);
    expect(simulation.takeStatistics().guards, 'guards at rest').to.be.above(1000);

    simulation.configure({ ...simulation.settings, gravity: [0, -G, 0] });
    const fallen = meanOf(positions, 1) - meanOf((await run(simulation, 4)).positions, 1);
    expect(fallen, 'and is not frozen').to.be.above(0.007);
  });
});

describe('hanging cloth', () => {
  it('lengthens by ρgL²/2k', async () => {
    const simulation = await simulate(sheet(0.05, 1, 0.025), { pins: TOP });
    const { low, high } = boxAround((await run(simulation, 40)).positions);
    const theory = (COTTON.density * G) / (2 * COTTON.stretchStiffness[0]);
    expect(high[1]).to.equal(0.5);
    expect(-0.5 - low[1]).to.be.closeTo(theory, 0.03 * theory);
  });

  it('swings without gaining energy on edges from 2 mm to 50 mm', async () => {
    const graded = deformed(sheet(1, 1, 0.1), ([x, y]) =>
      [x, y, 0].map((s) => 0.02 * s + 0.8 * s ** 3),
    );
    const simulation = await simulate(graded, { pins: TOP, gravity: [0, 0, G], airDensity: 0 });
    let lowest = 0;
    await run(simulation, 50, (state) => {
      noCrossing(state);
      lowest = Math.max(lowest, meanOf(state.positions, 2));
      expect(meanOf(state.positions, 2), 'never above where it started').to.be.above(0);
      expect(surfaceArea(state) / surfaceArea(graded)).to.be.closeTo(1, 0.02);
    });
    expect(lowest).to.be.above(0.09);
  });
});

describe('a floor that changes', () => {
  const lying = async () => {
    const simulation = await simulate(sheet(0.1, 0.1, 0.03, { rotation: LEVEL }), {
      floor: 0,
      airDensity: 0,
    });
    await run(simulation, 3);
    return simulation;
  };

  for (const floor of ['none', -1]) {
    it(`lets the cloth fall freely when it goes to ${floor}`, async () => {
      const simulation = await lying();
      simulation.configure({ ...simulation.settings, floor });
      const { positions } = await run(simulation, 10);
      expect(-meanOf(positions, 1)).to.be.closeTo(55 * G * 0.01 ** 2, 0.002);
    });
  }

  it('lifts cloth that it rises over, and does not throw it', async () => {
    const simulation = await lying();
    simulation.configure({ ...simulation.settings, floor: 0.05 });
    const low = (state) => expect(meanOf(state.positions, 1)).to.be.below(0.07);
    expect(meanOf((await run(simulation, 30, low)).positions, 1)).to.be.closeTo(0.05, 1e-4);
  });
});

describe('dropped cloth', () => {
  async function expectRestingPile(start, settings, steps) {
    const simulation = await simulate(start, settings);
    let { positions } = await run(simulation, steps, noCrossing);
    expect(heightOf(positions)).to.be.below(0.25 * heightOf(start.positions));
    expect(boxAround(positions).low[1]).to.be.closeTo(simulation.world.floor, 1e-6);
    expect(simulation.takeStatistics().contacts, 'layers rest on layers').to.be.above(10);

    await run(simulation, 20, (state) => {
      expect(Math.max(...movesBetween(positions, state.positions)), 'm per step').to.be.below(2e-5);
      positions = state.positions;
    });
    expect(simulation.takeStatistics()).to.include({ collisionSteps: 20, hardPhases: 0 });

    const later = await run(simulation, 40);
    expect(Math.max(...movesBetween(positions, later.positions)), 'creep').to.be.below(1e-5);
  }

  it('piles up and comes to rest without jitter or creep', () =>
    expectRestingPile(sheet(0.08, 0.4, 0.02, { rotation: [6, 0, 0] }), {}, 190));

  it('does so in thin layers too, whose vertices lie in creases', () => {
    const start = sheet(0.1, 0.4, 0.02, { rotation: [6, 0, 2], position: [0, 0.21, 0] });
    return expectRestingPile(start, { thickness: 0.001, floor: 0 }, 400);
  });

  it('buckles even when it stands perfectly upright', async () => {
    const simulation = await simulate(sheet(0.06, 0.3, 0.02));
    expect(heightOf((await run(simulation, 60, noCrossing)).positions)).to.be.below(0.12);
  });

  it('lands with gentle coupling too', async () => {
    const start = sheet(0.06, 0.3, 0.02, { rotation: [6, 0, 0] });
    const end = await run(await simulate(start, { coupling: 0.5 }), 50, noCrossing);
    expect(heightOf(end.positions)).to.be.below(0.12);
    expect(surfaceArea(end) / surfaceArea(start)).to.be.closeTo(1, 0.05);
  });
});
