/** Bends a weightless strip into an arc, and lets it go. */
import { box, centreOf, LEVEL, startScene } from '../scene.mjs';

/** The length between the two clamps, and that of each. */
const [FREE, CLAMP] = [0.06, 0.012];

/**
 * Takes the strip through the `angles` between its ends, in degrees. At each it is held, and is let go on
 * trial. Returns the `curvature` at each, in 1/m, the `kept` angle, and the `moment` over the bending
 * stiffness, which is the curvature that springs back.
 */
export async function folding(device, { crease, angles, edge = 0.006 }) {
  const outer = FREE / 2 + CLAMP;
  const clampAt = (side) => ({ at: [box([side * (FREE / 2 - 1e-4), -1, -1], [side, 1, 1])] });
  const [fixed, moving] = [clampAt(-1), clampAt(1)];
  const pins = [fixed, moving];
  const fabric = { crease, bendStiffness: 2e-4, damping: 60 };
  const piece = { size: [2 * outer, 0.02], edge, rotation: LEVEL, fabric, pins };
  const scene = await startScene(device, { pieces: [piece], gravity: [0, 0, 0], floor: 'none' });
  const start = await scene.points();
  const between = (from, to) => (points) =>
    centreOf(points.filter((_, i) => start[i][0] > from && start[i][0] < to));
  const [root, tip] = [between(FREE / 2 - 1e-4, outer - CLAMP / 3), between(outer - 1e-4, 1)];
  const bendTo = (degrees) => {
    const angle = (degrees * Math.PI) / 180 || 1e-9;
    const [cos, sin, radius] = [Math.cos(angle), Math.sin(angle), FREE / angle];
    const end = [radius * sin + (CLAMP / 2) * cos, radius * (1 - cos) + (CLAMP / 2) * sin];
    Object.assign(moving, {
      rotation: [0, 0, degrees],
      offset: [end[0] - FREE - CLAMP / 2, end[1], 0],
    });
  };

  const results = [];
  const perDegree = Math.PI / 180 / FREE;
  let now = 0;
  for (const angle of angles) {
    while (now !== angle) {
      bendTo((now += Math.min(Math.max(angle - now, -5), 5)));
      await scene.run(0.01);
    }
    await scene.run(0.1, { judge: true });
    const held = await scene.simulation.save();
    pins.pop();
    const points = await scene.run(0.8);
    const [from, to] = [root(points), tip(points)];
    const kept = (Math.atan2(to[1] - from[1], to[0] - from[0]) * 180) / Math.PI;
    results.push({ angle, kept, curvature: perDegree * angle, moment: perDegree * (angle - kept) });
    pins.push(moving);
    await scene.update();
    await scene.simulation.reset(held);
  }
  scene.simulation.destroy();
  return { results, crossings: scene.crossings };
}
