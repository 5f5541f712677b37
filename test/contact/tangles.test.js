import { expect } from 'chai';
import { findCrossings } from '../../src/geometry/intersections.ts';
import { surfaceArea } from '../../src/geometry/surface.ts';
import { pointAt } from '../../src/geometry/vector.ts';
import { Rings } from '../../src/safety/rings.ts';
import { run, scripted, simulate } from '../support/gpu.js';
import { joined, LEVEL, meanOf, movesBetween, sheet, surfaceOf } from '../support/meshes.js';

const table = sheet(0.2, 0.2, 0.02, { rotation: LEVEL });
const TABLE = table.positions.length / 3;
/** An upright triangle whose tip is at height `tip`. */
const spike = (tip) =>
  surfaceOf(
    [
      [0.003, tip, 0.004],
      [-0.008, 0.015, 0.004],
      [0.012, 0.015, 0.004],
    ],
    [[0, 1, 2]],
  );

/** The first `held` vertices are pinned, so nothing but the script moves them. */
async function spiked(tip, held = TABLE) {
  const script = scripted();
  const pins = [{ kind: 'vertices', indices: [...Array(held).keys()], text: '' }];
  const simulation = await simulate(joined(table, spike(tip)), { pins }, { solver: script.solver });
  const push = (move) => script.move((i) => (i < TABLE ? [0, 0, 0] : move));
  return { simulation, push };
}

const ringSize = ({ tangles }) => tangles.self.flags.reduce((sum, flag) => sum + flag);

describe('input that already intersects', () => {
  it('is exempt only around the spot, until it is free, and never again', async () => {
    const { simulation, push } = await spiked(-0.003);
    expect(simulation.tangles.crossings, 'two edges of the spike, and one of the table').to.equal(
      3,
    );
    expect(ringSize(simulation)).to.be.within(6, 20);

    push([0, 0.001, 0]);
    expect(findCrossings(await run(simulation, 10))).to.deep.equal([]);
    expect(simulation.tangles.any).to.equal(false);

    push([0, -0.002, 0]);
    const { positions } = await run(simulation, 10, (s) =>
      expect(findCrossings(s)).to.deep.equal([]),
    );
    expect(meanOf(positions, 1, TABLE), 'it was pushed back down').to.be.below(0.018);
  });

  it('has a ring that follows a sliding spot and does not grow', async () => {
    const { simulation, push } = await spiked(-0.003, TABLE + 3);
    const [first, size] = [simulation.tangles.self.flags, ringSize(simulation)];
    push([0.001, 0, 0]);
    const { positions } = await run(simulation, 40, (state) => {
      expect(ringSize(simulation)).to.be.at.most(size);
      for (const { edge, triangle } of findCrossings(state)) {
        for (const corners of [edge, pointAt(state.indices, triangle)]) {
          expect(corners.some((i) => simulation.tangles.self.flags[i])).to.equal(true);
        }
      }
    });
    expect(positions[3 * TABLE]).to.be.above(0.025);
    expect(simulation.tangles.self.flags).to.not.deep.equal(first);
  });

  async function standing(height, steps) {
    const other = sheet(0.1, 0.1, 0.02, { position: [0.003, height, 0.004] });
    const simulation = await simulate(joined(table, other), { gravity: [0, 0, 0], floor: 'none' });
    expect(simulation.tangles.crossings).to.be.above(15);
    await run(simulation, steps);
    expect(await simulation.countIntersections()).to.equal(0);
    expect(simulation.tangles.any).to.equal(false);
    return simulation;
  }

  it('is pulled out of a sheet that it dips into, and gains no speed from that', async () => {
    const simulation = await standing(0.045, 2);
    const [before, after] = [await simulation.snapshot(), await run(simulation, 1)];
    expect(Math.max(...movesBetween(before.positions, after.positions))).to.be.below(1e-4);
  });

  it('is pulled out of a sheet that it is half way through', async () => {
    const simulation = await standing(0.003, 9);
    expect(surfaceArea(await simulation.snapshot())).to.be.closeTo(0.05, 1e-3);
  });

  it('is pulled out too when ten steps run before each reply, and is then guarded', async () => {
    const other = sheet(0.1, 0.1, 0.02, { position: [0.003, 0.04, 0.004] });
    const simulation = await simulate(joined(table, other), { gravity: [0, 0, 0], floor: 'none' });
    expect(simulation.tangles.crossings).to.be.above(15);
    const { safety } = simulation.stages;
    const read = safety.read.bind(safety);
    const stepping = [];
    safety.read = () => {
      const reading = read();
      if (simulation.step < 200) stepping.push(simulation.advance(10));
      return reading;
    };
    while (simulation.tangles.any && simulation.step < 200) {
      await simulation.advance();
      while (stepping.length > 0) await stepping.shift();
    }
    safety.read = read;
    expect(simulation.tangles.any).to.equal(false);
    expect(await simulation.countIntersections()).to.equal(0);
  });

  it('gets its ring back if it has crossed again by the time that a late reply frees it', () => {
    const topology = { rings: [[1], [0, 2], [1, 3], [2]] };
    const rings = new Rings(topology, [0]);
    rings.follow(topology, [], true);
    expect([[...rings.flags], rings.size]).to.deep.equal([[0, 0, 0, 0], 2]);
    rings.follow(topology, [0, 3], true);
    expect([...rings.flags]).to.deep.equal([1, 1, 0, 0]);
    for (const size of [2, 0]) {
      rings.follow(topology, [], true);
      expect(rings.size).to.equal(size);
    }
  });

  it('is left in peace where pins hold it crossed', async () => {
    const pins = [{ kind: 'box', from: [-1, -1, -1], to: [1, 1, 1], text: '' }];
    const simulation = await simulate(joined(table, spike(-0.003)), { pins });
    await run(simulation, 27);
    expect(simulation.tangles.any).to.equal(true);
    expect(simulation.stages.untangler.isPulling).to.equal(false);
    expect(await simulation.countIntersections()).to.equal(3);
  });

  it('is not exempt where it is only nearer than the gap floor, and is parted', async () => {
    const above = sheet(0.1, 0.1, 0.02, { rotation: LEVEL, position: [0.003, 1e-5, 0.004] });
    const pins = [{ kind: 'vertices', indices: [...Array(TABLE).keys()], text: '' }];
    const simulation = await simulate(joined(table, above), { pins });
    expect(simulation.tangles.any).to.equal(false);
    const { positions } = await run(simulation, 5, (s) =>
      expect(findCrossings(s)).to.deep.equal([]),
    );
    expect(meanOf(positions, 1, TABLE)).to.be.above(simulation.world.gapFloor);
  });

  it('does not freeze when it only touches', async () => {
    const simulation = await simulate(joined(table, spike(1e-8)), { floor: 'none', airDensity: 0 });
    expect(simulation.tangles).to.include({ crossings: 0, any: true });
    expect(meanOf((await run(simulation, 10)).positions, 1, 0, TABLE)).to.be.closeTo(-0.054, 0.001);
  });
});
