/** Turns the frames of a mesh into morph targets that they share. */
import { cornersOf, usedBox } from '../../geometry/surface.ts';
import { areaNormal, distance, pointAt } from '../../geometry/vector.ts';
import type { Motion } from '../../mesh/drawn.ts';
import { Numbering, valuesAt, type ExportMesh } from '../export-mesh.ts';
import { fitComponents, type Fit } from './components.ts';
import { framesOf } from './loop.ts';

/** The rms error that is aimed at, and the most targets. That of positions is a share of the mesh's diagonal. Less makes larger files. */
const POSITIONS = { tolerance: 1e-3, most: 96 };
const NORMALS = { tolerance: 0.1, most: 10 };

/** Corners that start at one place with one normal have a normal in common. */
function wedgesOf({ positions, indices, normals }: ExportMesh): Uint32Array {
  const numbering = new Numbering();
  const rounded = (corner: number) => valuesAt(normals, 3, corner).map((x) => Math.round(1000 * x));
  return indices.map((i, corner) => numbering.of([pointAt(positions, i), rounded(corner)].join()));
}

/** For some `corners`, the mean normal of the triangles in their wedges. */
function normalsIn(
  positions: Float32Array,
  indices: Uint32Array,
  wedges: Uint32Array,
  corners: readonly number[],
): Float32Array {
  const sums = new Float32Array(3 * indices.length);
  for (let t = 0; t < indices.length / 3; t++) {
    const normal = areaNormal(...cornersOf({ positions, indices }, t));
    for (let n = 0; n < 9; n++)
      sums[3 * wedges[3 * t + Math.floor(n / 3)] + (n % 3)] += normal[n % 3];
  }
  const normals = new Float32Array(3 * corners.length);
  corners.forEach((corner, n) => {
    const at = 3 * wedges[corner];
    const size = Math.hypot(sums[at], sums[at + 1], sums[at + 2]) || 1;
    for (let k = 0; k < 3; k++) normals[3 * n + k] = sums[at + k] / size;
  });
  return normals;
}

/** For the vertices that stand at those `corners`. Normals have targets of their own, since one weight could not scale both into bytes. */
export function morphsOf(
  mesh: ExportMesh,
  motion: Motion,
  corners: readonly number[],
): Record<'POSITION' | 'NORMAL', Fit> {
  const [frames, wedges, { low, high }] = [framesOf(motion), wedgesOf(mesh), usedBox(mesh)];
  const fit = (
    valuesIn: (frame: Float32Array) => Float32Array,
    tolerance: number,
    most: number,
  ) => {
    const first = valuesIn(frames[0]);
    return fitComponents(
      frames.map((frame) => valuesIn(frame).map((x, k) => x - first[k])),
      tolerance,
      most,
    );
  };
  const places = Uint32Array.from(
    corners.flatMap((corner) => [0, 1, 2].map((k) => 3 * mesh.indices[corner] + k)),
  );
  return {
    POSITION: fit(
      (frame) => new Float32Array(places.length).map((_, n) => frame[places[n]]),
      POSITIONS.tolerance * distance(low, high),
      POSITIONS.most,
    ),
    NORMAL: fit(
      (frame) => normalsIn(frame, mesh.indices, wedges, corners),
      NORMALS.tolerance,
      NORMALS.most,
    ),
  };
}
