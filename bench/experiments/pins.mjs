import { corner, distance, startScene } from '../scene.mjs';

/** Carries a sheet round a circle by one corner at 1 m/s. Returns the pin's largest error. */
export async function movingPin(device, { size = 0.2, edge = 0.02, seconds = 0.6 } = {}) {
  const pin = { at: [corner('top', 'left')] };
  const scene = await startScene(device, { pieces: [{ size: [size, size], edge, pins: [pin] }] });
  const [start] = await scene.points();
  const radius = size / 2;
  let error = 0;
  await scene.run(seconds, {
    judge: true,
    before(time) {
      pin.offset = [radius * Math.sin(time / radius), 0, radius * (1 - Math.cos(time / radius))];
    },
    after([point]) {
      error = Math.max(
        error,
        distance(
          point,
          start.map((x, k) => x + pin.offset[k]),
        ),
      );
    },
  });
  scene.simulation.destroy();
  return { error, crossings: scene.crossings };
}
