/** Finds the borders that belong together. `docs/cleanup.md` has the rules and their reasons. */
import { boxAround, type Surface } from '../../geometry/surface.ts';
import { TriangleTree } from '../../geometry/triangle-tree.ts';
import {
  addScaled,
  distance,
  dot,
  normalize,
  pointAt,
  scaled,
  subtract,
  type Vector,
} from '../../geometry/vector.ts';
import { inTurn, type Work } from '../../geometry/work.ts';
import { next, previous, triangleOf } from '../../mesh/half-edges.ts';
import { DisjointSets } from '../../geometry/disjoint-sets.ts';
import {
  GAPING,
  MIN_JOINING_SHARE,
  MIN_TOUCHING_SHARE,
  NARROWER_SHARE,
  PARALLEL_COSINE,
  PRESSED_SHARE,
  ROUNDING,
  TOUCHING,
  type RelativeLength,
} from './tuning.ts';

/** An edge that has one triangle. */
export interface Border {
  halfEdge: number;
  ends: readonly [number, number];
  start: Vector;
  along: Vector;
  length: number;
  /** Across the edge, into its triangle. */
  inward: Vector;
  /** The widest gap that counts as touching, and that a seam may have. */
  touching: number;
  gaping: number;
}

/** Two borders that run side by side for some `length`. */
export interface Stitch {
  sides: readonly [Border, Border];
  length: number;
  gap: number;
  /** Whether it is narrow, and whether it is that even for the angle between the sheets. */
  touches: boolean;
  joins: boolean;
}

function borderAt({ positions, indices }: Surface, c: number, meshSize: number): Border {
  const [start, end, wing] = [c, next(c), previous(c)].map((k) => pointAt(positions, indices[k]));
  const length = distance(start, end);
  const along = scaled(subtract(end, start), 1 / length);
  const toWing = subtract(wing, start);
  const size = Math.max(length, distance(start, wing), distance(end, wing));
  const most = ({ edge, mesh }: RelativeLength) => Math.min(edge * size, mesh * meshSize);
  return {
    halfEdge: c,
    ends: [indices[c], indices[next(c)]],
    start,
    along,
    length,
    inward: normalize(addScaled(toWing, along, -dot(toWing, along))),
    touching: most(TOUCHING),
    gaping: most(GAPING),
  };
}

/** How far along a border a point is. */
const offsetOf = ({ start, along }: Border, point: Vector): number =>
  dot(subtract(point, start), along);

const pointOf = ({ start, along }: Border, offset: number) => addScaled(start, along, offset);

function stitchOf(a: Border, b: Border, rounding: number): Stitch | undefined {
  if (!(Math.abs(dot(a.along, b.along)) > PARALLEL_COSINE)) return undefined;
  const offsets = [0, b.length].map((offset) => offsetOf(a, pointOf(b, offset)));
  const from = Math.max(Math.min(...offsets), 0);
  const to = Math.min(Math.max(...offsets), a.length);
  const gaps = [from, to]
    .map((offset) => pointOf(a, offset))
    .map((point) => distance(point, pointOf(b, offsetOf(b, point))));
  const gap = Math.max(...gaps);
  // Ends that only pass one another, as at a corner, are no seam.
  if (to - from <= rounding || to - from < Math.min(gap, a.length / 2, b.length / 2))
    return undefined;
  // 1 where one sheet continues the other, and 0 where they lie face to face, as layers do.
  const opening = Math.max(1 - dot(a.inward, b.inward), 0) / 2;
  const [gaping, touching] = [Math.min(a.gaping, b.gaping), Math.min(a.touching, b.touching)];
  if (!(gap <= rounding + gaping * Math.max(Math.sqrt(opening), PRESSED_SHARE))) return undefined;
  return {
    sides: [a, b],
    length: to - from,
    gap,
    touches: gap <= rounding + touching,
    joins: gap <= rounding + touching * opening,
  };
}

export function stitchesOf(stitches: readonly Stitch[]): Map<Border, Stitch[]> {
  const bySide = new Map<Border, Stitch[]>();
  for (const stitch of stitches) {
    for (const side of stitch.sides) bySide.set(side, [...(bySide.get(side) ?? []), stitch]);
  }
  return bySide;
}

const across = ({ sides }: Stitch, own: Border): Border => sides[sides[0] === own ? 1 : 0];

/** Where a lining's seam lies under its shell's, each panel also nearly meets one of the other layer. */
function withinLayers(stitches: readonly Stitch[], rounding: number): Stitch[] {
  const bySide = stitchesOf(stitches);
  const hasBetter = (stitch: Stitch, own: Border) =>
    bySide.get(own)?.some((rival) => {
      const [offered, taken] = [across(stitch, own), across(rival, own)];
      const isStacked = dot(offered.inward, taken.inward) > PARALLEL_COSINE;
      const isSameBorder = offered.ends.some((i) => taken.ends.includes(i));
      return isStacked && !isSameBorder && rival.gap + rounding < NARROWER_SHARE * stitch.gap;
    });
  return stitches.filter((stitch) => !stitch.sides.every((own) => hasBetter(stitch, own)));
}

/** Stitches that follow one another on both sides are one run, which is a seam or is not. */
function inSeams(stitches: readonly Stitch[]): Stitch[] {
  const runs = new DisjointSets(stitches.length);
  const firstAt = new Map<string, number>();
  stitches.forEach(({ sides: [a, b] }, n) => {
    for (const i of a.ends) {
      for (const k of b.ends) {
        const key = `${Math.min(i, k)} ${Math.max(i, k)}`;
        runs.union(n, firstAt.get(key) ?? n);
        firstAt.set(key, n);
      }
    }
  });
  const totalOf = (counts: (stitch: Stitch) => boolean) => {
    const lengths = new Float64Array(stitches.length);
    stitches.forEach((stitch, n) => (lengths[runs.find(n)] += counts(stitch) ? stitch.length : 0));
    return (n: number) => lengths[runs.find(n)];
  };
  const [whole, touching, joining] = [
    totalOf(() => true),
    totalOf(({ touches }) => touches),
    totalOf(({ joins }) => joins),
  ];
  return stitches.filter(
    ({ sides }, n) =>
      whole(n) > sides[0].gaping &&
      touching(n) > MIN_TOUCHING_SHARE * whole(n) &&
      joining(n) > MIN_JOINING_SHARE * whole(n),
  );
}

/** The stitches of a welded surface. */
export function* findSeams(surface: Surface, mates: Int32Array): Work<Stitch[]> {
  const { low, high } = boxAround(surface.positions);
  const size = distance(low, high);
  const borders: Border[] = [];
  mates.forEach((mate, c) => mate === c && borders.push(borderAt(surface, c, size)));
  const indices = Uint32Array.from(borders.flatMap(({ ends: [i, k] }) => [i, k, k]));
  const tree = new TriangleTree({ positions: surface.positions, indices });
  const stitches: Stitch[] = [];
  yield* inTurn(borders, (a, n) =>
    tree.near([a.start, pointOf(a, a.length)], a.gaping + ROUNDING * size, (other) => {
      const b = borders[other];
      if (other <= n || triangleOf(a.halfEdge) === triangleOf(b.halfEdge)) return;
      const stitch = stitchOf(a, b, ROUNDING * size);
      if (stitch) stitches.push(stitch);
    }),
  );
  return inSeams(withinLayers(stitches, ROUNDING * size));
}
