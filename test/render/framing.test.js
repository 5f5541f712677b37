import { expect } from 'chai';
import { createCloth, RunningCloth } from '../../build/engine.js';
import { boxAround } from '../../src/geometry/surface.ts';
import { boundsFor } from '../../src/render/framing.ts';
import { device } from '../support/device.js';

const SHEET = { shape: 'sheet', size: 0.4, edgeLength: 0.06 };

describe('the automatic camera', () => {
  for (const [name, scene] of Object.entries({
    swing: { ...SHEET, rotation: [-90, 0, 0], pin: 'left' },
    land: { ...SHEET, position: [0, 0.5, 0], rotation: [-60, 0, 0], floor: 0 },
    'be led': { ...SHEET, pins: [{ at: 'top', offset: '0 0 0; 0.2 0.5 0', duration: 1 }] },
  })) {
    it(`frames where the cloth will ${name}`, async () => {
      const cloth = await createCloth(device, scene);
      const { box } = boundsFor(RunningCloth.simulationOf(cloth));
      const start = boxAround((await cloth.snapshot()).positions);
      let [outside, away] = [0, 0];
      const beyond = (outer, { low, high }) =>
        Math.max(...[0, 1, 2].flatMap((k) => [outer.low[k] - low[k], high[k] - outer.high[k]]));
      for (let n = 0; n < 20; n++) {
        await cloth.step(5);
        const now = boxAround((await cloth.snapshot()).positions);
        [outside, away] = [Math.max(outside, beyond(box, now)), Math.max(away, beyond(start, now))];
      }
      cloth.destroy();
      expect(away).to.be.above(0.25);
      expect(outside).to.be.below(0.1);
    });
  }
});
