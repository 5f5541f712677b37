import { expect } from 'chai';
import { lensFor, project } from '../../src/render/camera.ts';
import { OrbitControls } from '../../src/render/orbit-controls.ts';
import { DEFAULT_VIEWING } from '../../src/scene/viewing.ts';

const STAGE = { box: { low: [-2, -1, -0.1], high: [2, 1, 0.1] } };

function controlsAt(orbit) {
  const controls = new OrbitControls();
  controls.place({ ...DEFAULT_VIEWING, orbit });
  return { controls, lens: () => lensFor(STAGE, 1.5, controls.viewpoint([0, 0, 0])) };
}

describe('the orbit controls', () => {
  it('shows the whole scene from one distance, while a page animates theta', () => {
    const distances = new Set();
    for (let theta = 0; theta < 360; theta += 7) {
      const lens = controlsAt([theta, 60, 'auto']).lens();
      distances.add(Math.hypot(...lens.eye).toFixed(6));
      for (let corner = 0; corner < 8; corner++) {
        const point = STAGE.box.high.map((side, k) => (corner & (1 << k) ? side : -side));
        for (const value of project(lens, point)) expect(value).to.be.within(-1, 1);
      }
    }
    expect(distances.size).to.equal(1);
  });

  it('stops at the poles and at the ends of its zoom, and answers at once on the way back', () => {
    const { controls, lens } = controlsAt([0, 90, { metres: 10 }]);
    controls.move({ turn: [0, -100], zoom: 1e-9 }, false);
    lens().eye.forEach((value, k) => expect(value).to.be.closeTo([0, 1, 0][k], 1e-9));
    controls.move({ turn: [0, 0.5], zoom: 2 }, false);
    lens().eye.forEach((value, k) => expect(value).to.be.closeTo([0, 0, 2][k], 1e-9));
  });

  it('glides to where a jump would take it, and then rests', async () => {
    const [eased, direct] = [0, 1].map(() => controlsAt([0, 90, 'auto']));
    eased.controls.move({ turn: [0.25, 0] }, true);
    direct.controls.move({ turn: [0.25, 0] }, false);
    expect([eased.controls.moving, direct.controls.moving]).to.deep.equal([true, false]);
    expect(eased.lens().eye).to.not.deep.equal(direct.lens().eye);
    while (eased.controls.moving) await new Promise((resolve) => setTimeout(resolve, 50));
    expect(eased.lens()).to.deep.equal(direct.lens());
  });
});
