/**
 * Checks the samples in a folder against its manifest.json, and measures how the cost of a load grows.
 * It needs no GPU.
 */
import { execFile } from 'node:child_process';
import { access, readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { Document, NodeIO } from '@gltf-transform/core';
import * as engine from '../build/engine.js';
import { readCommandLine } from './command-line.mjs';
import { loadWithoutGpu } from './load.mjs';
import { table } from './table.mjs';

const USAGE = 'Usage: npm run formats -- [DIR] [--triangles N]';
/** The most that ten times the triangles may cost. */
const MOST_GROWTH = 13;
/** Of the size of a sample. Manifests round their bounds. */
const TOLERANCE = 1e-5;

const NEVER = new AbortController().signal;

/** Calls `use` with the address of a server whose files `read` gives. */
async function withServer(read, use) {
  const server = createServer(async ({ url }, response) => {
    const body = await read(decodeURIComponent(url)).catch(() => undefined);
    response.writeHead(body ? 200 : 404).end(body);
  });
  await new Promise((listening) => server.listen(0, '127.0.0.1', listening));
  try {
    return await use(`http://127.0.0.1:${server.address().port}`);
  } finally {
    server.close();
    server.closeAllConnections();
  }
}

async function load(src, edgeLength, report) {
  const { pieces } = await loadWithoutGpu({ src, units: 'm', edgeLength }, report);
  return pieces[0].mesh;
}

async function checkSample(url, { expectedTriangles, bboxMin, bboxMax }) {
  const warnings = [];
  const report = (type, { code }) => type === 'warning' && warnings.push(code);
  try {
    const mesh = await load(url, 'source', report);
    const { positions, indices } = mesh.original ?? mesh;
    // The bounds are those of every stored vertex, used or not.
    const { low, high } = engine.boxAround(positions);
    const size = Math.max(...high.map((value, k) => value - low[k]));
    const errors = [0, 1, 2].flatMap((k) => [low[k] - bboxMin?.[k], high[k] - bboxMax?.[k]]);
    const error = Math.max(...errors.map(Math.abs)) / size;
    const holds = indices.length / 3 === expectedTriangles && error <= TOLERANCE;
    return { holds, cells: [indices.length / 3, error.toExponential(0), warnings.join(' ')] };
  } catch (error) {
    if (error.name !== 'ClothError') throw error;
    return {
      holds: error.code === 'empty' && expectedTriangles === 0,
      cells: [error.code, '', ''],
    };
  }
}

async function checkSamples(folder) {
  const { formats } = JSON.parse(await readFile(join(folder, 'manifest.json'), 'utf8'));
  const headings = ['Sample', 'Expected', 'Triangles', 'Bounds error', 'Warnings     ', 'Result'];
  const print = table(headings, Math.max(...formats.map(({ file }) => file.length)));
  const read = (path) => readFile(join(folder, join('/', path)));
  return withServer(read, async (origin) => {
    let held = 0;
    for (const sample of formats) {
      const { holds, cells } = await checkSample(`${origin}/${encodeURI(sample.file)}`, sample);
      print([sample.file, sample.expectedTriangles, ...cells, holds ? 'ok' : 'WRONG']);
      held += holds;
    }
    console.log(`\n${held} of ${formats.length} samples are as expected.\n`);
    return held === formats.length;
  });
}

/** A square metre of rippled cloth in about so many triangles, with UVs and normals. */
function rippled(triangles) {
  const side = Math.round(Math.sqrt(triangles / 2));
  const [points, uvs, normals, faces] = [[], [], [], []];
  for (let i = 0; i < (side + 1) ** 2; i++) {
    const [u, v] = [(i % (side + 1)) / side, Math.floor(i / (side + 1)) / side];
    const slope = 0.6 * Math.cos(20 * u);
    points.push([u, v, 0.03 * Math.sin(20 * u)]);
    uvs.push([u, v]);
    normals.push([-slope, 0, 1].map((x) => x / Math.hypot(slope, 1)));
    if (u < 1 && v < 1) faces.push([i, i + 1, i + side + 2], [i, i + side + 2, i + side + 1]);
  }
  return { points, uvs, normals, faces };
}

const WRITERS = {
  obj({ points, uvs, normals, faces }) {
    const lines = (keyword, rows, print = (x) => x.toFixed(6)) =>
      rows.map((row) => `${keyword} ${row.map(print).join(' ')}\n`).join('');
    const corner = (i) => `${i + 1}/${i + 1}/${i + 1}`;
    return Buffer.from(
      lines('v', points) + lines('vt', uvs) + lines('vn', normals) + lines('f', faces, corner),
    );
  },
  glb({ points, uvs, normals, faces }) {
    const document = new Document();
    const buffer = document.createBuffer();
    const accessor = (type, rows, Type = Float32Array) =>
      document.createAccessor('', buffer).setType(type).setArray(new Type(rows.flat()));
    const primitive = document
      .createPrimitive()
      .setIndices(accessor('SCALAR', faces, Uint32Array))
      .setAttribute('POSITION', accessor('VEC3', points))
      .setAttribute('TEXCOORD_0', accessor('VEC2', uvs))
      .setAttribute('NORMAL', accessor('VEC3', normals));
    document
      .createScene()
      .addChild(document.createNode().setMesh(document.createMesh().addPrimitive(primitive)));
    return new NodeIO().writeBinary(document);
  },
};

const prepare = (edgeLength) => async (url) =>
  engine.prepareCloth([{ mesh: await load(url, edgeLength), transform: engine.IDENTITY }]);

/** The last two are all of a load that needs no GPU. */
const WORK = {
  'reading alone': (url) => engine.readMeshes([{ url, names: [] }], { signal: NEVER, warn() {} }),
  'edge-length source': prepare('source'),
  'edge-length auto': prepare('auto'),
};

/** Runs in a process of its own, so that the peak of memory is this load's. */
async function measure(work, url) {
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
  const command = [fileURLToPath(import.meta.url), '--measure', work, url];
  return JSON.parse((await promisify(execFile)(process.execPath, command)).stdout);
}

async function checkGrowth(triangles) {
  console.log(`From ${triangles} triangles to ${10 * triangles}:\n`);
  const headings = ['Work', 'File size, MB', 'CPU time, s', 'Growth', 'Peak memory, MB', 'Growth'];
  const print = table(headings, 23);
  const both = (values, digits) => values.map((value) => value.toFixed(digits)).join(' → ');
  let holds = true;
  for (const [format, write] of Object.entries(WRITERS)) {
    const files = [await write(rippled(triangles)), await write(rippled(10 * triangles))];
    const sizes = files.map(({ length }) => length / 1e6);
    const read = async (path) => files[path.slice(1)];
    await withServer(read, async (origin) => {
      for (const work of Object.keys(WORK)) {
        const runs = [await measured(work, `${origin}/0`), await measured(work, `${origin}/1`)];
        const cells = ['seconds', 'megabytes'].flatMap((name) => {
          const [small, large] = runs.map((run) => run[name]);
          holds &&= large <= MOST_GROWTH * small;
          return [both([small, large], name === 'seconds' ? 1 : 0), (large / small).toFixed(1)];
        });
        print([`${format}, ${work}`, both(sizes, 1), ...cells]);
      }
    });
  }
  return holds;
}

const { values, positionals, refuse } = readCommandLine(USAGE, {
  triangles: { type: 'string' },
  measure: { type: 'string' },
});
const triangles = Number(values.triangles ?? 20_000);
if (values.measure) await measure(values.measure, positionals[0]);
else if (positionals.length > 1) refuse('Name one folder at most.');
else if (!(triangles >= 2)) refuse('--triangles takes a number from 2.');
else {
  // npm runs scripts in the project's root, and says in INIT_CWD where the user was.
  const folder = positionals[0] && resolve(process.env.INIT_CWD ?? '.', positionals[0]);
  if (folder) await access(join(folder, 'manifest.json')).catch((error) => refuse(error.message));
  const results = [
    !folder || (await checkSamples(folder)),
    (folder && !values.triangles) || (await checkGrowth(triangles)),
  ];
  process.exitCode = results.every(Boolean) ? 0 : 1;
}
