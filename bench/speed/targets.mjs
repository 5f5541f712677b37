/** The speed targets, judged from what a report holds. */
import { ratioOf } from './figures.mjs';
import { figure, share, times } from './format.mjs';

export const BULLET = { few: 'Bullet, 256 clusters', many: 'Bullet, 1,024 clusters' };
/** A strip that is still this tall at the end has not piled up. */
const FALLEN = 0.5;
/** The commit by which the times of dynamics and of a step are judged. */
export const BASELINE = 'a2723f2af87205e25752a0ede0a58d165c820c80';

const measured = (run) => (run?.steps ? run : undefined);

/** The largest of the values that there are. */
function worst(values) {
  const known = values.filter((value) => typeof value === 'number');
  return known.length > 0 ? Math.max(...known) : undefined;
}

const atMost = (limit, value, text = figure) => ({
  wanted: `≤ ${text(limit)}`,
  ...(typeof value === 'number' && { value, measured: text(value), holds: value <= limit }),
});

function runsWithinDefaults(scene, { defaultLimits }) {
  if (!scene || scene.leftOut || !defaultLimits) return { wanted: 'runs' };
  const holds = !scene.error && scene.intersections === 0 && scene.leastStepFraction > 0;
  return { wanted: 'runs', measured: holds ? 'runs' : 'fails', holds };
}

/** `strip` is the run of `strip-30`, if it went on until it had piled up. */
function baselineTargets(scenes, strip, commit) {
  const dynamics = (limit, run) => atMost(limit, run?.against?.ratios.dynamics, times);
  const step = (run) => atMost(1 / 5, run?.against?.ratios.step, times);
  const memory = worst(Object.values(scenes).map((run) => run.against?.ratios.memory));
  return {
    [`calm-60k: dynamics time over ${commit}`]: dynamics(1 / 5, scenes['calm-60k']),
    [`flag: dynamics time over ${commit}`]: dynamics(1 / 5, scenes.flag),
    [`garment: dynamics time over ${commit}`]: dynamics(1 / 5, scenes.garment),
    [`strip-30: dynamics time over ${commit}`]: dynamics(1 / 4, strip),
    [`flag: step time over ${commit}`]: step(scenes.flag),
    [`garment: step time over ${commit}`]: step(scenes.garment),
    [`layers-thin: step time over ${commit}`]: step(scenes['layers-thin']),
    [`strip-30: step time over ${commit}`]: step(strip),
    [`GPU bytes a vertex over ${commit}`]: atMost(1, memory, times),
  };
}

/** `met` is `null` for what was not measured, or not at full size. */
export function judgeTargets({ scenes, adapter, scale, against }) {
  const ofKind = (kind) => Object.values(scenes).filter((s) => s.kind === kind && measured(s));
  const calm = ofKind('calm');
  // Only a strip that has got as far as a pile can show what a pile costs.
  const piles = ofKind('pile').filter(({ height }) => height < FALLEN);
  const strip = piles.find((run) => run === scenes['strip-30'] && run.steps === run.asked);
  const [small, large] = ['calm-6k', 'calm-60k'].map((name) => measured(scenes[name]));
  const ratioTo = (peer) => strip?.peers[peer]?.ratio;
  const bytes = (runs) => worst(runs.map((run) => run.bytesPerVertex));
  const further = worst(calm.map((run) => run.dispatches.perCollisionStep));
  const flag = scenes.flag?.dynamics;
  const [thin, auto] = ['layers-thin', 'layers-auto'].map((name) => measured(scenes[name]));
  const sizeTargets = (name, dispatches, bytesPerVertex) => ({
    [`${name}: dispatches in a step`]: atMost(
      dispatches,
      measured(scenes[name])?.dispatches?.median,
    ),
    [`${name}: GPU bytes a vertex`]: atMost(bytesPerVertex, scenes[name]?.bytesPerVertex),
  });

  const targets = {
    [`strip-30: time over ${BULLET.many}`]: atMost(1, ratioTo(BULLET.many), times),
    [`strip-30: time over ${BULLET.few}`]: atMost(2, ratioTo(BULLET.few), times),
    'strip-30: intersections, once it has piled up': atMost(0, strip?.intersections),
    'Share of self-collision, calm': atMost(
      0.5,
      worst(calm.map((run) => run.profile?.selfCollision)),
      share,
    ),
    'Share of self-collision, in a pile': atMost(
      0.75,
      worst(piles.map((run) => run.pileProfile?.selfCollision)),
      share,
    ),
    'Dispatches of a calm step': atMost(120, worst(calm.map((run) => run.dispatches.median))),
    'Dispatches of a further collision step, calm': atMost(30, further),
    'GPU bytes a vertex, calm': atMost(2000, bytes(calm)),
    'GPU bytes a vertex, in a pile': atMost(4000, bytes(piles)),
    '250K vertices within WebGPU’s default limits': runsWithinDefaults(
      scenes['calm-250k'],
      adapter,
    ),
    'Time for ten times the vertices': atMost(
      12,
      small && large && large.stepMs.median / small.stepMs.median,
      times,
    ),
    'flag: bytes that dynamics moves, a vertex a step': atMost(
      10_000,
      flag?.bytesMovedPerVertex?.most,
    ),
    'flag: dispatches of dynamics in a step': atMost(30, flag?.dispatches?.most),
    ...sizeTargets('flag', 60, 2000),
    ...sizeTargets('garment', 120, 3000),
    'Step time of thin layers over automatic thickness': atMost(
      2,
      thin && auto && ratioOf(thin, auto),
      times,
    ),
    ...(against?.hash === BASELINE && baselineTargets(scenes, strip, against.name)),
  };
  return Object.entries(targets).map(([target, { holds, ...rest }]) => ({
    target,
    ...rest,
    met: scale === 1 ? (holds ?? null) : null,
  }));
}
