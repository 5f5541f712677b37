/** Runs scenes in turn, and gathers the report that both the command and the page show. */
import { DEFAULT_SETTINGS } from '../../build/engine.js';
import { ratioOf, sum } from './figures.mjs';
import { FEWEST_STEPS, measure } from './measure.mjs';
import { SCENES, SUITE } from './scenes.mjs';
import { judgeTargets } from './targets.mjs';

/** Seconds of the short plan. It begins no scene that is unlikely to end within them. */
const SHORT_PLAN = 300;
/** Seconds for which a peer may step, outside the short plan. */
const PEER_WALL = 120;
const CALM_STEPS = 20;
const RUNS_ON_HARDWARE = 3;

/** WebGPU's defaults, for the limits that a large cloth could meet. */
const DEFAULT_LIMITS = {
  maxBufferSize: 2 ** 28,
  maxStorageBufferBindingSize: 2 ** 27,
  maxStorageBuffersPerShaderStage: 8,
  maxComputeWorkgroupStorageSize: 16384,
  maxComputeInvocationsPerWorkgroup: 256,
  maxComputeWorkgroupsPerDimension: 65535,
};

export function adapterOf({ adapterInfo: info, limits, features }) {
  const { vendor, architecture, device, description } = info;
  // Browsers keep the description to themselves.
  const parts = description ? [device, description] : [vendor, architecture, device];
  const name = parts.filter(Boolean).join(', ') || 'unnamed';
  return {
    name,
    software: Boolean(info.isFallbackAdapter) || /llvmpipe|swiftshader|basic.render/i.test(name),
    timestamps: features.has('timestamp-query'),
    defaultLimits: Object.entries(DEFAULT_LIMITS).every(([limit, most]) => limits[limit] <= most),
  };
}

/** The least milliseconds a vertex that a scene costs, going by the largest so far. */
function paceOf(scenes) {
  const measured = Object.values(scenes).filter((scene) => scene.steps);
  const [largest] = measured.sort((a, b) => b.vertices - a.vertices);
  if (!largest) return 0;
  // It is started, warmed up, started again and run.
  const costOf = (run) => 2 * (run.startMs + FEWEST_STEPS * run.stepMs.median);
  return sum([largest].concat(largest.against ?? []).map(costOf)) / largest.vertices;
}

/**
 * Yields the same report whenever it has grown, with the `scene` and perhaps the `peer` that is new.
 * With `short`, a software adapter gets a few minutes in all. `cap` limits the seconds for which
 * any run steps. `peers` maps a name to a function that measures that peer on a pile.
 * `against` has the `engine` of another commit, with that commit's `hash` and short `name`.
 */
export async function* runSuite(device, options = {}) {
  const adapter = adapterOf(device);
  const { names = Object.keys(SUITE), seconds = 1, scale = 1, size = 40 } = options;
  const { runs = adapter.software ? 0 : RUNS_ON_HARDWARE, cap, peers = {}, onStep } = options;
  const short = Boolean(options.short) && adapter.software;
  const { timestep } = DEFAULT_SETTINGS;
  const { against } = options;
  const report = { adapter, short, scale, timestep, scenes: {}, targets: [] };
  if (against) report.against = { hash: against.hash, name: against.name };
  const grown = (scene, peer) => {
    report.targets = judgeTargets(report);
    return { report, scene, peer };
  };
  const end = performance.now() + 1000 * SHORT_PLAN;
  const hasTime = (ms) => !short || performance.now() + ms < end;

  for (const name of names) {
    const scene = SCENES[name];
    const usual = scene.kind === 'calm' ? CALM_STEPS : Math.max(Math.round(seconds / timestep), 1);
    const steps = options.steps ?? usual;
    const result = { kind: scene.kind, asked: steps, peers: {} };
    const wallOf = (who, otherwise) => cap ?? (short ? scene.wall[who] : otherwise);
    // An engine from before characters would let them stand still.
    const other = scene.kind !== 'character' || against?.engine.posedSurface ? against : undefined;
    const plan = { scale, size, steps, runs, against: other, wall: wallOf('own', Infinity) };
    if (hasTime(paceOf(report.scenes) * scene.vertices * scale ** 2)) {
      plan.onStep = (step, run) => onStep?.({ name, step, steps, run, runs });
      const failed = (error) => ({ error: error.message });
      Object.assign(result, await measure(device, scene, plan).catch(failed));
    } else {
      result.leftOut = true;
    }
    report.scenes[name] = result;
    yield grown(name);

    if (scene.kind !== 'pile' || !result.steps) continue;
    for (const [peer, measurePeer] of Object.entries(peers)) {
      const wall = wallOf('peer', PEER_WALL);
      const theirs = hasTime(1000 * wall)
        ? await measurePeer({ name, scale, steps, wall })
        : { leftOut: true };
      result.peers[peer] = theirs.steps ? { ...theirs, ratio: ratioOf(result, theirs) } : theirs;
      yield grown(name, peer);
    }
  }
}
