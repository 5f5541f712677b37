/** While a piece has open seams: what waits for it, when it is time to join them, and the pieces that a join gives. */
import { runTask } from '../formats/optional/run.ts';
import { place } from '../geometry/pose.ts';
import { distance, dot, pointAt, scaled } from '../geometry/vector.ts';
import type { Cloth } from '../mesh/cloth.ts';
import type { PieceInput } from '../mesh/piece.ts';
import { isOpen, middleOf, stitchesIn } from '../mesh/seams.ts';
import type { Warn } from '../scene/errors.ts';
import type { PanelSettings, Settings } from '../scene/scene.ts';
import { restOf } from '../state/rest-shape.ts';
import type { Simulation } from './simulation.ts';

const SEWING = {
  /** 1/s. With less, panels flap into one another; with more, they lag behind their seams and crumple. */
  damping: 15,
  /** 1/s². The least bending stiffness over density × edge⁴. With less, narrow panels curl up and twist; more costs sweeps. */
  starch: 1e5,
  /** Seconds between two looks at the seams. */
  look: 0.05,
  /** Median edges from their middle within which stitched vertices have arrived. */
  arrived: 0.75,
  /** Seams that have not closed by this share more in so many seconds have stalled, as have those that take the longest. */
  progress: 0.05,
  patience: 0.25,
  longest: 4,
  /** The most joins. What one leaves open is drawn together again. With fewer, a seam that only needed its neighbours' help is given up. */
  joins: 5,
};

/** What a join changes in a piece. */
export type Joined = Pick<PieceInput, 'seams' | 'sewn' | 'flatRest'>;

/** Open panels are stiff, slide freely, have no weight, and are held by no pin. The colliders' clips wait. */
export function whileSewing(settings: Settings, { pieces }: Cloth): Settings {
  if (!pieces.some(isOpen)) return settings;
  const loose = <T extends PanelSettings>(panel: T, p: number): T => {
    const { density, bendStiffness } = panel.fabric;
    const starched = SEWING.starch * density * pieces[p].medianEdge ** 4;
    const changes = { friction: 0, crease: 0, gravityScale: 0, damping: SEWING.damping };
    return {
      ...panel,
      fabric: { ...panel.fabric, ...changes, bendStiffness: Math.max(bendStiffness, starched) },
    };
  };
  return {
    ...{ ...settings, remesh: false },
    pieces: settings.pieces.map((piece, p) =>
      isOpen(pieces[p])
        ? { ...loose(piece, p), panels: piece.panels?.map((panel) => loose(panel, p)), pins: [] }
        : piece,
    ),
    colliders: settings.colliders.map((each) => ({
      ...each,
      animation: undefined,
      pose: undefined,
    })),
  };
}

const stitchesOf = (cloth: Cloth) =>
  stitchesIn(cloth).map((members) => ({
    members,
    edge: cloth.pieces[cloth.pieceOf[members[0]]].medianEdge,
  }));

/** Decides when the seams have closed as far as they will. */
export class SeamWatch {
  isDue = false;
  readonly #stitches;
  #elapsed = 0;
  #lookedAt = 0;
  #best = { left: Infinity, at: 0 };

  constructor(
    cloth: Cloth,
    private readonly read: () => Promise<Float32Array>,
  ) {
    this.#stitches = stitchesOf(cloth);
  }

  /** After time steps of so many `seconds`. */
  async learn(seconds: number): Promise<void> {
    const now = (this.#elapsed += seconds);
    if (now < this.#lookedAt + 0.999 * SEWING.look) return;
    this.#lookedAt = now;
    const positions = await this.read();
    let left = 0;
    for (const { members, edge } of this.#stitches) {
      const middle = middleOf(positions, members);
      for (const i of members)
        left += Math.max(distance(pointAt(positions, i), middle) - SEWING.arrived * edge, 0);
    }
    if (left < (1 - SEWING.progress) * this.#best.left) this.#best = { left, at: now };
    this.isDue ||= left === 0 || now > Math.min(this.#best.at + SEWING.patience, SEWING.longest);
  }
}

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
    const tolerated = joins >= SEWING.joins ? 0 : after < before ? Infinity : Math.max(...gaps) / 2;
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
