/** Measures how the cost of a load grows with its file. It needs no GPU. */
import { execFile } from 'node:child_process';
import { readFile } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import * as engine from '../../build/engine.js';
import { loadMesh } from '../load.mjs';
import { table } from '../table.mjs';
import { bareObj, COSTLY, rippled, WRITERS } from './files.mjs';
import { withServer } from './server.mjs';

/** The most that ten times the triangles may cost. */
const MOST_GROWTH = 13;
const NEVER = new AbortController().signal;

const prepare = (edgeLength) => async (url) =>
  engine.prepareCloth([{ mesh: await loadMesh(url, edgeLength), transform: engine.IDENTITY }]);

/** The last two are all of a load that needs no GPU. */
const WORK = {
  'reading alone': (url) => engine.readMeshes([{ url, names: [] }], { signal: NEVER, warn() {} }),
  'edge-length source': prepare('source'),
  'edge-length auto': prepare('auto'),
};

/** Runs in a process of its own, so that the peak of memory is this load's. */
export async function measure(work, url) {
  await (await fetch(new URL('/none', url))).arrayBuffer();
  const [idle, started] = [process.memoryUsage.rss(), process.cpuUsage()];
  await WORK[work](url);
  const { user, system } = process.cpuUsage(started);
  // On Linux, `maxRSS` starts at that of the parent.
  const status = await readFile('/proc/self/status', 'utf8').catch(() => '');
  const peak = 1024 * (/VmHWM:\s*(\d+)/.exec(status)?.[1] ?? process.resourceUsage().maxRSS);
  console.log(JSON.stringify({ seconds: (user + system) / 1e6, megabytes: (peak - idle) / 1e6 }));
}

async function measured(work, url) {
  const command = [
    fileURLToPath(new URL('../formats.mjs', import.meta.url)),
    '--measure',
    work,
    url,
  ];
  return JSON.parse((await promisify(execFile)(process.execPath, command)).stdout);
}

/** Each row's name, its file of so many triangles, and its work. */
const ROWS = [
  ...Object.entries(WRITERS).flatMap(([format, write]) =>
    Object.keys(WORK).map((work) => [`${format}, ${work}`, (n) => write(rippled(n)), work]),
  ),
  ...Object.entries(COSTLY).map(([kind, make]) => [
    kind,
    (n) => bareObj(make(n)),
    'edge-length auto',
  ]),
];

export async function checkGrowth(triangles) {
  console.log(`From ${triangles} triangles to ${10 * triangles}:\n`);
  const headings = ['Work', 'File size, MB', 'CPU time, s', 'Growth', 'Peak memory, MB', 'Growth'];
  const print = table(headings, 23);
  const both = (values, digits) => values.map((value) => value.toFixed(digits)).join(' → ');
  let holds = true;
  for (const [row, write, work] of ROWS) {
    const files = [await write(triangles), await write(10 * triangles)];
    const sizes = files.map(({ length }) => length / 1e6);
    const runs = await withServer(
      async (path) => files[path.slice(1)],
      async (origin) => [await measured(work, `${origin}/0`), await measured(work, `${origin}/1`)],
    );
    const cells = ['seconds', 'megabytes'].flatMap((name) => {
      const [small, large] = runs.map((run) => run[name]);
      holds &&= large <= MOST_GROWTH * small;
      return [both([small, large], name === 'seconds' ? 1 : 0), (large / small).toFixed(1)];
    });
    print([row, both(sizes, 1), ...cells]);
  }
  return holds;
}
