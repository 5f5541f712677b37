/** Generates a figure that walks on the spot, as a GLB file. It starts in a T pose, and the garments of `wardrobe.js` fit it. */
import { glb } from './glb.js';
import { blend, limb, meshOf } from './implicit.js';
import { sample } from './shapes.js';

const TURN = 2 * Math.PI;
/** Seconds for two strides. */
export const STRIDE = 1.2;

/** Each bone's name, its parent's, and its two ends with their radii. It turns about the first. */
const sideOf = (side, x) => [
  [`arm.${side}`, 'chest', [0.15 * x, 1.405, -0.05, 0.05], [0.43 * x, 1.405, -0.053, 0.036]],
  [
    `forearm.${side}`,
    `arm.${side}`,
    [0.43 * x, 1.405, -0.053, 0.036],
    [0.68 * x, 1.405, -0.053, 0.024],
  ],
  [
    `hand.${side}`,
    `forearm.${side}`,
    [0.68 * x, 1.405, -0.053, 0.024],
    [0.77 * x, 1.405, -0.053, 0.03],
  ],
  [`thigh.${side}`, 'hips', [0.09 * x, 0.94, -0.03, 0.092], [0.1 * x, 0.52, -0.02, 0.053]],
  [`shin.${side}`, `thigh.${side}`, [0.1 * x, 0.52, -0.02, 0.053], [0.1 * x, 0.08, -0.045, 0.033]],
  [`foot.${side}`, `shin.${side}`, [0.1 * x, 0.06, -0.05, 0.04], [0.1 * x, 0.035, 0.09, 0.028]],
];
const BONES = [
  ['hips', undefined, [0, 0.99, -0.025, 0.1], [0, 1.12, 0.005, 0.08]],
  ['chest', 'hips', [0, 1.14, 0.005, 0.08], [0, 1.34, -0.005, 0.105]],
  ['neck', 'chest', [0, 1.44, -0.04, 0.042], [0, 1.58, -0.03, 0.038]],
  ['head', 'neck', [0, 1.63, -0.005, 0.068], [0, 1.68, -0.02, 0.085]],
  ...sideOf('L', 1),
  ...sideOf('R', -1),
];
const numberOf = (name) => BONES.findIndex(([each]) => each === name);
const FIELDS = BONES.map(([, , from, to]) => limb(from, to));
const SHOULDERS = limb([-0.12, 1.39, -0.04, 0.055], [0.12, 1.39, -0.04, 0.055]);

/** The two sides are blended with the trunk and not with one another, so that no web grows between the legs. */
function field(point) {
  const [hips, chest, neck, head, ...sides] = FIELDS.map((each) => each(point));
  const trunk = [chest, SHOULDERS(point), neck, head].reduce((a, b) => blend(a, b, 0.03), hips);
  return blend(trunk, Math.min(...sides), 0.03);
}

/** The four nearest bones, and weights that fade over a few centimetres. */
function skinAt(point) {
  const near = FIELDS.map((each, joint) => [joint, Math.exp(-each(point) / 0.012)])
    .sort((a, b) => b[1] - a[1])
    .slice(0, 4);
  const total = near.reduce((sum, [, weight]) => sum + weight, 0);
  return {
    joints: near.map(([joint]) => joint),
    weights: near.map(([, weight]) => weight / total),
  };
}

/** The quaternion of a turn about Z, and then about X or Y, in degrees. */
function turned({ x = 0, y = 0, z = 0 }) {
  const [s, c] = [Math.sin, Math.cos].map((f) =>
    [x + y, z].map((angle) => f((angle * Math.PI) / 360)),
  );
  const [along, across] = [s[0] * c[1], s[0] * s[1]];
  return [...(y ? [across, along] : [along, -across]), c[0] * s[1], c[0] * c[1]];
}

/** For each bone that moves, its turn at that share of the cycle. */
function gaitAt(share) {
  const sides = Object.entries({ L: 1, R: -1 }).flatMap(([side, x]) => {
    const phase = TURN * share + (x < 0 ? Math.PI : 0);
    const knee = 6 + 48 * Math.max(Math.cos(phase + 0.5), 0) ** 2;
    return [
      [`thigh.${side}`, { x: -7 - 22 * Math.sin(phase) }],
      [`shin.${side}`, { x: knee }],
      [`foot.${side}`, { x: 6 * Math.sin(phase) - 4 }],
      [`arm.${side}`, { z: -69 * x, x: 18 * Math.sin(phase) }],
      [`forearm.${side}`, { y: -x * (20 - 10 * Math.sin(phase)) }],
    ];
  });
  const twist = 5 * Math.sin(TURN * share);
  return [...sides, ['hips', { y: -twist }], ['chest', { y: 2 * twist }], ['neck', { y: -twist }]];
}

/** `cell` is about the length of its edges. Its one clip is "Walk". */
export function walker(cell = 0.018) {
  const { points, faces } = meshOf(field, [-0.83, -0.03, -0.17], [0.83, 1.8, 0.17], cell);
  const joints = BONES.map(([name, parent, from]) => ({
    name,
    place: from.slice(0, 3),
    parent: numberOf(parent),
  }));
  const gaits = sample(36, gaitAt);
  const bob = (share) => [0, 0.972 + 0.018 * Math.cos(2 * TURN * share), -0.025];
  const channels = [
    { node: 0, path: 'translation', values: sample(36, bob) },
    ...gaits[0].map(([name], n) => ({
      node: numberOf(name),
      path: 'rotation',
      values: gaits.map((gait) => turned(gait[n][1])),
    })),
  ];
  const clip = { name: 'Walk', times: sample(36, (share) => STRIDE * share), channels };
  const surface = {
    baseColorFactor: [0.62, 0.47, 0.33, 1],
    metallicFactor: 0,
    roughnessFactor: 0.55,
  };
  const parts = [{ faces, material: { pbrMetallicRoughness: surface } }];
  return glb({ points, rig: { joints, skins: points.map(skinAt), clip } }, parts);
}
