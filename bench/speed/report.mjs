/** Turns a report into tables, each with a `title`, `headings` and `rows` of text. */
import { markdownTable } from '../table.mjs';
import { sum } from './figures.mjs';
import { count, figure, share, times } from './format.mjs';

const range = (low, high) => `${figure(low)}–${figure(high)}`;
const ifKnown = (value, text = figure) => (typeof value === 'number' ? text(value) : '');
const stretchText = ({ stretch }) => `${share(stretch.p99, 1)}, ${share(stretch.most, 1)}`;

export const adapterText = ({ name, software }) =>
  `${name} (${software ? 'software' : 'hardware'})`;

/** A cell with nothing to say is empty, and a row of them is dropped. */
function tableOfScenes(title, scenes, rows) {
  const cellsOf = (cell) => scenes.map(([, scene]) => String(cell(scene) ?? ''));
  return {
    title,
    headings: ['Scene', ...scenes.map(([name]) => name)],
    rows: Object.entries(rows)
      .map(([name, cell]) => [name, ...cellsOf(cell)])
      .filter(([, ...cells]) => cells.some(Boolean)),
  };
}

function stageRows(scenes, key) {
  const stages = scenes.flatMap(([, scene]) => Object.keys(scene[key]?.stageMs ?? {}));
  const rows = stages.map((stage) => [
    `… ${stage}, ms`,
    (scene) => scene[key] && figure(scene[key].stageMs[stage] ?? 0),
  ]);
  return {
    ...Object.fromEntries(rows),
    'Self-collision': (scene) => scene[key] && share(scene[key].selfCollision),
  };
}

const engineTable = (scenes) =>
  tableOfScenes('The engine', scenes, {
    Vertices: (s) => count(s.vertices),
    Steps: (s) => (s.steps < s.asked ? `${s.steps} of ${s.asked}` : s.steps),
    'Seconds per simulated second': (s) => figure(s.cost.median),
    '… least to most of the runs': (s) => (s.runs > 1 ? range(s.cost.least, s.cost.most) : ''),
    'Steps per second': (s) => figure(s.steps / s.simulated / s.cost.median),
    'Step, ms': (s) => figure(s.stepMs.median),
    '… 10th to 90th percentile': (s) => range(s.stepMs.p10, s.stepMs.p90),
    ...stageRows(scenes, 'profile'),
    'Drawing 800 × 600 pixels, ms': (s) => ifKnown(s.drawMs),
    'Solver sweeps per step': (s) => ifKnown(s.dynamics.sweeps),
    'Collision steps per step': (s) => s.collisionSteps.toFixed(2),
    'Hard phases per step': (s) => s.hardPhases.toFixed(2),
    'Dispatches per step': (s) => figure(s.dispatches.median),
    '… per further collision step': (s) => s.dispatches.perCollisionStep,
    '… in dynamics': (s) => ifKnown(s.dynamics.dispatches?.median),
    'Bytes moved per vertex in dynamics': (s) => ifKnown(s.dynamics.bytesMovedPerVertex?.median),
    'GPU bytes per vertex': (s) => Math.round(s.bytesPerVertex),
    'Stretch: 99th percentile, most': stretchText,
    'Height at the end': (s) => (s.height === Infinity ? 'starts level' : share(s.height)),
    Intersections: (s) => count(s.intersections),
  });

/** Each figure has a row for the checkout, one for the other commit, and perhaps their ratio. */
function commitTable(scenes, commit) {
  const both = (name, cell, ratio) => ({
    [`${name}: checkout`]: (s) => ifKnown(cell(s)),
    [`${name}: ${commit}`]: (s) => ifKnown(cell(s.against)),
    ...(ratio && { [`${name}: ratio`]: (s) => ifKnown(s.against.ratios[ratio], times) }),
  });
  return tableOfScenes(`Against ${commit}`, scenes, {
    ...both('Mean step, ms', (run) => sum(run.eachStepMs) / run.steps, 'step'),
    ...both('Dynamics, ms', (run) => run.profile?.stageMs.dynamics, 'dynamics'),
    ...both('Solver sweeps', (run) => run.dynamics.sweeps),
    ...both('Dispatches', (run) => run.dispatches.median),
    ...both('Dispatches in dynamics', (run) => run.dynamics.dispatches?.median),
    ...both('Bytes moved per vertex', (run) => run.dynamics.bytesMovedPerVertex?.median),
    ...both('GPU bytes per vertex', (run) => run.bytesPerVertex, 'memory'),
    ...both('Intersections', (run) => run.intersections),
  });
}

function intersectionsText({ intersections, countedAt, steps }, timestep) {
  const until = countedAt < steps ? ` by ${figure(countedAt * timestep)} s` : '';
  return count(intersections) + until;
}

const simulatedText = ({ simulated, ending }) =>
  `${figure(simulated)} s` + (ending ? `, then ${ending}` : '');

function peerTable(scenes, timestep) {
  const cellsOf = (run) => [
    simulatedText(run),
    figure(run.cost.median),
    ifKnown(run.ratio, times),
    stretchText(run),
    share(run.height),
    intersectionsText(run, timestep),
  ];
  const rowsOf = ([name, scene]) => {
    const peers = Object.entries(scene.peers).filter(([, run]) => run.steps);
    const runs = peers.length > 0 ? [['cloth-sim', scene], ...peers] : [];
    return runs.map(([who, run]) => [`${name}: ${who}`, ...cellsOf(run)]);
  };
  return {
    title: 'Beside the peers',
    headings: [
      'Scene and engine',
      'Simulated',
      's per simulated s',
      'Our time over its',
      'Stretch: 99th, most',
      'Height',
      'Intersections',
    ],
    rows: scenes.flatMap(rowsOf),
  };
}

function targetTable(targets) {
  const rows = targets.map(({ target, wanted, measured = 'not measured', met }) => {
    return [target, wanted, measured, met === null ? '' : met ? 'yes' : 'no'];
  });
  return {
    title: 'Targets',
    headings: ['Target', 'Wanted', 'Measured', 'Met'],
    rows: targets.some(({ measured }) => measured) ? rows : [],
  };
}

/** What the `flags` of a quick run show. Between two of them, a step's time is taken to be linear in the vertices. */
export function capacityText({ flags, timestep }) {
  const [realTime, last, before] = [1000 * timestep, flags.at(-1), flags.at(-2)];
  if (last.stepMs <= realTime)
    return `This device runs a flag of at least ${count(last.vertices)} vertices in real time.`;
  if (!before)
    return `This device runs no flag in real time: one of ${count(last.vertices)} vertices plays at ${share(realTime / last.stepMs)} of its speed.`;
  const along = (realTime - before.stepMs) / (last.stepMs - before.stepMs);
  const vertices = before.vertices + along * (last.vertices - before.vertices);
  return `This device runs a flag of about ${count(Number(vertices.toPrecision(2)))} vertices in real time.`;
}

const flagTable = (flags = []) => ({
  title: 'Flags in the wind',
  headings: ['Vertices', 'Step, ms'],
  rows: flags.map(({ vertices, stepMs }) => [count(vertices), figure(stepMs)]),
});

export function tablesOf(report) {
  const scenes = Object.entries(report.scenes).filter(([, scene]) => scene.steps);
  const piled = scenes.filter(([, scene]) => scene.pileProfile);
  return [
    flagTable(report.flags),
    engineTable(scenes),
    tableOfScenes('Stages in the pile', piled, stageRows(piled, 'pileProfile')),
    ...(report.against ? [commitTable(scenes, report.against.name)] : []),
    peerTable(scenes, report.timestep),
    targetTable(report.targets),
  ].filter(({ rows }) => rows.length > 0);
}

/** What the tables lack, and why. */
export function notesOf({ adapter, scale, scenes, against }) {
  const runs = Object.entries(scenes).flatMap(([name, scene]) => [
    [name, scene, scene.asked],
    ...Object.entries(scene.peers).map(([peer, run]) => [`${name} (${peer})`, run, scene.asked]),
  ]);
  const listed = (lead, names) => (names.length > 0 ? [`${lead}: ${names.join('; ')}.`] : []);
  const those = (test) => runs.filter(([, run, asked]) => test(run, asked)).map(([name]) => name);
  return [
    ...(scale === 1 ? [] : [`The meshes are at a scale of ${scale}, so no target is judged.`]),
    ...(adapter.timestamps ? [] : ['This adapter has no timestamps to time stages by.']),
    ...runs.filter(([, run]) => run.error).map(([name, run]) => `${name} failed: ${run.error}`),
    ...runs.flatMap(([name, run]) => (run.warnings ?? []).map((text) => `${name}: ${text}`)),
    ...runs.flatMap(([name, run]) =>
      (run.against?.warnings ?? []).map((text) => `${name} (${against.name}): ${text}`),
    ),
    ...listed(
      'Shortened for time',
      those((run, asked) => run.steps < asked && !run.ending),
    ),
    ...listed(
      'Left out for time',
      those((run) => run.leftOut),
    ),
  ];
}

/** One line on a run that has just ended, so that a benchmark that is cut short still tells. */
export function lineOf({ report, scene, peer }) {
  const run = peer ? report.scenes[scene].peers[peer] : report.scenes[scene];
  const name = peer ? `${scene} (${peer})` : scene;
  if (!run.steps) return `${name}: ${run.leftOut ? 'left out for time' : run.error}`;
  const ratios = run.against?.ratios;
  const facts = [
    `${figure(run.cost.median)} s per simulated s over ${simulatedText(run)}`,
    `${figure(run.stepMs.median)} ms a step`,
    ratios && `step ${times(ratios.step)} that of ${report.against.name}`,
    ratios?.dynamics && `dynamics ${times(ratios.dynamics)}`,
    run.profile && `self-collision ${share(run.profile.selfCollision)}`,
    run.dispatches && `${figure(run.dispatches.median)} dispatches`,
    run.bytesPerVertex && `${Math.round(run.bytesPerVertex)} B a vertex`,
    `stretch ${stretchText(run)}`,
    `intersections ${intersectionsText(run, report.timestep)}`,
  ];
  return `${name}: ${facts.filter(Boolean).join('; ')}`;
}

export function markdownOf(report) {
  const tables = tablesOf(report).map(
    ({ title, headings, rows }) => `### ${title}\n\n${markdownTable(headings, rows)}`,
  );
  const notes = notesOf(report).map((note) => `- ${note}`);
  const lead = [
    `Adapter: ${adapterText(report.adapter)}`,
    report.host,
    report.flags && capacityText(report),
  ];
  const parts = [...lead, ...tables, notes.join('\n')];
  return `${parts.filter(Boolean).join('\n\n')}\n`;
}

export const jsonOf = (report) => `${JSON.stringify(report, null, 2)}\n`;
