/** A draped piece as the writers take it: with normals, and with the look that the page shows. */
import { mapPoints } from '../geometry/pose.ts';
import { length, normalize, type Vector } from '../geometry/vector.ts';
import { atOnce } from '../geometry/work.ts';
import type { Drape } from '../mesh/drawn.ts';
import type { Material } from '../mesh/material.ts';
import { cornerNormals, SHARP } from '../mesh/normals.ts';
import { panelAt } from '../mesh/panels.ts';
import type { Warn } from '../scene/errors.ts';
import { lookOf, uvsOf, type DrapedPiece } from './export-look.ts';

export interface ExportMesh extends Pick<
  Drape,
  'positions' | 'indices' | 'uvs' | 'colors' | 'restPositions' | 'motion'
> {
  name: string;
  /** For each corner. */
  normals: Float32Array;
  /** The corners of the triangles of each material. */
  parts: { material: Material; corners: number[] }[];
}

/** glTF allows no other length. */
const unitOf = (normal: Vector): Vector => (length(normal) > 0 ? normalize(normal) : [0, 1, 0]);

/** Its own, or ones that in cloth are sharp only between smoothing numbers. */
const normalsOf = (mesh: Drape) =>
  Float32Array.from(
    mapPoints(atOnce(cornerNormals(mesh, mesh.collider === undefined ? -1 : SHARP.solid)), unitOf),
  );

async function exportMeshOf(piece: DrapedPiece, number: number, warn: Warn): Promise<ExportMesh> {
  const { mesh } = piece;
  const name =
    mesh.collider === undefined ? `piece-${number + 1}` : `collider-${mesh.collider + 1}`;
  const byPanel: Map<Material | undefined, number[]>[] = [];
  mesh.indices.forEach((_, corner) => {
    const material = mesh.materials?.[Math.floor(corner / 3)] ?? 0;
    const corners = (byPanel[panelAt(mesh, material)] ??= new Map());
    const own = mesh.palette?.[material];
    if (!corners.has(own)) corners.set(own, []);
    corners.get(own)?.push(corner);
  });
  const parts: ExportMesh['parts'] = [];
  for (const [panel, corners] of byPanel.entries()) {
    const materialOf = corners && lookOf(piece, number, panel, warn);
    for (const [own, list] of corners ?? []) {
      const material = await materialOf(own);
      const called = (material.name || name) + (panel > 0 ? `-panel-${panel}` : '');
      parts.push({ material: { ...material, name: called }, corners: list });
    }
  }
  const isMapped = parts.some(({ material }) => Object.keys(material.maps).length > 0);
  const uvs =
    uvsOf(piece).uvs ?? (isMapped ? new Float32Array(2 * mesh.indices.length) : undefined);
  const { positions, indices, colors, restPositions, motion } = mesh;
  return {
    name,
    positions,
    indices,
    uvs,
    colors,
    normals: normalsOf(mesh),
    parts,
    restPositions,
    motion,
  };
}

export const exportMeshesOf = (pieces: readonly DrapedPiece[], warn: Warn): Promise<ExportMesh[]> =>
  Promise.all(pieces.map((piece, p) => exportMeshOf(piece, p, warn)));

/** The values that a layer with `size` for each corner has at one corner. */
export const valuesAt = (layer: Float32Array | undefined, size: number, corner: number) => [
  ...(layer?.subarray(size * corner, size * (corner + 1)) ?? []),
];

/** Numbers keys from 0 as they first appear. */
export class Numbering {
  readonly numbers = new Map<string, number>();

  of(key: string): number {
    const number = this.numbers.get(key) ?? this.numbers.size;
    this.numbers.set(key, number);
    return number;
  }
}
