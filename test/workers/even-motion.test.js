import { expect } from 'chai';
import { centreOf, side, startScene } from '../../bench/scene.mjs';
import { device } from '../support/device.js';
import { after, play } from '../support/playback.js';

const SHEET = { size: [0.1, 0.1], edge: 0.05 };
const SPEED = 0.3;

const changesOf = (values) => values.slice(1).map((value, n) => value - values[n]);

describe('motion on a display', () => {
  for (const rate of [60, 90, 120, 144]) {
    it(`is even at ${rate} Hz, for a falling sheet and for what a script moves once a frame`, async () => {
      const [pin, ball] = [
        { at: [side('top')] },
        { kind: 'sphere', size: [0.1, 0.1, 0.1], position: [0, 0, 2] },
      ];
      const scene = await startScene(device, {
        pieces: [
          { ...SHEET, pins: [pin] },
          { ...SHEET, position: [1, 0, 0] },
        ],
        ...{ colliders: [ball], floor: 'none', airDensity: 0 },
      });
      const { simulation } = scene;
      const count = simulation.gpuCloth.cloth.pieces[0].vertices.end;
      const seen = { pin: [], ball: [], fall: [], pinSpeed: [] };
      for (const [n, { steps, timestep }] of after(1000, play({ rate, stamp: Math.round }))
        .slice(0, 10)
        .entries()) {
        const x = (SPEED * (n + 1)) / rate;
        [pin.offset, ball.position] = [
          [x, 0, 0],
          [x, 0, 2],
        ];
        await scene.update();
        await simulation.advance(steps, timestep);
        const [points, { poses, pieces }] = [await scene.points(), await simulation.save()];
        seen.pin.push(points[0][0]);
        seen.ball.push(poses[0].position[0]);
        seen.fall.push(centreOf(points.slice(count))[1]);
        seen.pinSpeed.push(pieces[0].from.velocities[0]);
      }
      simulation.destroy();
      for (const move of [...changesOf(seen.pin), ...changesOf(seen.ball)]) {
        expect(move * rate).to.be.closeTo(SPEED, 0.05 * SPEED);
      }
      // A pin that jumped in a frame's first step would stand still in its last.
      for (const speed of seen.pinSpeed.slice(1)) expect(speed).to.be.closeTo(SPEED, 0.05 * SPEED);
      changesOf(seen.fall).forEach((drop, n) => {
        const steps = rate === 60 ? 2 : 1;
        const theory = (9.81 * (n + 1.5 + 0.5 / steps)) / rate ** 2;
        expect(-drop).to.be.closeTo(theory, 0.05 * theory);
      });
    });
  }

  it("spreads a collider's move over the steps of a frame", async () => {
    const ball = { kind: 'box', size: [0.1, 0.1, 0.1], position: [0, 0, 2] };
    const scene = await startScene(device, { pieces: [SHEET], colliders: [ball] });
    const { colliders } = scene.simulation;
    Object.assign(ball, { position: [0.03, 0, 2], rotation: [0, 9, 0] });
    await scene.update();
    const travels = [1 / 3, 1 / 2, 1].map((share) => colliders.advance(share));
    scene.simulation.destroy();
    expect(travels[0]).to.be.above(0.01);
    for (const travel of travels) expect(travel).to.be.closeTo(travels[0], 1e-9);
  });
});
