import { centreOf, mean, side, startScene } from '../scene.mjs';

/** Flies a flag, and describes the sideways motion of its free end in the last two seconds. */
export async function flag(
  device,
  { size = [1.5, 1], edge = 0.04, seconds = 12, speed = 6, watch } = {},
) {
  const pieces = [{ size, edge, pins: [{ at: [side('left')] }] }];
  const scene = await startScene(device, { pieces, wind: [speed, 0, 0] });
  const isFly = (await scene.points()).map(
    ([x, y]) => x > size[0] / 2 - 1e-6 && Math.abs(y) < size[1] / 8,
  );
  const path = [];
  const after = async (points, time) => {
    path.push([time, ...centreOf(points.filter((_, i) => isFly[i]))]);
    await watch?.(scene, time);
  };
  await scene.run(seconds - 2, { after });
  await scene.run(2, { after, judge: true });
  scene.simulation.destroy();

  const last = path.filter(([time]) => time > seconds - 2);
  const sideways = last.map(([, , , z]) => z);
  const middle = mean(sideways);
  const turns = sideways.filter((z, n) => (z - sideways[n - 1]) * (sideways[n + 1] - z) < 0).length;
  return {
    path: path.map(([time, , , z]) => [time, z]),
    swing: Math.sqrt(mean(sideways.map((z) => (z - middle) ** 2))),
    frequency: turns / 4,
    reach: mean(last.map(([, x]) => x / size[0] + 0.5)),
    crossings: scene.crossings,
  };
}
