/** Cloth on the move, in a vacuum. A solver that has not converged fails these, though it rests well. */
import * as engine from '../../build/engine.js';
import { centreOf, G, LEVEL, mean, most, movesOf, side, startScene } from '../scene.mjs';

const VACUUM = { floor: 'none', airDensity: 0 };
const TOP = [{ at: [side('top')] }];
/** Twice as many Newton iterations move the end of the swing by far less than the errors judged. */
const CONVERGED = { newtonIterations: 4, sweeps: 200 };
/** The first zero of the Bessel function J₀. */
const J0_ZERO = 2.4048;

const rms = (values) => Math.sqrt(mean(values.map((value) => value ** 2)));

/** The points at the start and after `seconds`, without those that splits have added. */
async function endsOf(device, description, seconds, options) {
  const scene = await startScene(device, { ...VACUUM, ...description }, options);
  try {
    const start = await scene.points();
    const end = (await scene.run(seconds)).slice(0, start.length);
    return { start, end, warnings: scene.warnings };
  } finally {
    scene.simulation.destroy();
  }
}

/**
 * Lets a level strip swing down from a short edge. Returns its points at the `end`, and the `drop`
 * of its centre. `solver` replaces the default one.
 */
export async function swing(
  device,
  { fabric, size = [0.12, 0.6], edge = 0.01, seconds = 0.4, solver } = {},
) {
  const pieces = [{ size, edge, fabric, rotation: LEVEL, pins: TOP }];
  const { start, end } = await endsOf(device, { pieces }, seconds, { solver });
  return { end, drop: centreOf(start)[1] - centreOf(end)[1] };
}

/** The rms distance of a swing's end from that of the converged swing at the same time step. */
export async function swingError(device, options) {
  const { end, drop } = await swing(device, options);
  const converged = await swing(device, { ...options, solver: engine.implicitSolver(CONVERGED) });
  return { error: rms(movesOf(converged.end, end)), drop, convergedDrop: converged.drop };
}

/** By its power series, which ten terms sum well up to the first zero. */
function besselJ0(x) {
  let [total, term] = [1, 1];
  for (let k = 1; k < 10; k++) total += term *= -((x / 2 / k) ** 2);
  return total;
}

/**
 * The period and damping ratio of a decaying oscillation that starts at zero, from its whole
 * half-swings. Both are NaN if it has fewer than two.
 */
function oscillationOf(samples, timestep) {
  const [zeros, peaks] = [[0], []];
  let peak = 0;
  samples.forEach((value, n) => {
    if (value * samples[n - 1] < 0) {
      zeros.push(timestep * (n - value / (value - samples[n - 1])));
      peaks.push(peak);
      peak = 0;
    }
    peak = Math.max(peak, Math.abs(value));
  });
  if (peaks.length < 2) return { period: NaN, dampingRatio: NaN };
  const decrement = Math.log(peaks[0] / peaks.at(-1)) / (peaks.length - 1);
  return {
    period: (2 * zeros.at(-1)) / peaks.length,
    dampingRatio: decrement / Math.hypot(Math.PI, decrement),
  };
}

/** The first mode of a hanging chain, with the damping that backward Euler gives it. */
export function chainTheory(length, timestep = engine.DEFAULT_SETTINGS.timestep) {
  const omega = (J0_ZERO / 2) * Math.sqrt(G / length);
  return { period: (2 * Math.PI) / omega, dampingRatio: (omega * timestep) / 2 };
}

/**
 * Hangs a strip with no bending stiffness, and gives it the velocities of a chain's first mode, for
 * a swing of `amplitude` at its free end. Returns the `period` and `dampingRatio` of that mode.
 * A much smaller swing would hardly stretch the strip, and a sluggish solver would pass.
 */
export async function chain(
  device,
  { length = 0.5, width = 0.04, edge = 0.01, amplitude = 0.05, periods = 2.2, solver } = {},
) {
  const pieces = [{ size: [width, length], edge, fabric: { bendStiffness: 0 }, pins: TOP }];
  const scene = await startScene(device, { pieces, ...VACUUM }, { solver });
  const { simulation } = scene;
  try {
    const { timestep } = simulation.settings;
    const { period } = chainTheory(length, timestep);
    const mode = (await scene.points()).map(([, y]) =>
      besselJ0(J0_ZERO * Math.sqrt(Math.max(y / length + 0.5, 0))),
    );
    // It has no tension to swing by until its weight has stretched it.
    await scene.run(0.2);
    const saved = await simulation.save();
    const { velocities } = saved.pieces[0].from;
    mode.forEach(
      (share, i) => (velocities[3 * i + 2] = (share * amplitude * 2 * Math.PI) / period),
    );
    await simulation.reset(saved);

    const samples = [0];
    const sample = (points) => samples.push(mean(mode.map((share, i) => share * points[i][2])));
    await scene.run(periods * period, { after: sample });
    return oscillationOf(samples, timestep);
  } finally {
    simulation.destroy();
  }
}

/** How far a particle falls from rest in so many steps of backward Euler. */
export const fallTheory = (steps, timestep) => (G * timestep ** 2 * steps * (steps + 1)) / 2;

/**
 * Drops a slanted square sheet. Returns the `drop` of its centre and a particle's (`expected`), the
 * centre's sideways `drift`, all in metres, and the `warnings`. `distortion` is the farthest that a
 * vertex is from the translated rest shape, over the sheet's `size`.
 */
export async function fall(
  device,
  {
    fabric,
    edge = 0.01,
    size = 10 * edge,
    steps = 30,
    timestep = engine.DEFAULT_SETTINGS.timestep,
    solver,
  } = {},
) {
  const pieces = [{ size: [size, size], edge, fabric, rotation: [-60, 0, 0] }];
  const seconds = steps * timestep;
  const { start, end, warnings } = await endsOf(device, { pieces, timestep }, seconds, { solver });
  const from = centreOf(start);
  const move = centreOf(end).map((x, k) => x - from[k]);
  const translated = start.map((point) => point.map((x, k) => x + move[k]));
  return {
    drop: -move[1],
    expected: fallTheory(steps, timestep),
    drift: Math.hypot(move[0], move[2]),
    distortion: most(movesOf(translated, end)) / size,
    warnings,
  };
}
