import { GOALS } from './goals.mjs';

/** Runs a stress scene on a paused `<cloth-sim>` that has its markup, and judges every step. */
export async function runStress(name, scene, cloth, watch) {
  const start = await cloth.snapshot();
  const goal = GOALS[name](scene, start);
  const steps = Math.round(scene.seconds / cloth.timestep);
  const [loose, tight] = [0, 1].map(() => ({ collisionSteps: 0, hardPhases: 0 }));
  const result = { intersections: 0, lag: 0, vertices: 0, stepMs: 0, steps, loose, tight };
  let state;
  for (let n = 1; n <= steps; n++) {
    const time = n * cloth.timestep;
    scene.move?.(cloth, time);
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
    await watch?.(statistics);
  }
  const [achieved, reached] = goal.verdict(state);
  return { ...result, achieved, reached };
}
