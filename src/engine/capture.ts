/** Copies a simulation's state from the GPU. Running cloth pays only for the copy, and `unpack` does the rest when it is needed. */
import type { Colliders } from '../state/colliders.ts';
import type { GpuCloth } from '../state/gpu-cloth.ts';
import type { Records } from '../state/rest-shape.ts';
import type { Tangles } from '../safety/tangles.ts';
import type { Bodies } from './bodies.ts';
import type { Saved } from './start.ts';
import type { World } from './world.ts';

interface Source {
  step: number;
  time: number;
  gpuCloth: GpuCloth;
  colliders: Colliders;
  stages: { bodies: Bodies };
  world: World;
  tangles: Tangles;
}

export type Capture = Awaited<ReturnType<typeof capture>>;

/** The state after all work submitted so far. A mesh that has never been split is as it was in the `earlier` capture. */
export async function capture(source: Source, earlier?: { records: Records }) {
  const { step, time, gpuCloth, colliders, world, tangles } = source;
  const { windRun, ground } = world;
  const { playheads } = world.timelines;
  const pieces = world.fabrics.map((fabrics, p) => ({ fabrics, grabs: world.pins.grabsOf(p) }));
  const suspects = [tangles.self, ...tangles.buried].map((rings) => rings.suspects);
  const [positions, poses, bodies, motions, records] = await Promise.all([
    gpuCloth.readPositions(),
    colliders.readPoses(),
    source.stages.bodies.save(),
    gpuCloth.readMotions(),
    earlier && gpuCloth.slots.spare === 0 ? earlier.records : gpuCloth.readRecords(),
  ]);
  return {
    ...{ step, time, windRun, ground, playheads, poses, bodies, pieces },
    ...{ cloth: gpuCloth.cloth, records, positions, motions, suspects },
  };
}

export function unpack(captured: Capture): Saved {
  const { cloth, records, positions, motions, suspects, pieces, ...rest } = captured;
  const velocities = positions.map((_, n) => motions.get(Math.floor(n / 3), 'velocity', n % 3));
  const exempt = Uint8Array.from({ length: motions.length }, (_, i) =>
    Number(suspects.some((flags) => flags[i])),
  );
  const from = { cloth, records, positions, velocities, exempt };
  return { ...rest, pieces: pieces.map((own, piece) => ({ ...own, from, piece })) };
}
