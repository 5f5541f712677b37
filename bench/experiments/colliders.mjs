import { centreOf, G, least, LEVEL, mean, most, startScene } from '../scene.mjs';

/** Two triangles: a plate with no thickness and no inside. */
const plateOf = (half) => ({
  positions: Float64Array.of(-half, 0, -half, half, 0, -half, half, 0, half, -half, 0, half),
  indices: Uint32Array.of(0, 2, 1, 0, 3, 2),
});

/** Drops a sheet in a vacuum so that it hits a thin plate at `speed`. */
export async function impact(device, { speed = 10, size = 0.3, edge = 0.01, gravity = G } = {}) {
  const position = [0, speed ** 2 / (2 * gravity), 0];
  const scene = await startScene(device, {
    pieces: [{ size: [size, size], edge, rotation: [-80, 0, 5], position }],
    colliders: [{ mesh: plateOf(2 * size) }],
    ...{ floor: 'none', airDensity: 0, gravity: [0, -gravity, 0] },
  });
  let [fastest, lowest, height] = [0, Infinity, position[1]];
  const after = (points) => {
    const next = centreOf(points)[1];
    fastest = Math.max(fastest, (height - next) / scene.simulation.settings.timestep);
    lowest = Math.min(lowest, least(points.map(([, y]) => y)));
    height = next;
  };
  await scene.run(speed / gravity - 0.05, { after });
  await scene.run(0.3, { after, judge: true });
  scene.simulation.destroy();
  return { fastest, lowest, height, crossings: scene.crossings };
}

/** A sheet falls on a sphere that stands on the floor and turns at 180°/s. */
export async function rotatingSphere(
  device,
  { size = 1, edge = 0.02, settle = 0.7, seconds = 3, watch } = {},
) {
  const diameter = 0.4 * size;
  const sphere = {
    kind: 'sphere',
    friction: 0.4,
    size: Array(3).fill(diameter),
    position: [0, diameter / 2, 0],
  };
  const piece = { size: [size, size], edge, rotation: LEVEL, position: [0, 1.05 * diameter, 0] };
  const scene = await startScene(device, {
    pieces: [{ ...piece, fabric: { friction: 0.4 } }],
    colliders: [sphere],
    floor: 0,
  });
  const bearing = ([x, , z]) => Math.atan2(-z, x);
  let previous = await scene.run(settle, { judge: true });
  const radii = previous.map(([x, , z]) => Math.hypot(x, z));
  const turned = previous.map(() => 0);
  await scene.run(seconds, {
    judge: true,
    before: (time) => (sphere.rotation = [0, 180 * (time - settle), 0]),
    async after(points, time) {
      points.forEach((point, i) => {
        const change = bearing(point) - bearing(previous[i]);
        turned[i] += (Math.atan2(Math.sin(change), Math.cos(change)) * 180) / Math.PI;
      });
      previous = points;
      await watch?.(scene, time);
    },
  });
  scene.simulation.destroy();
  const onTop = (_, i) => radii[i] > diameter / 8 && radii[i] < diameter / 4;
  const atHem = (_, i) => radii[i] > 0.85 * most(radii);
  return {
    top: mean(turned.filter(onTop)),
    hem: mean(turned.filter(atHem)),
    crossings: scene.crossings,
  };
}

/** A press comes down through layers that lie on a slab, waits, and goes back up. */
export async function crush(
  device,
  { layers = 3, size = 0.2, edge = 0.02, hold = 0.3, rest = 1 } = {},
) {
  const raised = 0.045 + layers * edge;
  const press = { kind: 'box', size: [0.6 * size, 0.05, 0.6 * size], position: [0, raised, 0] };
  const scene = await startScene(device, {
    pieces: Array.from({ length: layers }, (_, n) => {
      return {
        size: [size, size],
        edge,
        rotation: [-90, 20 * n, 0],
        position: [0, edge * (0.2 + 0.7 * n), 0],
      };
    }),
    colliders: [press, { kind: 'box', size: [3 * size, 0.05, 3 * size], position: [0, -0.025, 0] }],
    floor: 'none',
  });
  const moveTo = (height) => () => {
    const [, y] = press.position;
    press.position = [0, y + Math.min(Math.max(height - y, -0.005), 0.005), 0];
  };
  const travel = (raised + 0.01) / 0.5;
  await scene.run(travel + hold, { before: moveTo(-0.01), judge: true });
  const crushed = scene.simulation.takeStatistics();
  await scene.run(travel + rest, { before: moveTo(raised), judge: true });
  const released = scene.simulation.takeStatistics();
  scene.simulation.destroy();
  return { crushed, released, warnings: scene.warnings, crossings: scene.crossings };
}
