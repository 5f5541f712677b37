import type { Surface } from '../geometry/surface.ts';
import { pointAt } from '../geometry/vector.ts';
import { toWorld } from '../mesh/cloth.ts';
import type { Snapshot } from '../scene/reports.ts';
import type { GpuCloth } from './gpu-cloth.ts';

type Taken = Omit<Snapshot, 'step' | 'time'>;

/** The safe state in world space. The loaded vertices keep their numbers, and splits follow them. */
async function readCloth(gpuCloth: GpuCloth): Promise<Taken> {
  const { cloth, slots } = gpuCloth;
  const [surface, vertices] = await Promise.all([
    gpuCloth.readSurface(),
    slots.spare > 0 ? gpuCloth.readVertices() : undefined,
  ]);
  if (!vertices) {
    return {
      positions: toWorld(cloth, surface.positions),
      restPositions: toWorld(cloth, cloth.positions),
      indices: cloth.indices.slice(),
      pieces: cloth.pieceOf.slice(),
    };
  }
  const filled = [...Array(vertices.length).keys()].filter((i) => vertices.get(i, 'fanCount') > 0);
  const numbers = new Uint32Array(vertices.length);
  filled.forEach((i, number) => (numbers[i] = number));
  const inWorld = (pointOf: (i: number) => readonly number[]) =>
    toWorld(cloth, Float32Array.from(filled.flatMap(pointOf)));
  return {
    positions: inWorld((i) => pointAt(surface.positions, i)),
    restPositions: inWorld((i) => vertices.vector(i, 'rest')),
    indices: surface.indices.map((i) => numbers[i]),
    pieces: Uint16Array.from(filled, (i) => vertices.get(i, 'piece')),
  };
}

/** With the surfaces of the colliders, if those are `reading`. */
export async function takeSnapshot(
  gpuCloth: GpuCloth,
  reading?: Promise<Surface[]>,
): Promise<Taken> {
  const [cloth, surfaces] = await Promise.all([readCloth(gpuCloth), reading]);
  const colliders = surfaces?.map(({ positions, indices }) => ({
    positions: toWorld(gpuCloth.cloth, Float32Array.from(positions)),
    indices: indices.slice(),
  }));
  return { ...cloth, ...(colliders && { colliders }) };
}
