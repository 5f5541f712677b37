/** Reads a scene for a file or a snapshot. The cloth must stand still meanwhile, and the function that each gives then needs no GPU. */
import { exportDrape, layOutDrape } from '../formats/export.ts';
import { toWorld } from '../mesh/cloth.ts';
import type { Drape } from '../mesh/drawn.ts';
import { COLLIDER_MATERIAL } from '../mesh/material.ts';
import type { ExportRequest } from '../scene/arguments.ts';
import { ClothError, type Warn } from '../scene/errors.ts';
import type { Report } from '../scene/protocol.ts';
import type { Snapshot, SnapshotOptions } from '../scene/reports.ts';
import { openDrape } from '../state/drape.ts';
import type { LoadedScene } from './loaded-scene.ts';
import type { Simulation } from './simulation.ts';

/** Positions in all the frames of a bake. Each takes 12 bytes, twice over. */
const MOST_BAKED = 30e6;

/** Steps for the `duration`, and gives each mesh its frames. One that falls between two steps is on the straight path between them. */
async function record(
  simulation: Simulation,
  meshes: Drape[],
  read: () => Promise<Float32Array[]>,
  { duration, fps, loop }: ExportRequest,
  advanced: (share: number) => void,
): Promise<void> {
  const count = Math.max(Math.round(duration * fps), 1);
  const vertices = meshes.reduce((sum, { positions }) => sum + positions.length / 3, 0);
  if (count * vertices > MOST_BAKED) {
    const message = `A bake of ${vertices} vertices holds ${Math.floor(MOST_BAKED / vertices)} frames, not ${count}. Use a shorter duration or a lower fps.`;
    throw new ClothError('too-large', message);
  }
  const { timestep } = simulation.settings;
  let after = await read();
  let [before, steps] = [after, 0];
  for (let frame = 0; frame <= count; frame++) {
    const due = (frame * duration) / count / timestep;
    for (; steps < due - 1e-6; steps++) {
      await simulation.advance(1, timestep);
      [before, after] = [after, steps + 2 > due ? await read() : after];
      advanced(Math.min(((steps + 1) * timestep) / duration, 1));
    }
    meshes.forEach((mesh, m) => {
      const [from, to] = [before[m], after[m]];
      (mesh.motion ??= { duration, loop, frames: [] }).frames.push(
        to.map((x, n) => x + (steps - due) * (from[n] - x)),
      );
    });
  }
}

export async function readForExport(
  scene: LoadedScene,
  request: ExportRequest,
  signal: AbortSignal,
  report: Report,
) {
  const isBaked = request.duration > 0;
  if (isBaked) await scene.sew(signal);
  const { simulation } = scene;
  const { gpuCloth, settings, colliders, stages } = simulation;
  const shown = [...settings.colliders.keys()].filter(
    (c) => request.colliders && !settings.colliders[c].invisible,
  );
  const readBodies = async () => {
    const surfaces = shown.length > 0 ? await stages.bodies.readSurfaces() : [];
    return shown.map((c) => toWorld(gpuCloth.cloth, Float32Array.from(surfaces[c].positions)));
  };
  const drape = await openDrape(gpuCloth, settings.pieces, signal, !isBaked);
  try {
    const bodies = (await readBodies()).map((positions, n): Drape => {
      const [{ color }, { surface, drawn }] = [
        settings.colliders[shown[n]],
        colliders.shapes[shown[n]],
      ];
      const plain = {
        indices: surface.indices,
        palette: [{ ...COLLIDER_MATERIAL, ...(color && { color }) }],
      };
      const mesh = drawn && !color ? { ...drawn, normals: undefined } : plain;
      return { ...mesh, positions: Float64Array.from(positions), collider: shown[n] };
    });
    const meshes = [...drape.pieces, ...bodies];
    const read = async () => (await Promise.all([drape.readPositions(), readBodies()])).flat();
    const advanced = (fraction: number) => (
      signal.throwIfAborted(),
      report('progress', { fraction, stage: 'bake' })
    );
    if (isBaked) await record(simulation, meshes, read, request, advanced);
    return (writing: AbortSignal, warn?: Warn) =>
      exportDrape(meshes, settings, request.format, writing, warn);
  } finally {
    drape.close();
  }
}

export async function readSnapshot(
  simulation: Simulation,
  options: SnapshotOptions,
  signal: AbortSignal,
): Promise<() => Promise<Snapshot> | Snapshot> {
  const { gpuCloth, settings } = simulation;
  const snapshot = await simulation.snapshot(options);
  if (options.layout !== 'render') return () => snapshot;
  const drape = await openDrape(gpuCloth, settings.pieces, signal);
  drape.close();
  return async () => ({ ...snapshot, ...(await layOutDrape(drape.pieces, settings, signal)) });
}
