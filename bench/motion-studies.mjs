/** The studies of `npm run validate` that judge how cloth moves. `studies.mjs` has their form. */
import { FABRICS } from '../build/engine.js';
import { chain, chainTheory, fall, swingError } from './experiments/motion.mjs';
import { against, mm, signed } from './rows.mjs';

/** What the solver of commit a2723f2 reaches, in metres, rounded up to the next 0.01 mm. */
const SWING_ERRORS = { cotton: 0.01094, denim: 0.00522 };
/** The strip's centre is 0.3 m below its pins when it hangs straight down. */
const SWUNG = 0.25;
const CHAIN_LENGTH = 0.5;

const FALL_EDGES = [0.0002, 0.002, 0.01, 0.1];
const stretch = (stiffness) => ({ stretchStiffness: [stiffness, stiffness, stiffness] });
/** The ends are those of the attributes, in `src/scene/tables.ts`. */
const STIFFNESSES = {
  'its own stiffnesses': {},
  'stretch stiffness 0': stretch(0),
  'stretch stiffness 1e7': stretch(1e7),
  'bend stiffness 0': { bendStiffness: 0 },
  'bend stiffness 1000': { bendStiffness: 1000 },
};
const HARD_FALLS = {
  '10 cm of cotton, stretch stiffness 1e6': { fabric: stretch(1e6) },
  '10 cm of cotton, bend stiffness 1000': { fabric: { bendStiffness: 1000 } },
  '10 cm of cotton, in two steps of 1 s': { timestep: 1, steps: 2 },
  '1 cm of leather at 0.5 mm edges': { fabric: FABRICS.leather, size: 0.01, edge: 5e-4, steps: 10 },
  '4 mm of cotton at 0.2 mm edges': { size: 0.004, edge: 2e-4, steps: 10 },
};
/** `error` and `drift` are shares of a particle's fall, and `distortion` one of the sheet's size. */
const FALL_TOLERANCES = { error: 0.02, drift: 0.001, distortion: 0.01 };

/** A fall's figures. Its `severity` is the most that one of them uses of its tolerance. */
function scoreOf({ drop, expected, drift, distortion }) {
  const figures = { error: drop / expected - 1, drift: drift / expected, distortion };
  const used = Object.entries(FALL_TOLERANCES).map(([name, most]) => figures[name] / most);
  const severity = Math.max(...used.map(Math.abs));
  return { ...figures, severity: Number.isNaN(severity) ? Infinity : severity };
}

function fallRow(row, name, { error, drift, distortion, severity }) {
  const percent = (share, digits) => `${(100 * share).toFixed(digits)}%`;
  const most = FALL_TOLERANCES;
  row(
    `${name}: error, drift, distortion`,
    `${signed(error)}, ${percent(drift, 2)}, ${percent(distortion, 2)}`,
    `± ${percent(most.error, 0)}, ${percent(most.drift, 1)}, ${percent(most.distortion, 0)}`,
    severity < 1,
  );
}

export const MOTION_STUDIES = {
  async swing(device, row) {
    for (const [name, most] of Object.entries(SWING_ERRORS)) {
      const { error, drop, convergedDrop } = await swingError(device, { fabric: FABRICS[name] });
      row(
        `Swinging strip of ${name}: rms error after 0.4 s`,
        `${mm(error)}, in a drop of ${mm(drop, 0)}`,
        `at most ${mm(most)}`,
        error <= most && Math.min(drop, convergedDrop) > SWUNG,
      );
    }
  },

  async chain(device, row) {
    const { period, dampingRatio } = await chain(device, { length: CHAIN_LENGTH });
    const theory = chainTheory(CHAIN_LENGTH);
    const name = `Hanging ${CHAIN_LENGTH} m chain: period`;
    against(row, name, period, theory.period, 0.05, (seconds) => `${seconds.toFixed(3)} s`);
    against(row, '… damping ratio', dampingRatio, theory.dampingRatio, 0.2, (z) => z.toFixed(4));
  },

  async fall(device, row) {
    for (const [variant, stiffness] of Object.entries(STIFFNESSES)) {
      let worst;
      for (const [preset, fabric] of Object.entries(FABRICS)) {
        for (const edge of FALL_EDGES) {
          const score = scoreOf(await fall(device, { fabric: { ...fabric, ...stiffness }, edge }));
          if (!worst || score.severity > worst.severity) worst = { ...score, preset, edge };
        }
      }
      const name = `Worst fall with ${variant}, ${worst.preset} at ${1000 * worst.edge} mm`;
      fallRow(row, name, worst);
    }
    for (const [name, options] of Object.entries(HARD_FALLS)) {
      fallRow(row, `Fall of ${name}`, scoreOf(await fall(device, options)));
    }
  },
};
