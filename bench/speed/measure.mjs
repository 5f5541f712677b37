/** Measures the engine on one scene, alone or by turns with another. It runs in Node and in a browser's worker. */
import * as checkout from '../../build/engine.js';
import { startScene } from '../scene.mjs';
import { timeDrawing } from './drawing.mjs';
import { Inspector, ratiosOf, spreadOf, sum, timingOf } from './figures.mjs';
import { startLegacyScene } from './legacy.mjs';
import { PILED_AT } from './scenes.mjs';

/** Every other stage counts as self-collision. */
const OTHER_STAGES = ['dynamics', 'supports', 'fences', 'skinning', 'dents', 'remeshing'];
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

/** Starts the scene on one engine. What is measured of it is gathered in the same object. */
async function startSubject(device, { engine, name }, scene, plan) {
  const began = performance.now();
  const start = engine.createCloth ? startScene : startLegacyScene;
  const { simulation, warnings } = await start(device, scene.describe(plan), {
    engine,
    maySleep: scene.kind === 'resting',
  });
  return {
    engine,
    name,
    simulation,
    warnings,
    startMs: performance.now() - began,
    vertices: simulation.takeStatistics().vertices,
    settings: simulation.settings,
    inspector: new Inspector(),
    records: [],
    runs: [],
  };
}

/** An error of another commit's engine should not pass for the checkout's. */
const blame = (name) => (error) => {
  throw name ? new Error(`In ${name}: ${error.message}`, { cause: error }) : error;
};

/** Does `action` for one subject after the other. Odd rounds go backwards, so neither always leads. */
async function byTurns(subjects, round, action) {
  for (const subject of round % 2 ? subjects.toReversed() : subjects) {
    await action(subject).catch(blame(subject.name));
  }
}

/** Lets the driver compile, calm cloth come to rest, and a scene's lead-in pass. */
async function warmUp(subjects, scene, wall) {
  if (scene.settle) {
    await byTurns(subjects, 0, async ({ simulation }) => {
      const saved = await simulation.save();
      scene.settle(saved.pieces[0].from.positions);
      await simulation.reset(saved);
    });
  }
  const { most, [scene.settle ? 'leastCalm' : 'least']: usual } = WARM_UP_STEPS;
  const least = Math.max(usual, Math.round((scene.leadIn ?? 0) / subjects[0].settings.timestep));
  const hasTime = clock((subjects.length * wall) / 2);
  for (let n = 0; n < least || (scene.settle && n < most && hasTime()); n++) {
    await byTurns(subjects, n, ({ simulation }) => simulation.advance());
  }
}

/** Readies a run. It starts anew, unless the warm-up has brought the cloth to what is measured. */
async function ready({ simulation, settings }, scene) {
  simulation.takeStatistics();
  if (scene.settle || scene.leadIn) return;
  simulation.configure(settings);
  await simulation.reset();
}

/** Empties one of a profiler's totals by stage, which an older engine may lack. */
function drain(totals) {
  const byStage = Object.fromEntries(totals ?? []);
  totals?.clear();
  return byStage;
}

async function recordStep({ simulation, records }, scene) {
  const { profiler } = simulation;
  const began = performance.now();
  await step(simulation, scene);
  const ms = performance.now() - began;
  await profiler?.collect();
  records.push({
    ...simulation.takeStatistics(),
    ms,
    stages: drain(profiler?.milliseconds),
    dynamicsDispatches: drain(profiler?.dispatches).dynamics,
    dynamicsBytes: drain(profiler?.bytes).dynamics,
  });
}

/**
 * Takes one step at a time, with timestamps where there are any. Only the steps are timed. All the
 * subjects stop together, once the slowest is out of time.
 */
async function inspectedRun(device, subjects, scene, { steps, wall, onStep }) {
  const isOutOfTime = ({ records }) => sum(records.map(({ ms }) => ms)) >= 1000 * wall;
  try {
    for (const subject of subjects) {
      await ready(subject, scene);
      if (!device.features.has('timestamp-query')) continue;
      subject.simulation.profiler = new subject.engine.Profiler(device);
    }
    // A look counts as a round, so that the cold step after one is not always the same subject's.
    for (let n = 1, round = 0, last = false; !last; n++) {
      await byTurns(subjects, round++, (subject) => recordStep(subject, scene));
      last = n === steps || (n >= FEWEST_STEPS && subjects.some(isOutOfTime));
      if (last || (Inspector.isDue(n) && !scene.settle)) {
        await byTurns(subjects, round++, async ({ simulation, inspector }) =>
          inspector.look(n, await simulation.snapshot(), () => simulation.countIntersections()),
        );
      }
      onStep(n);
    }
  } finally {
    for (const { simulation } of subjects) {
      simulation.profiler?.destroy();
      simulation.profiler = undefined;
    }
  }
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

/** The dynamics stage's counts for a step. Each is `null` if the engine does not report it. */
export function dynamicsOf(records, vertices) {
  const ifKnown = (name, summarise) => {
    const values = records.map((record) => record[name]);
    return values.includes(undefined) ? null : summarise(values);
  };
  return {
    sweeps: ifKnown('solverSweeps', (sweeps) => sum(sweeps) / sweeps.length),
    dispatches: ifKnown('dynamicsDispatches', spreadOf),
    bytesMovedPerVertex: ifKnown('dynamicsBytes', (all) => spreadOf(all.map((b) => b / vertices))),
  };
}

function figuresOf(subject, scene) {
  const { vertices, startMs, records, runs, speed, perCollisionStep } = subject;
  const all = (name) => records.map((record) => record[name]);
  const { timestep } = subject.settings;
  const piled = scene.kind === 'pile' ? records.slice(Math.round(PILED_AT / timestep)) : [];
  return {
    vertices,
    startMs,
    ...timingOf(runs.length > 0 ? runs : [all('ms')], timestep),
    ...subject.inspector.findings,
    /** The largest component of a velocity at the end, in m/s. */
    speed,
    leastStepFraction: spreadOf(all('minStepFraction')).least,
    profile: profileOf(records),
    pileProfile: profileOf(piled),
    dynamics: dynamicsOf(records, vertices),
    collisionSteps: sum(all('collisionSteps')) / records.length,
    hardPhases: sum(all('hardPhases')) / records.length,
    dispatches: { ...spreadOf(all('dispatches')), perCollisionStep },
    bytesPerVertex: spreadOf(all('gpuBytes')).most / vertices,
    warnings: subject.warnings.map(({ message }) => message),
  };
}

/**
 * `plan` has the options of the scene's `describe`, the `steps` to take, the `wall` seconds that
 * they may last, the number of timed `runs` to add, and `onStep(step, run)`. It may have the `engine`
 * and `name` of another commit in `against`. That takes the same steps by turns with the checkout,
 * and its figures are the result's `against`.
 */
export async function measure(device, scene, plan) {
  const subjects = [];
  try {
    await byTurns([{ engine: checkout }].concat(plan.against ?? []), 0, async (build) => {
      subjects.push(await startSubject(device, build, scene, plan));
    });
    await warmUp(subjects, scene, plan.wall);
    const onStep = (run) => (n) => plan.onStep?.(n, run);
    await inspectedRun(device, subjects, scene, { ...plan, onStep: onStep(0) });
    await byTurns(subjects, 0, async (subject) => {
      const { simulation } = subject;
      const velocities = (await simulation.save()).pieces[0].from.velocities;
      subject.speed = velocities.reduce((most, v) => Math.max(most, Math.abs(v)), 0);
      subject.perCollisionStep = scene.probe
        ? await probeCollisionStep(simulation, scene.probe)
        : null;
    });
    for (let run = 1; run <= plan.runs; run++) {
      await byTurns(subjects, run, async (subject) => {
        const { simulation, records, runs } = subject;
        await ready(subject, scene);
        runs.push(await timedRun(simulation, scene, records.length, onStep(run)));
      });
    }
    const [own, other] = subjects.map((subject) => figuresOf(subject, scene));
    own.drawMs = await timeDrawing(device, subjects[0].simulation);
    return other ? { ...own, against: { ...other, ratios: ratiosOf(own, other) } } : own;
  } finally {
    for (const { simulation } of subjects) simulation.destroy();
  }
}
