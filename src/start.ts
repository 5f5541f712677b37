/** Where a simulation starts: at rest, or from what an earlier one of a like scene had reached. */
import type { SafeState, Suspects } from './collision/tangles.ts';
import type { Cloth } from './mesh/cloth.ts';
import type { Pose } from './mesh/pose.ts';
import type { Fabric } from './scene/fabrics.ts';

export interface SavedPiece {
  positions: Float32Array;
  velocities: Float32Array;
  /** 1 for each vertex that is in the rings of a tangle. */
  exempt: Uint8Array;
  fabric: Fabric;
}

/** A piece or collider that is `undefined` starts anew. */
export interface Saved {
  step: number;
  time: number;
  /** Metres that the wind has blown. */
  windRun: number;
  /** Where an `auto` floor is. */
  ground: number;
  pieces: readonly (SavedPiece | undefined)[];
  poses: readonly (Pose | undefined)[];
}

export const NOTHING_SAVED: Saved = {
  step: 0,
  time: 0,
  windRun: 0,
  ground: Infinity,
  pieces: [],
  poses: [],
};

export interface Start extends SafeState {
  velocities: Float32Array;
  suspects: Suspects;
}

export function startFrom(saved: Saved, cloth: Cloth, goals: readonly Pose[]): Start {
  const positions = cloth.positions.slice();
  const velocities = new Float32Array(positions.length);
  const suspect = new Uint8Array(positions.length / 3).fill(1);
  saved.pieces.forEach((piece, p) => {
    if (!piece) return;
    const { start } = cloth.pieces[p].vertices;
    positions.set(piece.positions, 3 * start);
    velocities.set(piece.velocities, 3 * start);
    suspect.set(piece.exempt, start);
  });
  return {
    positions,
    velocities,
    poses: goals.map((goal, c) => saved.poses[c] ?? goal),
    suspects: { vertex: (i) => suspect[i] === 1, collider: (c) => !saved.poses[c] },
  };
}
