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

  it('frames the scene from farther off with a narrower field of view', () => {
    const controls = new OrbitControls();
    const seenWith = (fieldOfView) => {
      expect(controls.place({ ...DEFAULT_VIEWING, orbit: [0, 90, 'auto'], fieldOfView })).to.equal(
        true,
      );
      return lensFor(
        { box: { low: [0, -1, 0], high: [0, 1, 0] } },
        1,
        controls.viewpoint([0, 0, 0]),
      );
    };
    const [wide, narrow] = [seenWith(60), seenWith(10)];
    expect(narrow.eye[2] / wide.eye[2]).to.be.closeTo(6.6, 0.01);
    expect(project(narrow, [0, 1, 0])[1]).to.be.closeTo(project(wide, [0, 1, 0])[1], 1e-5);
  });

  it('goes round by itself, and waits for three seconds after the user', () => {
    const controls = new OrbitControls();
    let time = 0;
    const degreesAfter = (seconds) => {
      for (const end = time + 1000 * seconds; time < end;) {
        time += 100;
        controls.viewpoint([0, 0, 0]);
      }
      const { eye } = lensFor(STAGE, 1, controls.viewpoint([0, 0, 0]));
      return (Math.atan2(eye[0], eye[2]) * 180) / Math.PI;
    };
    performance.now = () => time;
    try {
      controls.place({ ...DEFAULT_VIEWING, orbit: [0, 90, 'auto'], rotates: true });
      expect(degreesAfter(8)).to.be.closeTo(-45, 1e-3);
      controls.interact();
      expect(degreesAfter(3)).to.be.closeTo(-45, 1e-3);
      expect(degreesAfter(8)).to.be.closeTo(-90, 1e-3);
    } finally {
      delete performance.now;
    }
  });
});
