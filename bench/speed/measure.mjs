/** Measures the engine on one scene. It runs in Node and in a browser's worker. */
import { Profiler } from '../../build/engine.js';
import { startScene } from '../scene.mjs';
import { Inspector, spreadOf, sum, timingOf } from './figures.mjs';
import { PILED_AT } from './scenes.mjs';

/** Every other stage counts as self-collision. */
const OTHER_STAGES = ['dynamics', 'supports', 'fences', 'remeshing'];
/**
 * Calm cloth gets the most, unless they would use more than half of the time allowed. It always gets
 * those after which the engine takes it for calm.
 */
const WARM_UP_STEPS = { least: 2, leastCalm: 5, most: 30 };
/** A run that is out of time still takes this many steps. */
export const FEWEST_STEPS = 2;
/** A timed run keeps this many steps in flight, as the element does, to hide the read-back's delay. */
const IN_FLIGHT = 4;

function clock(seconds) {
  const end = performance.now() + 1000 * seconds;
  return () => performance.now() < end;
}

function step(simulation, { poseAt }) {
  if (poseAt) {
    const { settings, time } = simulation;
    const pose = poseAt(time + settings.timestep);
    const colliders = settings.colliders.map((collider) => ({ ...collider, ...pose }));
    simulation.configure({ ...settings, colliders });
  }
  return simulation.advance();
}

/** Lets the driver compile, and calm cloth come to rest. Returns a function that readies a run. */
async function warmUp(simulation, scene, wall) {
  if (scene.settle) {
    const saved = await simulation.save();
    scene.settle(saved.pieces[0].from.positions);
    simulation.reset(saved);
  }
  const { most, [scene.settle ? 'leastCalm' : 'least']: least } = WARM_UP_STEPS;
  const hasTime = clock(wall / 2);
  for (let n = 0; n < least || (scene.settle && n < most && hasTime()); n++) {
    await simulation.advance();
  }
  const { settings } = simulation;
  return () => {
    simulation.takeStatistics();
    if (scene.settle) return;
    simulation.configure(settings);
    simulation.reset();
  };
}

/** Takes one step at a time, with timestamps where there are any. Only the steps are timed. */
async function inspectedRun(device, simulation, scene, { steps, wall, onStep }) {
  const profiler = device.features.has('timestamp-query') ? new Profiler(device) : undefined;
  const inspector = new Inspector();
  const records = [];
  simulation.profiler = profiler;
  try {
    for (let n = 1, spent = 0, last = false; !last; n++) {
      const began = performance.now();
      await step(simulation, scene);
      const ms = performance.now() - began;
      await profiler?.collect();
      const stages = Object.fromEntries(profiler?.milliseconds ?? []);
      profiler?.milliseconds.clear();
      records.push({ ...simulation.takeStatistics(), ms, stages });
      spent += ms / 1000;
      last = n === steps || (n >= FEWEST_STEPS && spent >= wall);
      if (last || (Inspector.isDue(n) && !scene.settle)) {
        await inspector.look(n, await simulation.snapshot(), () => simulation.countIntersections());
      }
      onStep(n);
    }
  } finally {
    simulation.profiler = undefined;
    profiler?.destroy();
  }
  return { records, findings: inspector.findings };
}

/** The milliseconds of each step. Steps in flight may finish together, so those share their mean. */
async function timedRun(simulation, scene, steps, onStep) {
  const marks = [performance.now()];
  const flying = [];
  for (let n = 0; n < steps + IN_FLIGHT; n++) {
    if (n >= IN_FLIGHT) {
      await flying.shift();
      onStep(marks.push(performance.now()) - 1);
    }
    if (n >= steps) continue;
    flying.push(step(simulation, scene));
    // The first failure is thrown where it is awaited, and those behind it add nothing.
    flying.at(-1).catch(() => {});
  }
  return Array.from({ length: steps }, (_, n) => {
    const first = n - (n % IN_FLIGHT);
    const end = Math.min(first + IN_FLIGHT, steps);
    return (marks[end] - marks[first]) / (end - first);
  });
}

/** The dispatches that one collision step more than `few` adds, from where the cloth now is. */
async function probeCollisionStep(simulation, few) {
  const { settings } = simulation;
  const counts = [];
  for (const collisionSteps of [few, few + 1, few]) {
    simulation.configure({ ...settings, collisionSteps });
    await simulation.advance();
    counts.push(simulation.takeStatistics().dispatches);
  }
  simulation.configure(settings);
  return counts[1] - (counts[0] + counts[2]) / 2;
}

/** The mean GPU time of each stage, and the share of self-collision. `null` with no timestamps. */
export function profileOf(records) {
  const stageMs = {};
  for (const [stage, ms] of records.flatMap(({ stages }) => Object.entries(stages))) {
    stageMs[stage] = (stageMs[stage] ?? 0) + ms / records.length;
  }
  const total = sum(Object.values(stageMs));
  if (!(total > 0)) return null;
  const others = sum(OTHER_STAGES.map((stage) => stageMs[stage] ?? 0));
  return { stageMs, selfCollision: 1 - others / total };
}

/**
 * `plan` has the options of the scene's `describe`, the `steps` to take, the `wall` seconds that
 * they may last, the number of timed `runs` to add, and `onStep(step, run)`.
 */
export async function measure(device, scene, plan) {
  const began = performance.now();
  const { simulation, warnings } = await startScene(device, scene.describe(plan));
  const startMs = performance.now() - began;
  try {
    const { vertices } = simulation.takeStatistics();
    const ready = await warmUp(simulation, scene, plan.wall);
    ready();
    const onStep = (run) => (n) => plan.onStep?.(n, run);
    const { records, findings } = await inspectedRun(device, simulation, scene, {
      ...plan,
      onStep: onStep(0),
    });
    const velocities = await simulation.gpuCloth.readVelocities();
    const perCollisionStep = scene.probe ? await probeCollisionStep(simulation, scene.probe) : null;
    const runs = [];
    while (runs.length < plan.runs) {
      ready();
      runs.push(await timedRun(simulation, scene, records.length, onStep(runs.length + 1)));
    }

    const all = (name) => records.map((record) => record[name]);
    const { timestep } = simulation.settings;
    const piled = scene.kind === 'pile' ? records.slice(Math.round(PILED_AT / timestep)) : [];
    return {
      vertices,
      startMs,
      ...timingOf(runs.length > 0 ? runs : [all('ms')], timestep),
      ...findings,
      /** The largest component of a velocity at the end, in m/s. */
      speed: velocities.reduce((most, v) => Math.max(most, Math.abs(v)), 0),
      leastStepFraction: spreadOf(all('minStepFraction')).least,
      profile: profileOf(records),
      pileProfile: profileOf(piled),
      collisionSteps: sum(all('collisionSteps')) / records.length,
      hardPhases: sum(all('hardPhases')) / records.length,
      dispatches: { ...spreadOf(all('dispatches')), perCollisionStep },
      bytesPerVertex: spreadOf(all('gpuBytes')).most / vertices,
      warnings: warnings.map(({ message }) => message),
    };
  } finally {
    simulation.destroy();
  }
}
