/** Garments for a woman 1.77 m tall, who stands on the origin in a T pose and faces +Z. They can be worn together. Each is the address of an OBJ file. */
import { blend, limb, meshOf } from './implicit.js';
import { addressOf, patch, profileAt } from './shapes.js';

/** [height, half width, half depth, z of the middle], from the hem up. */
const SKIRT = [
  [0.6, 0.33, 0.31, -0.03],
  [0.8, 0.275, 0.22, -0.03],
  [0.95, 0.228, 0.155, -0.036],
  [1.04, 0.192, 0.138, -0.026],
  [1.12, 0.138, 0.1, 0.007],
];
const SHIRT = [
  [1.04, 0.215, 0.16, -0.026],
  [1.16, 0.17, 0.13, 0.005],
  [1.32, 0.185, 0.165, 0.008],
  [1.4, 0.19, 0.145, -0.015],
  [1.47, 0.14, 0.1, -0.042],
  [1.52, 0.08, 0.075, -0.045],
];

const asFile = ({ points, faces }) => addressOf(points, faces);
const sectionAt = (profile, y) => [1, 2, 3].map((column) => profileAt(profile, y, column));

/** To the knee. It is held at its top. */
export function skirt() {
  const [hem, waist] = [SKIRT[0][0], SKIRT.at(-1)[0]];
  const mesh = patch(72, 26, (u, v) => {
    const y = waist + v * (hem - waist);
    const [width, depth, middle] = sectionAt(SKIRT, Math.max(y, hem));
    const angle = 2 * Math.PI * (u % 1);
    return [width * Math.sin(angle), y, middle + depth * Math.cos(angle)];
  });
  return asFile(mesh);
}

/** It needs no pins. */
export function tShirt() {
  const sleeves = limb([-0.5, 1.405, -0.053, 0.072], [0.5, 1.405, -0.053, 0.072]);
  const field = ([x, y, z]) => {
    const [width, depth, middle] = sectionAt(SHIRT, Math.min(y, SHIRT.at(-1)[0]));
    const trunk = (Math.hypot(x / width, (z - middle) / depth) - 1) * depth;
    return blend(trunk, sleeves([x, y, z]), 0.04);
  };
  return asFile(meshOf(field, [-0.34, SHIRT[0][0], -0.22], [0.34, SHIRT.at(-1)[0], 0.22], 0.0125));
}

/** It hangs from an arc behind the neck, and is held at its top. */
export function cape() {
  const mesh = patch(36, 48, (u, v) => {
    const [angle, shoulder] = [2.2 * (u - 0.5), 1 - Math.exp(-7 * v)];
    const width = 0.12 + 0.14 * shoulder + 0.12 * v;
    const depth = 0.065 + 0.1 * shoulder + 0.16 * v;
    return [width * Math.sin(angle), 1.53 - 0.85 * v, -0.095 - depth * Math.cos(angle)];
  });
  return asFile(mesh);
}
