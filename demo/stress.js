/**
 * The field's stress scenes, for the demo, `npm run stress` and the tests. `describe(time)` gives each
 * one's description at that time. The tests pass sizes that are quick in software.
 */
import { lathe, ribbon } from './shapes.js';
import { STRIDE, walker } from './walker.js';
import { cape, skirt } from './wardrobe.js';

const NONE = [0, 0, 0];
const within = (value, least, most) => Math.min(Math.max(value, least), most);
const repeat = (count, make) => Array.from({ length: count }, (_, n) => make(n));

/** A level sheet at `height`, turned by `degrees` about the vertical. */
const level = (size, degrees, height) => ({
  shape: 'sheet',
  size,
  rotation: [-90, degrees, 0],
  position: [0, height, 0],
});

/** The pins of two ends that are turned opposite ways by `degrees` each, and each moved `inward`. */
const turnedEnds = (degrees, inward) => [
  { at: 'left', rotation: [-degrees, 0, 0], offset: [inward, 0, 0] },
  { at: 'right', rotation: [degrees, 0, 0], offset: [-inward, 0, 0] },
];

/** Opposite edges turn at ±60°/s for 10 s, with no gravity. */
export const twist = ({ edge = 0.025, speed = 60, seconds = 10 } = {}) => ({
  describe: (time) => ({
    ...{ shape: 'sheet', edgeLength: edge, stretchLimit: 'none', gravity: NONE },
    pins: turnedEnds(speed * Math.min(time, seconds), 0),
  }),
  ...{ seconds, degrees: speed * seconds },
  isTight: (time) => speed * time > 180,
});

/** Three full turns between the ends, while each moves inward, and then back. */
export function wring({ edge = 0.025, turns = 3, winding = 3.6, inward = 0.06 } = {}) {
  const wound = (time) => within(1 - Math.abs(time / winding - 1), 0, 1);
  return {
    describe: (time) => ({
      ...{ shape: 'sheet', size: [1, 0.5], edgeLength: edge, stretchLimit: 'none' },
      pins: turnedEnds(180 * turns * wound(time), inward * wound(time)),
    }),
    ...{ seconds: 2 * winding + 0.3, edge, turns, inward, wound },
    isTight: (time) => turns * wound(time) > 1,
  };
}

/** A sheet falls on a sphere that stands on the floor and turns at 180°/s. */
export const sphere = ({ edge = 0.02, landing = 0.7, turning = 3 } = {}) => ({
  describe: (time) => ({
    ...{ floor: 0, friction: 0.4, edgeLength: edge },
    pieces: [level(1, 0, 0.42)],
    colliders: [
      {
        ...{ shape: 'sphere', size: 0.4, position: [0, 0.2, 0], friction: 0.4 },
        rotation: [0, 180 * Math.max(time - landing, 0), 0],
      },
    ],
  }),
  ...{ seconds: landing + turning, landing, degrees: 180 * turning },
});

/** A rod pushes three sheets through a funnel at 0.3 m/s. */
export function funnel({ size = 0.4, edge = 0.016, speed = 0.3, travel = 0.5 } = {}) {
  const spout = -0.16;
  const profile = [
    [0.3, 0.02],
    [0.12, -0.08],
    [0.085, -0.12],
    [0.085, spout],
  ];
  const src = lathe(profile, 24);
  const rodAt = (time) => [0, 0.34 - Math.min(speed * time, travel), 0];
  return {
    describe: (time) => ({
      ...{ floor: -0.55, edgeLength: edge, thickness: edge / 8, friction: 0.1 },
      pieces: repeat(3, (n) => level(size, 30 * n, 0.02 + 0.005 * n)),
      colliders: [
        { shape: 'capsule', size: '4cm 0.6', position: rodAt(time), friction: 0.1 },
        { src, friction: 0.1 },
      ],
    }),
    ...{ seconds: travel / speed + 0.1, spout },
  };
}

/** Two ribbons in a reef knot are pulled tight at ±0.1 m/s, and held. */
export function knot({ edge = 0.007, speed = 0.1, holding = 1 } = {}) {
  const [half, width, tail, pull] = [0.08, 0.024, 0.2, 0.13];
  // Seen from above it is a loop with two tails. It goes under, over and under the other ribbon,
  // which is the same turned round.
  const loop = (along) => {
    const angle = Math.PI * (2 * along - 1);
    const x = (half + tail) * Math.cos(angle / 2) - tail;
    const spread = 0.016 + 0.05 * within((x + half) / (2 * half), 0, 1) ** 1.5;
    const z = spread * Math.tanh(6 * Math.sin(angle / 2));
    return [x, 0.85 * width * Math.cos(Math.PI * within(x / (0.8 * half), -1, 1)), z];
  };
  const src = ribbon(loop, width, edge);
  const pulled = (time) => Math.min(speed * time, pull);
  return {
    describe: (time) => ({
      ...{ gravity: NONE, edgeLength: 'source', thickness: edge / 4 },
      pieces: repeat(2, (n) => ({
        ...{ src, rotation: [0, 0, 180 * n] },
        pins: [{ at: 'left', offset: [(2 * n - 1) * pulled(time), 0, 0] }],
      })),
    }),
    ...{ seconds: pull / speed + holding, settled: pull / speed + holding / 2, width },
    isTight: (time) => pulled(time) > 0.6 * pull,
  };
}

/** Layers fall on a cylinder. */
export function stack({ layers = 12, size = 0.28, edge = 0.02, seconds = 1.5 } = {}) {
  const thickness = edge / 5;
  return {
    describe: () => ({
      ...{ floor: -0.1, edgeLength: edge, thickness, friction: 0.5 },
      pieces: repeat(layers, (n) => level(size, 37 * n, 0.11 + 0.6 * edge * n)),
      colliders: [{ shape: 'capsule', size: [0.2, 0.2, 0.6] }],
    }),
    ...{ seconds, thickness },
  };
}

/** A figure walks in a skirt and a cape. After two thirds of the time it is put across the room, facing the other way. */
export function walk({ edge = 0.02, cell = 0.018, seconds = 3 * STRIDE } = {}) {
  const src = URL.createObjectURL(walker(cell));
  const pieces = [
    { src: skirt(), pins: [{ at: 'top', follow: 'figure' }] },
    { src: cape(), pins: [{ at: 'top', follow: 'figure', joint: 'chest' }] },
  ];
  const across = { position: [3, 0, 1], rotation: [0, 180, 0] };
  return {
    describe: (time) => ({
      ...{ floor: 0, edgeLength: edge, pieces },
      colliders: [
        { id: 'figure', src, animation: 'Walk', ...(time > (2 / 3) * seconds && across) },
      ],
    }),
    ...{ seconds, across },
  };
}

export const STRESS = { twist, wring, sphere, funnel, knot, stack, walk };
