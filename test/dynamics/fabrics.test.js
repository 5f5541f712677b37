import { expect } from 'chai';
import { cantilever, cusick, elastica } from '../../bench/experiments/bending.mjs';
import { incline, inclineTheory } from '../../bench/experiments/friction.mjs';
import { movingPin } from '../../bench/experiments/pins.mjs';
import { hanging, hangingTheory } from '../../bench/experiments/stretch.mjs';
import { flag } from '../../bench/experiments/wind.mjs';
import { centreOf, distance, least, LEVEL, most, side, startScene } from '../../bench/scene.mjs';
import { makeSheet } from '../../src/mesh/sheet.ts';
import { FABRICS } from '../../src/scene/fabrics.ts';
import { device } from '../support/gpu.js';

const HUNG = [{ at: [side('top')] }];
const STRIP = { width: 0.1, edge: 0.05, seconds: 0.8 };
const bottomOf = (points) => least(points.map(([, y]) => y));

describe('bending', () => {
  it('has a theory that matches the published table', () => {
    const table = { 1: 0.1246, 3: 0.3646, 8: 0.8843, 10: 1.0668, 30: 2.5472 };
    for (const [gamma, ratio] of Object.entries(table)) {
      expect(elastica(Number(gamma))).to.be.closeTo(ratio, 5e-5);
    }
  });

  for (const [gamma, across, timestep] of [
    [3, false, 0.02],
    [8, true, 0.02],
    [8, true, 0.01],
  ]) {
    it(`follows the cantilever at Γ = ${gamma}, ${across ? 'across' : 'along'} the rows, in steps of ${timestep} s`, async () => {
      const ratio = await cantilever(device, { gamma, across, timestep, edges: 10, seconds: 1.2 });
      expect(ratio).to.be.closeTo(elastica(gamma), 0.04 * elastica(gamma));
    });
  }

  it('gives stiffer fabric a higher drape coefficient', async () => {
    const drape = (bendStiffness) =>
      cusick(device, { fabric: { bendStiffness }, rings: 5, seconds: 0.4 });
    expect(await drape(2e-4)).to.be.within((await drape(2e-6)) + 0.2, 1);
  });
});

describe('stretch', () => {
  it('follows the stiffness of the warp', async () => {
    const theory = hangingTheory(FABRICS.wool);
    expect(await hanging(device, { ...STRIP, fabric: FABRICS.wool })).to.be.closeTo(
      theory,
      0.03 * theory,
    );
  });

  it('takes the grain from the UVs, and gives each piece its own fabric', async () => {
    const straight = makeSheet([0.1, 1], 0.05);
    const turned = { ...straight, uvs: straight.uvs.map((_, n) => straight.uvs[n ^ 1]) };
    const fabric = { stretchStiffness: [400, 100, 50] };
    const pieces = [
      { mesh: straight, fabric },
      { mesh: turned, fabric },
      { mesh: straight, fabric: { ...fabric, density: 0.3 } },
    ];
    const scene = await startScene(device, {
      pieces: pieces.map((piece, p) => ({ ...piece, position: [p, 0, 0], pins: HUNG })),
    });
    const points = await scene.run(0.5);
    [1, 4, 2].forEach((factor, p) => {
      const theory = factor * hangingTheory({ density: 0.15, ...fabric });
      expect(-0.5 - bottomOf(points.filter(([x]) => Math.round(x) === p))).to.be.closeTo(
        theory,
        0.05 * theory,
      );
    });
  });

  it('stays under the limit, however soft the fabric', async () => {
    const stretch = (stretchLimit) =>
      hanging(device, {
        ...STRIP,
        fabric: { stretchStiffness: [10, 10, 10], stretchLimit, damping: 10 },
      });
    expect(await stretch(Infinity)).to.be.above(0.06);
    expect(await stretch(1.02)).to.be.within(0.01, 0.02);
  });

  it('does not jerk when the fabric changes', async () => {
    const piece = { size: [0.1, 1], edge: 0.05, pins: HUNG };
    const scene = await startScene(device, { pieces: [piece] });
    const path = [bottomOf(await scene.run(0.3))];
    piece.fabric = FABRICS.jersey;
    await scene.run(0.8, { after: (points) => path.push(bottomOf(points)) });
    const accelerations = path
      .slice(2)
      .map((y, n) => Math.abs(y - 2 * path[n + 1] + path[n]) / 0.01 ** 2);
    expect(most(accelerations), 'm/s², where a sudden change gives about g').to.be.below(2);
    expect(-0.5 - path.at(-1)).to.be.closeTo(hangingTheory(FABRICS.jersey), 0.005);
  });
});

describe('friction', () => {
  it('holds cloth on a floor at 20°, and lets it slide at 40°', async () => {
    const theory = inclineTheory(40, 0.5);
    expect((await incline(device, { on: 'floor', degrees: 20, edge: 0.04 })).travel).to.be.below(
      0.001,
    );
    expect(
      (await incline(device, { on: 'floor', degrees: 40, edge: 0.04 })).acceleration,
    ).to.be.closeTo(theory, 0.1 * theory);
  });

  it('holds cloth on cloth where smooth cloth slides off', async () => {
    const travel = async (friction) =>
      (await incline(device, { on: 'cloth', degrees: 25, edge: 0.04, friction })).travel;
    expect(await travel(0.8)).to.be.below(0.001);
    expect(await travel(0)).to.be.above(0.02);
  });
});

describe('a pin', () => {
  it('is within 0.1 mm of its target after each step at 1 m/s', async () => {
    const { error, crossings } = await movingPin(device, { size: 0.06, edge: 0.01, seconds: 0.25 });
    expect(error).to.be.below(1e-4);
    expect(crossings).to.equal(0);
  });

  it('turns its vertices about their centre in world axes, and then moves them', async () => {
    const pin = { at: [side('top')], rotation: [0, 90, 0], offset: [0, 0.01, 0] };
    const piece = { size: [0.1, 0.1], edge: 0.05, position: [0.3, 0, 0], pins: [pin] };
    const [left, , right] = await (await startScene(device, { pieces: [piece] })).run(0.01);
    expect(distance(left, [0.3, 0.06, 0.05])).to.be.below(1e-4);
    expect(distance(right, [0.3, 0.06, -0.05])).to.be.below(1e-4);
  });
});

describe('wind', () => {
  const blow = async (rotation, settings) => {
    const pieces = [{ size: [0.1, 0.1], edge: 0.05, rotation }];
    const scene = await startScene(device, {
      pieces,
      wind: [5, 0, 0],
      gravity: [0, 0, 0],
      floor: 'none',
      ...settings,
    });
    return centreOf(await scene.run(0.1));
  };

  it('drags cloth that faces it, lifts cloth at a slant, and slips past its edge', async () => {
    const [facing, slanted, edgeOn] = [
      await blow([0, 90, 0]),
      await blow([-90, 0, -30]),
      await blow(LEVEL),
    ];
    expect(facing[0]).to.be.within(0.15, 0.4);
    expect(slanted[1]).to.be.above(slanted[0]);
    expect(edgeOn[0]).to.be.within(0.001, 0.15 * facing[0]);
  });

  it('does nothing in a vacuum', async () => {
    expect(Math.abs((await blow([0, 90, 0], { airDensity: 0 }))[0])).to.be.below(1e-6);
  });

  it('keeps a flag out, and fluttering', async () => {
    const { swing, frequency, reach, crossings } = await flag(device, {
      size: [0.6, 0.4],
      edge: 0.08,
      seconds: 3,
    });
    expect(swing).to.be.above(0.02);
    expect(frequency).to.be.above(1);
    expect(reach).to.be.above(0.7);
    expect(crossings).to.equal(0);
  });
});
