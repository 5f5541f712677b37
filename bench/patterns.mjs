/** Sews sample patterns and variations of them on their bodies. `docs/patterns.md` says where the files are from. */
import { readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import * as engine from '../build/engine.js';
import { readCommandLine } from './command-line.mjs';
import { openDevice } from './device.mjs';
import { faultsOf, openingsOf, sew, sewAndWear } from './patterns/sew.mjs';
import { vary } from './patterns/vary.mjs';
import { distance, most, pointsOf } from './scene.mjs';
import { table } from './table.mjs';

const PARTS = ['samples', 'variations', 'rest'];
const usage = `Usage: npm run patterns -- LIST [PART...] [--edge LENGTH] [--count N]

LIST is a JSON array. Each entry has a pattern's "file", its "body", its "areaM2" and its "openings" once it is sewn.
Each part is one of ${PARTS.join(', ')}. Name none to run them all.
--edge is the edge-length of samples and variations, and --count the number of variations, 100 by default.`;
const options = {
  edge: { type: 'string', default: 'auto' },
  count: { type: 'string', default: '100' },
};
const { positionals, values, refuse } = readCommandLine(usage, options);
const [list, ...named] = positionals;
if (!list) refuse('Name a list.');
for (const part of named) if (!PARTS.includes(part)) refuse(`There is no part "${part}".`);
if (!/^[1-9]\d*$/.test(values.count)) refuse('--count takes a whole number above zero.');
const entries = await readFile(list, 'utf8')
  .then(JSON.parse)
  .catch((error) => refuse(error.message));
const isWanted = (part) => named.length === 0 || named.includes(part);

/** The share of the variations that has to pass. The T-shirt is at rest if no vertex is faster than `speed` m/s after so many `steps`. */
const [PASSING, REST] = [0.95, { steps: 300, speed: 0.01, watched: 20 }];
const samples = entries.filter(({ openings }) => openings !== undefined);
const worn = samples.filter(({ body }) => body);
const pathOf = (file) => join(dirname(list), file);
const nameOf = ({ file }) => /([^/]*?)(_specification)?\.json$/.exec(file)[1];
const sceneOf = ({ file, body }, more) => ({
  ...{ src: pathOf(file), edgeLength: values.edge, ...more },
  ...(body && { collider: pathOf(body), floor: 0 }),
});

const device = await openDevice();
const verdict = (holds) => (holds ? 'yes' : ((process.exitCode = 1), 'NO'));
const HEADINGS = [
  'Pattern',
  'Vertices',
  'Steps to sew',
  'Openings',
  'Area',
  'Crossings',
  'Drop, mm',
  'Holds',
];

async function run(print, name, sample, more) {
  const r = await sewAndWear(device, sceneOf(sample, more));
  const faults = faultsOf(r, sample.openings);
  const figures = [`${(100 * r.area).toFixed(1)}%`, r.crossings, (1000 * r.drop).toFixed(0)];
  print([name, r.vertices, r.steps, r.openings, ...figures, faults.length ? 'NO' : 'yes']);
  for (const fault of faults) console.log(`  ${fault}`);
  return faults.length === 0;
}

if (isWanted('samples')) {
  const print = table(HEADINGS, 16);
  for (const sample of worn) verdict(await run(print, nameOf(sample), sample));
  for (const sample of samples.filter(({ body }) => !body)) {
    const cloth = await engine.createCloth(device, sceneOf(sample));
    const area = engine.surfaceArea(await cloth.snapshot());
    await sew(cloth);
    const openings = openingsOf(await cloth.snapshot());
    const holds = verdict(
      openings === sample.openings && Math.abs(area / sample.areaM2 - 1) < 0.01,
    );
    console.log(
      `${nameOf(sample)}, with no body: ${area.toFixed(3)} m² and ${openings} openings. Holds: ${holds}`,
    );
    cloth.destroy();
  }
}

if (isWanted('rest')) {
  const shirt = worn.find(({ file }) => /shirt/.test(file)) ?? refuse('The list has no shirt.');
  const cloth = await engine.createCloth(device, sceneOf(shirt, { edgeLength: '15mm' }));
  const steps = await sew(cloth);
  await cloth.step(REST.steps - steps);
  const speeds = [];
  for (let n = 0, last = pointsOf((await cloth.snapshot()).positions); n < REST.watched; n++) {
    await cloth.step();
    const now = pointsOf((await cloth.snapshot()).positions);
    speeds.push(
      most(now.map((point, i) => distance(point, last[i]))) / engine.DEFAULT_SETTINGS.timestep,
    );
    last = now;
  }
  console.log(
    `${nameOf(shirt)} at 15 mm is sewn in ${steps} steps. After ${REST.steps}, its fastest vertex goes ` +
      `${(1000 * most(speeds)).toFixed(1)} mm/s. Holds: ${verdict(most(speeds) <= REST.speed)}`,
  );
  cloth.destroy();
}

if (isWanted('variations')) {
  const print = table(HEADINGS.with(0, 'Seed, pattern, size, length'), 32);
  let passed = 0;
  for (let seed = 1; seed <= Number(values.count); seed++) {
    const sample = worn[(seed - 1) % worn.length];
    const { pattern, size, length } = vary(
      JSON.parse(await readFile(pathOf(sample.file), 'utf8')),
      seed,
    );
    const name = [seed, nameOf(sample), size.toFixed(2), length.toFixed(2)].join(' ');
    passed += await run(print, name, sample, { src: Buffer.from(JSON.stringify(pattern)) }).catch(
      (error) => {
        console.log(`${name}: ${error.message}`);
        return false;
      },
    );
  }
  console.log(
    `${passed} of ${values.count} pass. Holds: ${verdict(passed >= PASSING * values.count)}`,
  );
}
process.exit();
