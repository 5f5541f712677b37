/**
 * The benchmark's scenes. `describe(options)` gives what `startScene` takes. `scale` multiplies the
 * vertices along each side of a mesh.
 */
import { FABRICS } from '../../build/engine.js';
import { walker } from '../../demo/walker.js';
import { skirt, tShirt } from '../../demo/wardrobe.js';
import { G, LEVEL, side } from '../scene.mjs';
import { dress, EDGE, grid, torso } from './meshes.mjs';

const TURN = 2 * Math.PI;
const scaled = (count, scale) => Math.max(Math.round(count * scale), 3);

/** A strip has all but landed by then. Its later steps are those "in the pile". */
export const PILED_AT = 0.5;

/** It leans by 1°, with a ripple of 2 mm. There is no air, since the peers have none. */
function strip(columns, wall) {
  const depthAt = (x, y) => 0.017 * y + 0.002 * Math.sin(TURN * (y / 0.15 + x / 2));
  return {
    about: `A strip of ${columns} × 200 vertices piles up`,
    kind: 'pile',
    vertices: columns * 200,
    wall,
    describe: ({ scale }) => ({
      pieces: [{ mesh: grid(scaled(columns, scale), scaled(200, scale), EDGE, depthAt) }],
      floor: 0,
      airDensity: 0,
    }),
  };
}

/** Lowers a hanging sheet to where its weight has stretched it, which would take many steps. */
function sag(positions) {
  const heights = positions.filter((_, n) => n % 3 === 1);
  const top = heights.reduce((a, b) => Math.max(a, b));
  const length = top - heights.reduce((a, b) => Math.min(a, b));
  const { density, stretchStiffness } = FABRICS.cotton;
  heights.forEach((y, i) => {
    const below = top - y;
    positions[3 * i + 1] -= ((density * G) / stretchStiffness[0]) * below * (length - below / 2);
  });
}

const calm = (columns, rows, wall) => ({
  about: `A sheet of ${columns} × ${rows} vertices hangs still`,
  kind: 'calm',
  vertices: columns * rows,
  wall,
  settle: sag,
  describe: ({ scale }) => ({
    pieces: [
      {
        mesh: grid(scaled(columns, scale), scaled(rows, scale), 0, () => 0),
        pins: [{ at: [side('top')] }],
      },
    ],
  }),
});

const DRESS_EDGE = { full: 0.004337, longest: 0.03 };

const garment = {
  about: 'A dress of 56K vertices on a body that sways and turns',
  kind: 'garment',
  vertices: 56_000,
  wall: { own: 8 },
  describe: ({ scale }) => ({
    pieces: [{ mesh: dress(Math.min(DRESS_EDGE.full / scale, DRESS_EDGE.longest)) }],
    colliders: [{ mesh: torso() }],
    floor: 'none',
  }),
  poseAt(time) {
    const swing = (period) => (1 - Math.cos((TURN * time) / period)) / 2;
    return { position: [0.1 * swing(0.8), 0, 0], rotation: [0, 60 * swing(1), 0] };
  },
};

const FLAG_EDGE = { full: 0.019, longest: 0.25 };

const flag = {
  about: 'A flag of 5K vertices flutters in the wind',
  kind: 'flag',
  vertices: 5000,
  wall: { own: 10 },
  leadIn: 1,
  describe: ({ scale }) => ({
    pieces: [
      {
        size: [1.5, 1],
        edge: Math.min(FLAG_EDGE.full / scale, FLAG_EDGE.longest),
        pins: [{ at: [side('left')] }],
      },
    ],
    wind: [6, 0, 1],
    floor: 'none',
  }),
};

/** Five sheets, each turned a little further, fall on a ball and the floor. */
const layers = (thickness, about) => ({
  about: `Five layers ${about} drape a ball`,
  kind: 'layers',
  vertices: 5700,
  wall: { own: 8 },
  describe: ({ scale }) => ({
    pieces: [0, 1, 2, 3, 4].map((n) => ({
      size: [0.3, 0.3],
      edge: Math.min(EDGE / scale, 0.05),
      thickness,
      rotation: [-90, 17 * n, 0],
      position: [0, 0.085 + 0.01 * n, 0],
    })),
    colliders: [{ kind: 'sphere', size: [0.15, 0.15, 0.15] }],
    floor: -0.075,
  }),
});

const WALK_EDGE = { full: 0.018, longest: 0.04 };

const walk = {
  about: 'A figure walks in a T-shirt and a skirt',
  kind: 'character',
  vertices: 5400,
  wall: { own: 10 },
  leadIn: 0.5,
  describe({ scale }) {
    const edge = Math.min(WALK_EDGE.full / scale, WALK_EDGE.longest);
    return {
      pieces: [
        { src: skirt(), edge, pins: [{ at: [side('top')], follow: 'figure' }] },
        { src: tShirt(), edge },
      ],
      colliders: [{ id: 'figure', src: URL.createObjectURL(walker(edge)), animation: 'Walk' }],
    };
  },
};

const sheetOf = (size) => ({ size: [size * EDGE, size * EDGE], edge: EDGE });

const drapeOf = (size) => ({
  pieces: [{ ...sheetOf(size), rotation: LEVEL, position: [0, 0.22 * size * EDGE, 0] }],
  colliders: [{ kind: 'sphere', size: Array(3).fill(0.4 * size * EDGE) }],
});

const resting = {
  about: 'A small sheet has come to rest on a ball',
  kind: 'resting',
  vertices: 500,
  wall: { own: 4 },
  leadIn: 8,
  describe: ({ scale }) => drapeOf(scaled(20, scale)),
};

/**
 * In the order in which they run, with those that the targets need first. `wall` has the seconds
 * for which the short plan lets the engine and each peer step. `probe` is the number of collision steps
 * from which the dispatches of one more are measured. `leadIn` is the simulated seconds that pass
 * before any step is measured.
 */
export const SUITE = {
  'calm-6k': { ...calm(75, 80, { own: 5 }), probe: 1 },
  'calm-60k': calm(240, 250, { own: 8 }),
  flag,
  'strip-30': { ...strip(30, { own: 90, peer: 45 }), probe: 2 },
  'calm-250k': calm(500, 500, { own: 8 }),
  garment,
  'layers-thin': layers(0.002, '2 mm thick'),
  'layers-auto': layers('auto', 'at automatic thickness'),
  walk,
  resting,
  'strip-100': strip(100, { own: 8, peer: 2 }),
  'strip-280': strip(280, { own: 8, peer: 2 }),
};

const leaning = (size) => ({ ...sheetOf(size), rotation: [5, 0, 0] });

/** Scenes of one square sheet, with `size` edges along a side. They run only when asked for. */
export const SHEETS = {
  draping: {
    about: 'A sheet falls on a sphere',
    describe: ({ size }) => drapeOf(size),
  },
  hanging: {
    about: 'A sheet swings from its top edge',
    describe: ({ size }) => ({ pieces: [{ ...leaning(size), pins: [{ at: [side('top')] }] }] }),
  },
  piling: {
    about: 'An upright sheet piles up',
    describe: ({ size }) => ({ pieces: [leaning(size)] }),
  },
};

export const SCENES = { ...SUITE, ...SHEETS };
