import { pointAt } from '../geometry/vector.ts';
import { toWorld } from '../mesh/cloth.ts';
import { unpackColor } from '../mesh/attributes.ts';
import type { Mesh } from '../mesh/mesh.ts';
import type { GpuCloth } from './gpu-cloth.ts';

/** Each piece as it is drawn now: in world space, welded, with its splits, attributes and palette. */
export async function readDrape(gpuCloth: GpuCloth): Promise<Mesh[]> {
  const { cloth } = gpuCloth;
  const [surface, { triangles, facets }] = await Promise.all([
    gpuCloth.readSurface(),
    gpuCloth.readRecords(),
  ]);
  const inWorld = toWorld(cloth, surface.positions);
  const slotsOf = cloth.pieces.map((): number[] => []);
  for (let t = 0; t < triangles.length; t++) {
    const [a, b] = triangles.vector(t, 'corners');
    if (a !== b) slotsOf[facets.get(t, 'piece')].push(t);
  }
  return cloth.pieces.map(({ attributes, palette }, p) => {
    const slots = slotsOf[p];
    const corners = Uint32Array.from(slots.flatMap((t) => triangles.vector(t, 'corners')));
    const used = [...new Set(corners.toSorted())];
    const numbers = new Map(used.map((i, number) => [i, number]));
    const uvsOf = (t: number) => [0, 1, 2, 3, 4, 5].map((k) => facets.get(t, 'uvs', k));
    const colorsOf = (t: number) => facets.vector(t, 'colors').flatMap(unpackColor);
    return {
      positions: Float64Array.from(used.flatMap((i) => pointAt(inWorld, i))),
      indices: corners.map((i) => numbers.get(i) ?? 0),
      ...(attributes.uvs.some(Boolean) && { uvs: Float32Array.from(slots.flatMap(uvsOf)) }),
      ...(attributes.colors && { colors: Float32Array.from(slots.flatMap(colorsOf)) }),
      materials: Uint32Array.from(slots, (t) => facets.get(t, 'material')),
      smoothing: Uint32Array.from(slots, (t) => facets.get(t, 'smoothing')),
      palette,
    };
  });
}
