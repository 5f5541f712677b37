import { createCloth, DEFAULT_SETTINGS } from '../../build/engine.js';
import { GOALS } from './goals.mjs';

const { timestep } = DEFAULT_SETTINGS;

/** Of every bit of the positions, and of the triangles. */
async function hashOf({ positions, indices }) {
  const digest = await crypto.subtle.digest(
    'SHA-256',
    await new Blob([positions, indices]).arrayBuffer(),
  );
  return new DataView(digest).getUint32(0).toString(16).padStart(8, '0');
}

async function judge(cloth, scene, goal) {
  const steps = Math.round(scene.seconds / timestep);
  const [loose, tight] = [0, 1].map(() => ({ collisionSteps: 0, hardPhases: 0 }));
  const result = { intersections: 0, lag: 0, vertices: 0, stepMs: 0, steps, loose, tight };
  let state;
  for (let n = 1; n <= steps; n++) {
    const time = n * timestep;
    await cloth.update(scene.describe(time));
    const statistics = await cloth.step();
    state = await cloth.snapshot();
    goal.see?.(state);
    result.intersections = Math.max(result.intersections, await cloth.countIntersections());
    result.lag = Math.max(result.lag, statistics.lag);
    result.vertices = Math.max(result.vertices, statistics.vertices);
    result.stepMs += statistics.stepMs / steps;
    const part = scene.isTight?.(time) ? tight : loose;
    part.collisionSteps += statistics.collisionSteps;
    part.hardPhases += statistics.hardPhases;
  }
  const [achieved, reached] = goal.verdict(state);
  return { ...result, achieved, reached, hash: await hashOf(state) };
}

/** Runs a stress scene, and judges every step. */
export async function runStress(device, name, scene, onWarning = () => {}) {
  const cloth = await createCloth(device, scene.describe(0), { onWarning });
  try {
    return await judge(cloth, scene, GOALS[name](scene, await cloth.snapshot()));
  } finally {
    cloth.destroy();
  }
}

/** Runs a stress scene without judging it, and returns the hash of where it ends. */
export async function repeatStress(device, scene) {
  const cloth = await createCloth(device, scene.describe(0), { onWarning() {} });
  try {
    for (let n = 1; n <= Math.round(scene.seconds / timestep); n++) {
      await cloth.update(scene.describe(n * timestep));
      await cloth.step();
    }
    return await hashOf(await cloth.snapshot());
  } finally {
    cloth.destroy();
  }
}
