/** Joins the seams that have been drawn together. */
import { runTask } from '../formats/optional/run.ts';
import { place } from '../geometry/pose.ts';
import { dot, scaled } from '../geometry/vector.ts';
import type { Cloth } from '../mesh/cloth.ts';
import type { PieceInput } from '../mesh/piece.ts';
import { isOpen } from '../mesh/seams.ts';
import type { Warn } from '../scene/errors.ts';
import { restOf } from '../state/rest-shape.ts';
import { stitchesOf } from './sewing.ts';
import type { Simulation } from './simulation.ts';

/** What a join changes in a piece. */
export type Joined = Pick<PieceInput, 'seams' | 'sewn' | 'flatRest'>;

/** The shape that the triangles of a piece have at rest, each laid flat by itself. */
function flatRestOf(cloth: Cloth, p: number): Float32Array {
  const { source, triangles } = cloth.pieces[p];
  const flat = new Float32Array(2 * source.indices.length);
  source.kept.forEach((t, n) => {
    const { corners, weft, warp } = restOf(cloth, triangles.start + n);
    flat.set(
      corners.flatMap((point) => [dot(point, weft), dot(point, warp)]),
      6 * t,
    );
  });
  return flat;
}

/** Joins what can be joined, and gives what that changes in each piece that was open. The simulation must stand still. */
export async function joinSeams(
  simulation: Simulation,
  signal: AbortSignal,
  warn: Warn,
): Promise<(Joined | undefined)[]> {
  const {
    gpuCloth: { cloth },
    colliders: { shapes },
    stages,
    world: { gapFloor },
  } = simulation;
  const [{ poses, ...state }, surfaces] = await Promise.all([
    simulation.readSafeState(),
    stages.bodies.readSurfaces(),
  ]);
  const colliders = shapes.map(({ core }, c) => {
    if (!core) return { surface: surfaces[c], radius: 0 };
    const positions = [-1, 1].flatMap((side) => place(poses[c], scaled(core.end, side)));
    return { surface: { positions, indices: Uint32Array.of(0, 1, 1) }, radius: core.radius };
  });
  const pieces = cloth.pieces.map((piece) => {
    const { renumbered, seams, sewn } = piece.source;
    return isOpen(piece) ? { renumbered, seams, sewn, start: piece.vertices.start } : undefined;
  });
  const joining = { cloth: state, colliders, stitches: stitchesOf(cloth), gapFloor, pieces };
  const joined = await runTask('sewing', 'join', joining, { signal, warn, progress() {} });
  return joined.map((piece, p) => piece && { ...piece, flatRest: flatRestOf(cloth, p) });
}
