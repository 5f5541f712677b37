import { centreOf, LEVEL, most, movesOf, side, startScene } from '../scene.mjs';

/**
 * Drops sheets on one another, each turned by `turn` degrees more, and then pulls the bottom one out
 * at 1 m/s. Returns the gaps, how still the stack was, and how far each sheet went.
 */
export async function layers(device, options = {}) {
  const { count = 5, size = 0.2, edge = 0.02, thickness = 0.002, turn = 17, settle = 1 } = options;
  const pieces = Array.from({ length: count }, (_, n) => ({
    ...{ size: [size, size], edge, thickness, pins: [] },
    rotation: [LEVEL[0], turn * n, 0],
    position: [0, (thickness + edge / 2) * n, 0],
  }));
  const scene = await startScene(device, { pieces, floor: 0 });
  const sheetsOf = (points) =>
    scene.simulation.gpuCloth.cloth.pieces.map(({ vertices }) =>
      points.slice(vertices.start, vertices.end),
    );
  const settled = await scene.run(settle, { judge: true });
  const still = await scene.run(0.1);
  const heights = sheetsOf(still).map(
    (points) => centreOf(points.filter(([x, , z]) => Math.hypot(x, z) < size / 4))[1],
  );

  const pin = { at: [side('right')] };
  const began = scene.simulation.time;
  pieces[0].pins.push(pin);
  const pulled = await scene.run(1.8 * size, {
    judge: true,
    before: (time) => (pin.offset = [time - began, 0, 0]),
  });
  scene.simulation.destroy();
  return {
    gaps: heights.slice(1).map((height, n) => height - heights[n]),
    creep: most(movesOf(settled, still)),
    travels: sheetsOf(pulled).map((points) => centreOf(points)[0]),
    crossings: scene.crossings,
  };
}
