/** Picks a resolution that the device can run: by its kind at first, and then by its speed. */

/** From coarse to fine, with the factor on each scene's edge length. */
export const LEVELS = [
  { name: 'Draft', coarseness: 2.3 },
  { name: 'Coarse', coarseness: 1.5 },
  { name: 'Medium', coarseness: 1 },
  { name: 'Fine', coarseness: 0.72 },
];

/** In time steps: a step that takes longer is slow, and one that takes less leaves room to spare. */
const [SLOW, FAST] = [1.5, 0.3];
/** Milliseconds of stepping that are passed over as the warm-up, and that are then judged. */
const [WARM_UP, TRIAL] = [300, 1200];

export async function firstLevel() {
  const adapter = await navigator.gpu?.requestAdapter();
  if (!adapter || adapter.info?.isFallbackAdapter || adapter.info?.architecture === 'swiftshader') {
    return 0;
  }
  return matchMedia('(pointer: coarse)').matches ? 1 : 2;
}

/** Takes one scene's `statistics` as they come. Just once, it returns the level that they call for. */
export function judgeOf(level, timestep) {
  let [warmed, spent, taken] = [0, 0, 0];
  return ({ steps, stepMs }) => {
    if (spent >= TRIAL) return undefined;
    if (warmed < WARM_UP) return void (warmed += steps * stepMs);
    spent += steps * stepMs;
    taken += steps;
    if (spent < TRIAL) return undefined;
    const load = spent / taken / (1000 * timestep);
    // A level has about twice the vertices of the one before.
    const change = load > SLOW ? -Math.ceil(Math.log2(load / SLOW)) : Number(load < FAST);
    return Math.min(Math.max(level + change, 0), LEVELS.length - 1);
  };
}

/** The vertices that a user's file may have at the medium level. */
const VERTICES = 8000;

/** The edge length that brings a `snapshot` within its level's vertices, if it has more. */
export function edgeFor({ restPositions, indices }, coarseness) {
  if (restPositions.length / 3 <= VERTICES / coarseness ** 2) return undefined;
  let area = 0;
  for (let n = 0; n < indices.length; n += 3) {
    const [a, b, c] = [0, 1, 2].map((k) => restPositions.subarray(3 * indices[n + k]));
    const [u, v] = [b, c].map((end) => [0, 1, 2].map((k) => end[k] - a[k]));
    const normal = [1, 2, 0].map((k) => u[k] * v[(k + 1) % 3] - u[(k + 1) % 3] * v[k]);
    area += Math.hypot(...normal) / 2;
  }
  // An even mesh has √3/2 of its edge length squared for each vertex.
  return coarseness * Math.sqrt(area / VERTICES / Math.sqrt(0.75));
}
