/** Times whole loads on a device that has WebGPU's default limits, and then steps each. */
import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { createCloth } from '../../build/engine.js';
import { openDevice } from '../device.mjs';
import { table } from '../table.mjs';
import { bareObj, COSTLY } from './files.mjs';

/** The CPU seconds that a small file may take, and a shirt of so many triangles. */
const SMALL = { triangles: 2000, seconds: 2 };
const SHIRTS = [
  { triangles: 70_000, seconds: 8 },
  { triangles: 200_000, seconds: 12 },
];
const STEPS = 10;

async function run(device, src) {
  let [movedAt, fraction, silence] = [performance.now(), 0, 0];
  const onProgress = (progress) => {
    if (progress.fraction <= fraction) return;
    silence = Math.max(silence, performance.now() - movedAt);
    [movedAt, fraction] = [performance.now(), progress.fraction];
  };
  const started = process.cpuUsage();
  const cloth = await createCloth(device, { src }, { onProgress, onWarning() {} });
  const { user, system } = process.cpuUsage(started);
  const { minStepFraction } = await cloth.step(STEPS);
  const { loaded } = cloth;
  const left = await cloth.countIntersections();
  cloth.destroy();
  return { ...loaded, seconds: (user + system) / 1e6, silence, left, moves: minStepFraction > 0 };
}

/** The meshes in `folder` count as small files. */
export async function checkLoads(folder) {
  const { shirt, ...kinds } = COSTLY;
  const names = folder ? (await readdir(folder)).filter((file) => /\.(obj|glb)$/i.test(file)) : [];
  const files = [
    ...names.map((name) => [name, () => readFile(join(folder, name)), SMALL]),
    ...Object.entries(kinds).map(([kind, make]) => [
      kind,
      () => bareObj(make(SMALL.triangles)),
      SMALL,
    ]),
    ...SHIRTS.map((size) => ['shirt', () => bareObj(shirt(size.triangles)), size]),
  ];
  const device = await openDevice({ defaultLimits: true });
  // It compiles the shaders.
  await run(device, bareObj(kinds['lining that is clear'](SMALL.triangles)));
  const headings = [
    'File',
    'Triangles',
    'Simulated',
    'CPU time, s',
    'Wanted',
    'Longest pause of progress, s',
  ];
  const print = table([...headings, 'Crossings', `After ${STEPS} steps`], 23);
  let holds = true;
  for (const [name, read, wanted] of files) {
    const result = await run(device, await read());
    const { sourceTriangles, triangles, seconds, silence, intersections, left } = result;
    holds &&= seconds <= wanted.seconds && result.moves && (intersections > 0 || left === 0);
    const times = [seconds.toFixed(1), wanted.seconds, (silence / 1000).toFixed(2)];
    print([name, sourceTriangles, triangles, ...times, intersections, left]);
  }
  return holds;
}
