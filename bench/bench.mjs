/** Measures speed, beside Bullet and Jolt. See `docs/speed.md`, or `npm run bench -- --help`. */
import { writeFileSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import { resolve } from 'node:path';
import { readCommandLine } from './command-line.mjs';
import { openDevice } from './device.mjs';
import { engineOf, findCommit } from './speed/commit.mjs';
import { peersOf } from './speed/peers.mjs';
import { jsonOf, lineOf, markdownOf } from './speed/report.mjs';
import { SCENES, SHEETS } from './speed/scenes.mjs';
import { adapterOf, runSuite } from './speed/suite.mjs';

const USAGE = `Usage: npm run bench -- [SCENE...] [OPTION...]

${Object.entries(SCENES)
  .map(([name, { about }]) => `  ${name.padEnd(13)}${about}`)
  .join('\n')}

  --against C  Build commit C, and run it by turns with the checkout, without the peers
  --seconds S  Simulated seconds of each scene but the calm ones (1)
  --steps N    Steps of every scene, instead
  --runs N     Timed runs after the one with timestamps (3, or 0 in software)
  --cap S      Seconds for which a run may step (no limit, and 120 for a peer)
  --full       Shorten nothing on a software adapter. Naming scenes does the same
  --no-peers   Leave out Bullet and Jolt
  --asm        Add Bullet's asm.js build, which is its package's default
  --scale F    Multiplies the vertices along each side of a mesh, for a quick try
  --size N     Edges along a side in ${Object.keys(SHEETS).join(', ')} (40). Alone, it runs those
  --json FILE  Also write the report there, after each run`;

const POSITIVE = ['a number above 0', (value) => value > 0 && value < Infinity];
const wholeFrom = (least) => [
  `a whole number from ${least}`,
  (value) => Number.isInteger(value) && value >= least,
];
const NUMBERS = {
  seconds: POSITIVE,
  steps: wholeFrom(1),
  runs: wholeFrom(0),
  cap: POSITIVE,
  scale: ['a number above 0, up to 2', (value) => value > 0 && value <= 2],
  size: wholeFrom(1),
};

const typed = (type, names) => Object.fromEntries(names.map((name) => [name, { type }]));
const { values, positionals, refuse } = readCommandLine(USAGE, {
  ...typed('string', [...Object.keys(NUMBERS), 'json', 'against']),
  ...typed('boolean', ['full', 'no-peers', 'asm']),
});

function readOptions() {
  const hasPeers = !values['no-peers'] && values.against === undefined;
  const options = { ...values, peers: hasPeers ? peersOf(values) : {} };
  for (const [name, [wanted, accepts]] of Object.entries(NUMBERS)) {
    if (values[name] === undefined) continue;
    options[name] = Number(values[name].trim() || NaN);
    if (!accepts(options[name]))
      throw new Error(`--${name} takes ${wanted}, not "${values[name]}".`);
  }
  const unknown = positionals.find((name) => !Object.hasOwn(SCENES, name));
  if (unknown !== undefined) throw new Error(`There is no scene "${unknown}".`);
  if (positionals.length > 0) options.names = [...new Set(positionals)];
  else if (options.size) options.names = Object.keys(SHEETS);
  options.short = !options.full && !options.names;
  if (values.against !== undefined) options.against = findCommit(values.against);
  if (values.json !== undefined) {
    options.json = resolve(process.env.INIT_CWD ?? '', values.json);
    // A file that cannot be written should not be found out minutes from now.
    writeFileSync(options.json, '', { flag: 'a' });
  }
  return options;
}

let options;
try {
  options = readOptions();
} catch (error) {
  refuse(error.message);
}

if (options.against) {
  try {
    options.against.engine = await engineOf(options.against);
  } catch (error) {
    console.error(error.message);
    process.exit(1);
  }
}

const device = await openDevice({ defaultLimits: true });
const host = `${availableParallelism()} × ${cpus()[0]?.model ?? 'CPU'}, Node ${process.versions.node}`;
if (options.short && adapterOf(device).software) {
  console.log(
    'This adapter is software, so runs are shortened or left out to end in about five minutes.\n' +
      'For whole runs, name the scenes or pass --full.\n',
  );
}

let report;
function finish(status) {
  if (report) process.stdout.write(`\nHost: ${host}\n${markdownOf(report)}`);
  process.stdout.write('', () => process.exit(status));
}
process.once('SIGINT', () => finish(130)).once('SIGTERM', () => finish(143));

for await (const news of runSuite(device, options)) {
  ({ report } = news);
  console.log(lineOf(news));
  if (options.json) writeFileSync(options.json, jsonOf({ host, ...report }));
}
finish(Object.values(report.scenes).some((s) => s.error || s.intersections > 0) ? 1 : 0);
