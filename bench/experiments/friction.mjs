import { box, centreOf, distance, G, LEVEL, most, movesOf, startScene } from '../scene.mjs';

const radians = (degrees) => (degrees * Math.PI) / 180;

export const inclineTheory = (degrees, friction) =>
  Math.max(G * (Math.sin(radians(degrees)) - friction * Math.cos(radians(degrees))), 0);

/** What a patch at height 0 slides on, which runs from x = −0.1 to 0.3 or more. */
const GROUNDS = {
  floor: () => ({ floor: 0 }),
  collider: (patch, friction) => ({
    colliders: [
      {
        kind: 'box',
        size: [0.8, 0.02, 0.3],
        position: [0.3, -0.01 - patch.edge / 10, 0],
        friction,
      },
    ],
  }),
  cloth: (patch, friction) => {
    const pins = [{ at: [box([-1, -1, -1], [1, 1, 1])] }];
    const position = [0.1, -(patch.thickness ?? 0.7 * patch.edge), 0];
    return {
      pieces: [patch, { ...patch, size: [0.4, 0.14], position, fabric: { friction }, pins }],
    };
  },
};

/**
 * Lets a patch settle on level ground, tilts gravity, and returns how far it goes in 0.3 s and its
 * acceleration in that time. `groundFriction` is that of the other surface.
 */
export async function incline(
  device,
  { degrees, on, friction = 0.5, groundFriction = friction, edge = 0.02, thickness },
) {
  const patch = { size: [0.1, 0.1], edge, thickness, rotation: LEVEL, fabric: { friction } };
  const description = { pieces: [patch], floor: 'none', ...GROUNDS[on](patch, groundFriction) };
  const scene = await startScene(device, description);
  const { end } = scene.simulation.gpuCloth.cloth.pieces[0].vertices;
  const after = async (seconds) => centreOf((await scene.run(seconds)).slice(0, end));
  const start = await after(0.2);
  description.gravity = [G * Math.sin(radians(degrees)), -G * Math.cos(radians(degrees)), 0];
  const [first, second, third] = [await after(0.1), await after(0.1), await after(0.1)];
  scene.simulation.destroy();
  return {
    travel: distance(start, third),
    acceleration: (third[0] - 2 * second[0] + first[0]) / 0.1 ** 2,
  };
}

/** Drops a strip, lets the pile settle, and returns how far it moves after that. */
export async function pile(
  device,
  { size = [0.2, 0.8], edge = 0.015, settle = 3, seconds = 3 } = {},
) {
  const scene = await startScene(device, { pieces: [{ size, edge, rotation: [6, 0, 0] }] });
  const settled = await scene.run(settle, { judge: true });
  const end = await scene.run(seconds);
  const { contacts } = scene.simulation.takeStatistics();
  scene.simulation.destroy();
  return {
    creep: most(movesOf(settled, end)),
    slump: centreOf(settled)[1] - centreOf(end)[1],
    contacts,
    crossings: scene.crossings,
  };
}
