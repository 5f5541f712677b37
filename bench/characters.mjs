/** Checks posing, and garments on real characters. `docs/characters.md` says where the files are from. */
import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { cape, skirt, tShirt } from '../demo/wardrobe.js';
import { comparePoses } from './characters/poses.mjs';
import { costOfMoving, wear } from './characters/wear.mjs';
import { readCommandLine } from './command-line.mjs';
import { openDevice } from './device.mjs';
import { table } from './table.mjs';

const PARTS = ['poses', 'garments', 'others', 'cost'];
const usage = `Usage: npm run characters -- FOLDER [PART...]

FOLDER has human-female.glb, woman-dress.gltf, mannequin.glb and Fox.glb, and any other animated glTF files.
Each part is one of ${PARTS.join(', ')}. Name none to run them all.`;
const { positionals, refuse } = readCommandLine(usage);
const [folder, ...named] = positionals;
if (!folder) refuse('Name a folder.');
for (const part of named) if (!PARTS.includes(part)) refuse(`There is no part "${part}".`);
const files = await readdir(folder).catch((error) => refuse(error.message));
const isWanted = (part) => named.length === 0 || named.includes(part);

const LIMITS = { error: 1e-4, area: 0.05, pinched: 0.01, dent: 0.0201, slip: 0.15, cost: 2 };
/** The seconds of each clip's loop, and those of the blend into it. */
const [LOOPS, OPENING] = [{ Idle_Loop: 2.5, Walk_Loop: 1.333, Sprint_Loop: 0.667 }, 0.5];
const GARMENTS = {
  skirt: { src: skirt(), pins: [{ at: 'top', follow: 'body' }] },
  'T-shirt': { src: tShirt() },
  cape: { src: cape(), pins: [{ at: 'top', follow: 'body', joint: 'spine_03' }] },
};
const on = (file, animation, pieces, collider, edgeLength = 0.022) => ({
  ...{ edgeLength, pieces, floor: 0 },
  colliders: [{ id: 'body', src: join(folder, file), animation, ...collider }],
});
const dress = {
  src: join(folder, 'woman-dress.gltf'),
  mesh: 'material(LimeGreen), material(Gold)',
  // There are no thighs under the skirt, so its own weights have to keep it around the knees.
  pins: [
    { at: 'box(-1 0 -1 1 1 1)', follow: 'body', slack: 0.04 },
    { at: 'box(-1 1 -1 1 2 1)', follow: 'body' },
  ],
};
const sheet = (size, position, pin) => ({
  ...{ shape: 'sheet', size, position, rotation: [-90, 0, 0] },
  pins: [{ follow: 'body', ...pin }],
});
const OTHERS = {
  'woman-dress walks in her dress': on('woman-dress.gltf', 'Walk', [dress], {
    mesh: 'material(Skin), material(Red), material(Brown)',
  }),
  'mannequin dances under a sheet': on('mannequin.glb', 'Dance_Loop', [
    sheet([1.1, 1.1], [0, 1.85, 0], { at: 'box(-0.03 -0.03 -1 0.03 0.03 1)' }),
  ]),
  'Fox runs under a blanket': on(
    'Fox.glb',
    'Run',
    [sheet([0.6, 0.5], [0, 0.68, -0.12], { at: 'box(-0.02 -1 -1 0.02 1 1)', slack: 0.08 })],
    { units: 'cm' },
  ),
};

const device = await openDevice();
const share = (value, digits) => `${(100 * value).toFixed(digits)}%`;
const verdict = (holds) => (holds ? 'yes' : ((process.exitCode = 1), 'NO'));

if (isWanted('poses')) {
  const print = table(['File', 'Clips', 'Error over size', 'Holds'], 24);
  for (const file of files.filter((name) => /\.(glb|gltf)$/.test(name))) {
    const { clips, error } = await comparePoses(device, await readFile(join(folder, file)));
    print([file, clips, share(error, 5), verdict(error <= LIMITS.error)]);
  }
}

const runs = [
  ...Object.entries(isWanted('garments') ? GARMENTS : {}).flatMap(([name, piece]) =>
    Object.entries(LOOPS).map(([clip, loop]) => [
      `${name}, ${clip}`,
      on('human-female.glb', clip, [piece]),
      OPENING + 3 * loop,
      true,
    ]),
  ),
  ...Object.entries(isWanted('others') ? OTHERS : {}).map(([name, scene]) => [
    name,
    scene,
    3,
    false,
  ]),
];
const headings = [
  'Run',
  'Vertices',
  'Self',
  'Unpinched',
  'Area',
  'Pinched',
  'At the end',
  'Dent, mm',
  'Slip, mm',
  'Holds',
];
const print = runs.length > 0 && table(headings, 30);
for (const [name, scene, seconds, isWorn] of runs) {
  const r = await wear(device, scene, seconds, ({ message }) =>
    console.error(`${name}: ${message}`),
  );
  const judged = isWorn ? ['area', 'pinched', 'dent', 'slip'] : ['dent'];
  const holds =
    r.self + r.outside + (isWorn ? r.left : 0) === 0 &&
    judged.every((key) => r[key] <= LIMITS[key]);
  const lengths = [r.dent, r.slip].map((metres) => (1000 * metres).toFixed(0));
  print([
    name,
    r.vertices,
    r.self,
    r.outside,
    share(r.area, 1),
    share(r.pinched, 2),
    r.left,
    ...lengths,
    verdict(holds),
  ]);
}

if (isWanted('cost')) {
  const print = table(['Garment', 'Walking over standing', 'Holds'], 8);
  for (const [name, piece] of Object.entries(GARMENTS)) {
    const cost = await costOfMoving(
      device,
      on('human-female.glb', 'Walk_Loop', [piece]),
      LOOPS.Walk_Loop,
    );
    print([name, `${cost.toFixed(2)}×`, verdict(cost <= LIMITS.cost)]);
  }
}
process.exit();
