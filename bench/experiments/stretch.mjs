import { G, least, mean, side, startScene } from '../scene.mjs';

/** How much a sheet of length 1 m lengthens when it hangs by its top edge, over that length. */
export async function hanging(device, { fabric, width = 0.1, edge = 0.02, seconds = 2 }) {
  const pieces = [{ size: [width, 1], edge, fabric, pins: [{ at: [side('top')] }] }];
  const scene = await startScene(device, { pieces });
  const lengths = [];
  await scene.run(seconds / 2);
  await scene.run(seconds / 2, { after: (p) => lengths.push(0.5 - least(p.map(([, y]) => y))) });
  scene.simulation.destroy();
  return mean(lengths) - 1;
}

export const hangingTheory = ({ density, stretchStiffness }) =>
  (density * G) / (2 * stretchStiffness[0]);
