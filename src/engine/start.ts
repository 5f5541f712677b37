/** Where a simulation starts: at rest, or from what an earlier one of a like scene had reached. */
import { mapPoints, toLocal, type Pose } from '../geometry/pose.ts';
import { pointAt } from '../geometry/vector.ts';
import { within, type Work } from '../geometry/work.ts';
import type { Cloth } from '../mesh/cloth.ts';
import { ColliderShape } from '../mesh/collider-shape.ts';
import { Tangles, type Judged } from '../safety/tangles.ts';
import type { Fabric } from '../scene/fabrics.ts';
import type { Playheads } from '../scene/timelines.ts';
import { orderOf } from '../state/order.ts';
import type { Grabs } from '../state/pins.ts';
import { indicesOf, packRecords, type Records } from '../state/rest-shape.ts';
import type { SavedBody } from './bodies.ts';

/** All the cloth of the earlier simulation, by its slots. */
export interface SavedCloth {
  cloth: Cloth;
  records: Records;
  positions: Float32Array;
  velocities: Float32Array;
  /** 1 for each vertex that is in the rings of a tangle. */
  exempt: Uint8Array;
}

export interface SavedPiece {
  from: SavedCloth;
  /** Its number there. */
  piece: number;
  /** What its panels fade from. */
  fabrics?: readonly Fabric[];
  grabs?: Grabs;
}

/** A piece or collider that is `undefined` starts anew. */
export interface Saved {
  step: number;
  time: number;
  /** Metres that the wind has blown. */
  windRun: number;
  /** Where an `auto` floor is. */
  ground: number;
  playheads: Playheads;
  /** Whether it has draped before its first step, and so may rest on itself. */
  isDraped?: boolean;
  pieces: readonly (SavedPiece | undefined)[];
  poses: readonly (Pose | undefined)[];
  bodies: readonly (SavedBody | undefined)[];
}

export const NOTHING_SAVED: Saved = {
  step: 0,
  time: 0,
  windRun: 0,
  ground: Infinity,
  playheads: new Map(),
  pieces: [],
  poses: [],
  bodies: [],
};

export interface Start extends Judged {
  saved: Saved;
  records: Records;
  velocities: Float32Array;
  order: Uint32Array;
}

/** The spare slots that hold the piece's splits. */
function splitsOf({ from: { cloth, records }, piece }: SavedPiece): number[] {
  const { vertices } = records;
  const splits = [];
  for (let i = cloth.pieceOf.length; i < vertices.length; i++) {
    if (vertices.get(i, 'fanCount') > 0 && vertices.get(i, 'piece') === piece) splits.push(i);
  }
  return splits;
}

const firstTriangleOf = (cloth: Cloth, spareVertex: number) =>
  cloth.indices.length / 3 + 2 * (spareVertex - cloth.pieceOf.length);

/**
 * Copies a piece's mesh, with its splits, into piece `p` and the spare slots from `vacant` on. Leaving
 * the splits out would move the surface with no certificate. Returns each old vertex's new slot.
 */
function carryMesh(saved: SavedPiece, cloth: Cloth, p: number, records: Records, vacant: number) {
  const { from } = saved;
  const [before, after] = [from.cloth.pieces[saved.piece], cloth.pieces[p]];
  const slots = new Map<number, number>();
  const slotOf = (i: number) => slots.get(i) ?? 0;
  const carryTriangle = (t: number, old: number) => {
    const corners = from.records.triangles.vector(old, 'corners').map(slotOf);
    const origin =
      from.records.triangles.get(old, 'origin') + after.triangles.start - before.triangles.start;
    const fabric =
      from.records.triangles.get(old, 'fabric') + after.firstFabric - before.firstFabric;
    records.triangles.copy(t, from.records.triangles, old).set(t, { corners, origin, fabric });
  };
  const splits = splitsOf(saved);
  for (let i = before.vertices.start; i < before.vertices.end; i++) {
    slots.set(i, after.vertices.start + i - before.vertices.start);
  }
  splits.forEach((i, n) => slots.set(i, vacant + n));

  for (let t = before.triangles.start; t < before.triangles.end; t++) {
    carryTriangle(after.triangles.start + t - before.triangles.start, t);
  }
  for (const old of splits) {
    const i = slotOf(old);
    const parents = [0, 1].map((k) => slotOf(from.records.vertices.get(old, 'parents', k)));
    const part = records.vertices.get(after.vertices.start, 'part');
    records.vertices.copy(i, from.records.vertices, old).set(i, { parents, part });
    for (const k of [0, 1]) {
      carryTriangle(firstTriangleOf(cloth, i) + k, firstTriangleOf(from.cloth, old) + k);
    }
  }
  return { slots, splitCount: splits.length };
}

/** All of a start that takes time. `goals` are where the page wants the colliders. */
export function* startFrom(
  saved: Saved,
  cloth: Cloth,
  { shapes, goals }: { shapes: readonly ColliderShape[]; goals: readonly Pose[] },
): Work<Start> {
  const spare = saved.pieces.reduce((sum, piece) => sum + (piece ? splitsOf(piece).length : 0), 0);
  const records = yield* within(0, 0.25, packRecords(cloth, spare));
  const positions = new Float32Array(3 * records.vertices.length);
  const velocities = new Float32Array(positions.length);
  const suspect = new Uint8Array(records.vertices.length).fill(1);
  positions.set(cloth.positions);
  let vacant = cloth.pieceOf.length;
  saved.pieces.forEach((piece, p) => {
    if (!piece) return;
    const { slots, splitCount } = carryMesh(piece, cloth, p, records, vacant);
    vacant += splitCount;
    for (const [old, i] of slots) {
      positions.set(pointAt(piece.from.positions, old), 3 * i);
      velocities.set(pointAt(piece.from.velocities, old), 3 * i);
      suspect[i] = piece.from.exempt[old];
    }
  });
  const state = {
    positions,
    indices: spare > 0 ? indicesOf(records) : cloth.indices,
    poses: goals.map((goal, c) => saved.poses[c] ?? goal),
  };
  const suspects = {
    vertex: (i: number) => suspect[i] === 1,
    collider: (c: number) => !saved.poses[c],
  };
  const order = yield* within(0.25, 0.3, orderOf(records.vertices));
  const posed = shapes.map((shape, c) => {
    const skin = saved.bodies[c]?.skin;
    const local = skin && mapPoints(skin, (point) => toLocal(state.poses[c], point));
    return local
      ? new ColliderShape({ ...shape.surface, positions: Float32Array.from(local) })
      : shape;
  });
  const judged = yield* within(0.3, 1, Tangles.judge(cloth, posed, state, suspects));
  return { ...judged, saved, records, velocities, order };
}
