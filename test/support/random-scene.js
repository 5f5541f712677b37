import { meshShape, solidShape } from '../../src/mesh/collider-shape.ts';
import { makeBox } from '../../src/mesh/solids.ts';
import { deformed, joined, LEVEL, shaken, sheet, surfaceOf } from './meshes.js';

const EDGE = 0.02;
const WHOLE = [1, 1, 1];

/** In the form that `startScene` takes. Each reaches at most 30 mm from its origin. */
const SOLIDS = [
  { kind: 'sphere', size: [0.06, 0.06, 0.06] },
  { kind: 'capsule', size: [0.004, 0.06, 0.004] },
  { mesh: makeBox([0.02, 0.05, 0.02]) },
  // prettier-ignore
  { mesh: surfaceOf([[0, 0.03, 0], [-0.005, -0.029, 0], [0.005, -0.029, 0]], [[0, 1, 2]]) },
];

export const shapeOf = (solid) =>
  solid.mesh ? meshShape(solid.mesh, WHOLE) : solidShape(solid, WHOLE);

/** Two or three wavy, uneven layers a thin gap apart, with a collider close under them and maybe one over. */
export function randomScene(random) {
  const upTo = (count) => Math.floor((count * (random() + 1)) / 2);
  const layers = 2 + upTo(2);
  const thickness = 0.001 + 0.001 * Math.abs(random());
  const wave = 0.0003 * random();
  const layer = (n) => {
    const flat = sheet(0.06, 0.05, EDGE, {
      rotation: LEVEL,
      position: [0.01 * random(), 0, 0.01 * random()],
    });
    const height = 1.2 * n * thickness;
    return deformed(shaken(flat, 0.003, upTo(1000)), ([x, , z]) => [
      x,
      height + wave * Math.sin(90 * x),
      z,
    ]);
  };
  const collider = (y) => ({
    ...SOLIDS[upTo(SOLIDS.length)],
    position: [0.01 * random(), y, 0.01 * random()],
  });
  return {
    surface: joined(...Array.from({ length: layers }, (_, n) => layer(n))),
    colliders: [-0.033, 0.04].slice(0, 1 + upTo(2)).map(collider),
    thickness,
    layers,
  };
}
