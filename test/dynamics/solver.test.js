import { expect } from 'chai';
import { chain, chainTheory, fall, swingError } from '../../bench/experiments/motion.mjs';
import { side, startScene } from '../../bench/scene.mjs';
import { implicitSolver } from '../../src/dynamics/implicit-solver.ts';
import { FABRICS } from '../../src/scene/fabrics.ts';
import { device, run, settingsWith, simulate } from '../support/gpu.js';
import { heightOf, meanOf, movesBetween, randomFrom, shaken, sheet } from '../support/meshes.js';

const TOP = [side('top')];
const VACUUM = { floor: 'none', airDensity: 0 };
const stretch = (stiffness) => ({ stretchStiffness: [stiffness, stiffness, stiffness] });
const squares = (values) => values.reduce((sum, value) => sum + value ** 2, 0);

describe('the solver', () => {
  it('swings a strip as a converged solve does', async () => {
    const options = { size: [0.04, 0.3], edge: 0.01, seconds: 0.25 };
    const { error, drop } = await swingError(device, options);
    expect(drop).to.be.above(0.12);
    expect(error).to.be.below(0.005);
  });

  it('swings a hanging chain at its period, and damps it as backward Euler does', async () => {
    const options = { length: 0.2, width: 0.02, amplitude: 0.02, periods: 1.2 };
    const { period, dampingRatio } = await chain(device, options);
    const theory = chainTheory(options.length);
    expect(period).to.be.closeTo(theory.period, 0.02 * theory.period);
    expect(dampingRatio).to.be.closeTo(theory.dampingRatio, 0.2 * theory.dampingRatio);
  });

  it('stops sweeping once cloth is calm', async () => {
    const simulation = await simulate(sheet(0.1, 0.2, 0.01), { pins: TOP });
    const sweepsIn = (steps) =>
      run(simulation, steps).then(() => simulation.takeStatistics().solverSweeps / steps);
    expect(await sweepsIn(2)).to.be.above(10);
    await sweepsIn(20);
    expect(await sweepsIn(5)).to.be.within(1, 5);
  });

  it('damps the motion that its sweeps leave unsolved', async () => {
    const solver = implicitSolver({ newtonIterations: 1, sweeps: 4 });
    const fabric = { damping: 60, bendStiffness: 1e-8, ...stretch(2000) };
    const settings = { ...VACUUM, gravity: [0, 0, 30], fabric, pins: TOP };
    const simulation = await simulate(sheet(0.04, 0.3, 0.01), settings, { solver });
    const moveAfter = async (steps) => {
      const [before, after] = [await run(simulation, steps), await run(simulation, 1)];
      return Math.max(...movesBetween(before.positions, after.positions));
    };
    const pushed = await moveAfter(10);
    simulation.configure({ ...simulation.settings, gravity: [0, 0, 0] });
    expect(pushed).to.be.closeTo(0.005, 0.001);
    expect(await moveAfter(21)).to.be.below(0.008 * pushed);
  });

  it('adds no energy with far too few sweeps', async () => {
    const solver = implicitSolver({ newtonIterations: 1, sweeps: 4 });
    const settings = { ...VACUUM, pins: TOP, gravity: [0, 0, 9.81] };
    const simulation = await simulate(sheet(0.04, 0.3, 0.01), settings, { solver });
    let drop;
    for (let n = 0; n < 30; n++) {
      drop = meanOf((await run(simulation, 1)).positions, 2);
      const velocities = (await simulation.save()).pieces[0].from.velocities;
      expect(squares(velocities) / (velocities.length / 3) / 2).to.be.below(9.81 * drop);
    }
    expect(drop).to.be.above(0.08);
  });

  it('lands a long strip at 6 m/s with far less stretch than one linearisation gives', async () => {
    const simulation = await simulate(sheet(0.03, 0.4, 0.01, { rotation: [20, 0, 0] }), {
      airDensity: 0,
    });
    const saved = await simulation.save();
    const { velocities, positions } = saved.pieces[0].from;
    for (let n = 1; n < velocities.length; n += 3) {
      positions[n] += 0.15;
      velocities[n] = -6;
    }
    await simulation.reset(saved);
    let most = 1;
    for (let n = 0; n < 12; n++) {
      await simulation.advance();
      most = Math.max(most, simulation.takeStatistics().maxStretch);
    }
    expect(heightOf((await simulation.snapshot()).positions)).to.be.below(0.2);
    expect(most).to.be.below(1.45);
  });

  it('calms shaken cloth whose hinges are limp, stiff, or some of each', async () => {
    for (const bendStiffness of [1e-6, 2e-6, 4e-6, 8e-6]) {
      const simulation = await simulate(shaken(sheet(0.14, 0.14, 0.02), 0.005), {
        ...{ ...VACUUM, gravity: [0, 0, 0] },
        fabric: { bendStiffness, ...stretch(1) },
      });
      const saved = await simulation.save();
      const { velocities } = saved.pieces[0].from;
      const random = randomFrom(3);
      velocities.forEach((_, n) => (velocities[n] = n % 3 === 2 ? 0.05 * random() : 0));
      const before = squares(velocities);
      await simulation.reset(saved);
      await run(simulation, 30);
      const left = squares((await simulation.save()).pieces[0].from.velocities) / before;
      expect(left, `at ${bendStiffness} N·m`).to.be.within(0.001, 0.3);
    }
  });
});

describe('cloth beyond the solver’s range', () => {
  const cases = {
    'a stretch stiffness of 1e6': [{ fabric: stretch(1e6) }, 'stretch-stiffness of 1000000'],
    'a bend stiffness of 1000': [{ fabric: { bendStiffness: 1000 } }, 'bend-stiffness of 1000'],
    'steps of 1 s': [{ timestep: 1, steps: 2 }, 'timestep of 1 s'],
    'leather at 0.5 mm edges': [{ fabric: FABRICS.leather, edge: 5e-4 }, 'edges of 0.4'],
    'cotton at 0.2 mm edges': [{ edge: 2e-4 }, 'edges of 0.1'],
  };
  for (const [name, [options, cause]] of Object.entries(cases)) {
    it(`falls like a stone with ${name}, and is warned of once`, async () => {
      const size = 5 * (options.edge ?? 0.01);
      const result = await fall(device, { steps: 4, size, ...options });
      expect(result.drop).to.be.closeTo(result.expected, 0.001 * result.expected);
      expect(result.drift).to.be.below(0.001 * result.expected);
      expect(result.distortion).to.be.below(0.01);
      expect(result.warnings.map(({ code }) => code)).to.deep.equal(['range']);
      expect(result.warnings[0].message).to.contain(cause);
    });
  }

  it('comes back into range at the time step that the warning names', async () => {
    const warnings = [];
    const fabric = stretch(1e6);
    const warn = ({ message }) => warnings.push(message);
    const simulation = await simulate(sheet(0.05, 0.05, 0.01), { fabric }, { warn });
    const timestep = Number(/timestep of (\S+) s or less/.exec(warnings[0])[1]);
    simulation.configure(settingsWith({ fabric, timestep }));
    expect(warnings).to.have.length(1);
    simulation.configure(settingsWith({ fabric, timestep: 1.1 * timestep }));
    expect(warnings).to.have.length(2);
  });

  it('does not include any preset at 5 mm edges', async () => {
    const pieces = Object.values(FABRICS).map((fabric, n) => ({
      ...{ size: [0.02, 0.02], edge: 0.005, fabric },
      position: [0.1 * n, 0, 0],
    }));
    expect((await startScene(device, { pieces })).warnings).to.deep.equal([]);
  });
});
