import { expect } from 'chai';
import { repeatStress, runStress } from '../../bench/stress/run.mjs';
import { STRESS } from '../../demo/stress.js';
import { device } from '../support/device.js';

const SMALL = {
  twist: { edge: 0.1, speed: 400, seconds: 0.6 },
  wring: { edge: 0.07, turns: 2, winding: 0.5 },
  sphere: { edge: 0.09, landing: 0.2, turning: 0.4 },
  funnel: { size: 0.25, edge: 0.045, speed: 0.7, travel: 0.3 },
  knot: { edge: 0.014, speed: 0.3, holding: 0.4 },
  stack: { layers: 10, size: 0.1, edge: 0.035, seconds: 0.7 },
  walk: { edge: 0.045, cell: 0.03, seconds: 1.8 },
};

/** Between them they have thin layers, colliders, splits, the hard phase and full lists. */
const REPEATED = ['wring', 'funnel'];

describe('a small stress scene', () => {
  for (const [name, size] of Object.entries(SMALL)) {
    const again = REPEATED.includes(name) ? ', and ends in the same bits each time' : '';
    it(`${name} reaches its goal, and never intersects${again}`, async () => {
      const scene = STRESS[name](size);
      const { intersections, reached, achieved, hash } = await runStress(device, name, scene);
      expect(intersections).to.equal(0);
      expect(reached, achieved).to.equal(true);
      if (REPEATED.includes(name)) expect(await repeatStress(device, scene)).to.equal(hash);
    });
  }
});
