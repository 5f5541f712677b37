/** The speed targets, judged from what a report holds. */
import { figure, share } from './format.mjs';

export const BULLET = { few: 'Bullet, 256 clusters', many: 'Bullet, 1,024 clusters' };
/** A strip that is still this tall at the end has not piled up. */
const FALLEN = 0.5;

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

/** `met` is `null` for what was not measured, or not at full size. */
export function judgeTargets({ scenes, adapter, scale }) {
  const ofKind = (kind) => Object.values(scenes).filter((s) => s.kind === kind && measured(s));
  const calm = ofKind('calm');
  // Only a strip that has got as far as a pile can show what a pile costs.
  const piles = ofKind('pile').filter(({ height }) => height < FALLEN);
  const strip = piles.find((run) => run === scenes['strip-30'] && run.steps === run.asked);
  const [small, large] = ['calm-6k', 'calm-60k'].map((name) => measured(scenes[name]));
  const ratioTo = (peer) => strip?.peers[peer]?.ratio;
  const times = (value) => `${figure(value)}×`;
  const bytes = (runs) => worst(runs.map((run) => run.bytesPerVertex));
  const further = worst(calm.map((run) => run.dispatches.perCollisionStep));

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
      13,
      small && large && large.stepMs.median / small.stepMs.median,
      times,
    ),
  };
  return Object.entries(targets).map(([target, { holds, ...rest }]) => ({
    target,
    ...rest,
    met: scale === 1 ? (holds ?? null) : null,
  }));
}
