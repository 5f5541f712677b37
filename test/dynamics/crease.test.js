import { expect } from 'chai';
import { folding } from '../../bench/experiments/crease.mjs';
import { device } from '../support/device.js';

describe('a strip that is folded, held and let go', () => {
  const fold = async (crease, angles) => {
    const { results, crossings } = await folding(device, { crease, angles });
    expect(crossings).to.equal(0);
    return results.map(({ kept }) => kept);
  };

  it('springs back with no crease', async () => {
    expect((await fold(0, [150]))[0]).to.be.within(-4, 4);
  });

  it('keeps most of a tight fold with a crease of 1, and none of a gentle bend', async () => {
    const [gentle, tight, flattened] = await fold(1, [6, 150, 0]);
    expect(gentle).to.be.within(-2, 2);
    expect(tight).to.be.within(105, 150);
    expect(flattened, 'the moment has a loop').to.be.within(15, 40);
  });
});
