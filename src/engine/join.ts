/** Joins the seams that have been drawn together. */
import { runTask } from '../formats/optional/run.ts';
import { place } from '../geometry/pose.ts';
import { distance, dot, pointAt, scaled } from '../geometry/vector.ts';
import type { Cloth } from '../mesh/cloth.ts';
import type { PieceInput } from '../mesh/piece.ts';
import { isOpen } from '../mesh/seams.ts';
import type { Warn } from '../scene/errors.ts';
import { restOf } from '../state/rest-shape.ts';
import { stitchesOf } from './sewing.ts';
import type { Simulation } from './simulation.ts';

/** What one join leaves open is drawn together again. With fewer, a seam that only needed its neighbours' help is given up. */
const MOST_JOINS = 5;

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
  const joining = { cloth: state, colliders, stitches: stitchesOf(cloth), gapFloor };
  const joined = await runTask('sewing', 'join', joining, { signal, warn, progress() {} });
  return cloth.pieces.map((piece, p) => {
    if (!isOpen(piece)) return undefined;
    const { renumbered, seams = [], sewn } = piece.source;
    const placeOf = (n: number) =>
      pointAt(joined, piece.vertices.start + Math.max(renumbered[n], 0));
    const positions = Float32Array.from([...renumbered.keys()].flatMap(placeOf));
    const left = seams
      .map(({ name, pairs }) => ({
        name,
        pairs: pairs.filter(([a, b]) => distance(placeOf(a), placeOf(b)) > 0),
      }))
      .filter(({ pairs }) => pairs.length > 0);
    const [before, after] = [seams, left].map((all) => all.flatMap(({ pairs }) => pairs).length);
    const joins = (sewn?.joins ?? 0) + 1;
    const gaps = left.map(({ pairs }) =>
      pairs.reduce((most, [a, b]) => Math.max(most, distance(placeOf(a), placeOf(b))), 0),
    );
    // One that gapes keeps open the corners that it shares with others, so the widest are given up first.
    const tolerated = joins >= MOST_JOINS ? 0 : after < before ? Infinity : Math.max(...gaps) / 2;
    left.forEach(({ name }, n) => {
      const message = `The rest is sewn, but ${name} is left open by ${Math.round(1000 * gaps[n])} mm. It is too tight, twisted, or has something in its way.`;
      if (gaps[n] > tolerated) warn({ code: 'over-constrained', message });
    });
    return {
      seams: left.filter((_, n) => gaps[n] <= tolerated),
      sewn: { joins, positions },
      flatRest: flatRestOf(cloth, p),
    };
  });
}
