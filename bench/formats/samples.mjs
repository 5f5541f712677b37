/** Checks the samples in a folder against its manifest.json. */
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import * as engine from '../../build/engine.js';
import { loadMesh } from '../load.mjs';
import { table } from '../table.mjs';
import { withServer } from './server.mjs';

/** Of the size of a sample. Manifests round their bounds. */
const TOLERANCE = 1e-5;

async function checkSample(url, { expectedTriangles, bboxMin, bboxMax }) {
  const warnings = [];
  const report = (type, { code }) => type === 'warning' && warnings.push(code);
  try {
    const mesh = await loadMesh(url, 'source', report);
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

export async function checkSamples(folder) {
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
