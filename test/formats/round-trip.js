import { expect } from 'chai';
import { exportDrape } from '../../src/formats/export.ts';
import { readMeshes } from '../../src/formats/read.ts';
import { bytesOf, validationErrors } from './files.js';

/** Two triangles that meet at a right angle, with a UV seam along the fold. */
export const FOLD = {
  positions: Float64Array.from([0, 0, 0, 1 / 3, 0, 0, 0, 1e-7, 1, 0, 1, 0].map(Math.fround)),
  indices: Uint32Array.of(0, 1, 3, 1, 0, 2),
  uvs: Float32Array.of(0, 0, 0.5, 0, 0, 0.75, 1, 1, 0.5, 1, 0.5, 0.25),
};

export const materialOf = ({ palette, materials }, t = 0) => palette[materials[t]];

/** What is read from the export of `meshes`, piece by piece. */
export const roundTripThrough =
  (format) =>
  async (meshes, pieces = [], settings = {}) => {
    const blob = await exportDrape(meshes, { pieces, ...settings }, format);
    if (format === 'glb') expect(await validationErrors(await bytesOf(blob))).to.deep.equal([]);
    const url = URL.createObjectURL(blob);
    const wanted = meshes.map((_, p) => ({ url, names: [`piece-${p + 1}`] }));
    const warn = ({ message }) => expect.fail(message);
    return readMeshes(wanted, { signal: new AbortController().signal, warn });
  };
