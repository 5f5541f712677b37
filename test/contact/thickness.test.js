import { expect } from 'chai';
import { incline, inclineTheory } from '../../bench/experiments/friction.mjs';
import { layers } from '../../bench/experiments/layers.mjs';
import { centreOf, LEVEL, startScene } from '../../bench/scene.mjs';
import { device, run, simulate } from '../support/gpu.js';
import { joined, meanOf, movesBetween, sheet } from '../support/meshes.js';

describe('thickness', () => {
  for (const turn of [0, 25]) {
    it(`stacks sheets ${turn}° apart in thin layers, from which the bottom one can be pulled`, async () => {
      const { gaps, creep, travels, crossings } = await layers(device, {
        count: 3,
        size: 0.08,
        turn,
        settle: 0.6,
      });
      for (const gap of gaps) expect(gap).to.be.within(0.0015, 0.0025);
      expect(creep).to.be.below(1e-4);
      expect(travels[0] - Math.max(travels[1], travels[2])).to.be.above(0.08);
      expect(crossings).to.equal(0);
    });
  }

  it('holds thin cloth on cloth at 20°, and lets it slide at 40°', async () => {
    const slope = (degrees) => incline(device, { degrees, on: 'cloth', thickness: 0.002 });
    const theory = inclineTheory(40, 0.5);
    expect((await slope(20)).travel).to.be.below(0.001);
    expect((await slope(40)).acceleration).to.be.closeTo(theory, 0.15 * theory);
  });

  it('does so at automatic thickness too, where layers could mesh', async () => {
    const slope = (degrees) => incline(device, { degrees, on: 'cloth' });
    const theory = inclineTheory(40, 0.5) * 0.01 ** 2 * ((30 * 31) / 2);
    expect((await slope(20)).travel).to.be.below(0.001);
    expect((await slope(40)).travel).to.be.closeTo(theory, 0.15 * theory);
  });

  it('follows live changes, from under the repulsion distance to over it, and throws no layer', async () => {
    const piece = (y, turn) => ({
      size: [0.1, 0.1],
      edge: 0.02,
      rotation: [LEVEL[0], turn, 0],
      position: [0, y, 0],
    });
    const pieces = [piece(0, 0), piece(0.01, 20)];
    const scene = await startScene(device, { pieces, floor: 0 });
    const gapIn = (points) =>
      centreOf(points.slice(points.length / 2).filter(([x, , z]) => Math.hypot(x, z) < 0.025))[1];
    for (const thickness of [0.003, 0.01, 0.03]) {
      // One piece's thickness is enough.
      pieces[1].thickness = thickness;
      const after = (points) =>
        expect(gapIn(points)).to.be.below(Math.max(1.15 * thickness, 0.011));
      const points = await scene.run(0.4, { judge: true, after });
      expect(gapIn(points)).to.be.closeTo(thickness, 0.15 * thickness);
    }
    expect(scene.crossings).to.equal(0);
  });

  for (const thickness of [0.004, 'auto'])
    it(`does not push apart the layers that one piece has at rest, at a thickness of ${thickness}`, async () => {
      const pocket = joined(
        sheet(0.1, 0.1, 0.02),
        sheet(0.06, 0.06, 0.02, { position: [0, 0, 0.001] }),
      );
      const simulation = await simulate(pocket, {
        thickness,
        gravity: [0, 0, 0],
        floor: 'none',
      });
      expect(
        Math.max(...movesBetween(pocket.positions, (await run(simulation, 5)).positions)),
      ).to.be.below(1e-6);

      simulation.configure({ ...simulation.settings, gravity: [0, -9.81, 0] });
      const fallen = -meanOf((await run(simulation, 5)).positions, 1);
      expect(fallen, 'it is at rest, not frozen').to.be.closeTo(15 * 9.81e-4, 1e-3);
    });

  it('is kept within what the mesh can do, with a warning', async () => {
    const warnings = [];
    await simulate(
      sheet(0.1, 0.1, 0.02),
      { thickness: 1e-6 },
      { warn: (warning) => warnings.push(warning) },
    );
    expect(warnings.map(({ message }) => message)).to.deep.equal([
      'A thickness of 0.001 mm is too far from the edge length, so it is 0.311 mm.',
    ]);
  });
});
