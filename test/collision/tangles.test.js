import { expect } from 'chai';
import { findCrossings } from '../../src/mesh/intersections.ts';
import { pointAt } from '../../src/mesh/vector.ts';
import { run, scripted, simulate } from '../support/gpu.js';
import { joined, LEVEL, meanOf, sheet, surfaceOf } from '../support/meshes.js';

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

async function spiked(tip) {
  const script = scripted();
  const pins = [{ kind: 'vertices', indices: [...Array(TABLE).keys()], text: '' }];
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
    const { simulation, push } = await spiked(-0.003);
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

  it('does not freeze when it only touches', async () => {
    const simulation = await simulate(joined(table, spike(1e-8)), { floor: 'none', airDensity: 0 });
    expect(simulation.tangles).to.include({ crossings: 0, any: true });
    expect(meanOf((await run(simulation, 10)).positions, 1, 0, TABLE)).to.be.closeTo(-0.054, 0.001);
  });
});
