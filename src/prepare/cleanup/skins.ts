/**
 * Finds the outer skin of a part that is modelled with thickness: a closed surface of two skins, at an
 * even distance from one another, and a rim. `docs/cleanup.md` has the rules.
 */
import { rayToTriangle } from '../../geometry/ray.ts';
import { cornersOf, triangleArea, triangleCentres, type Surface } from '../../geometry/surface.ts';
import { TriangleTree } from '../../geometry/triangle-tree.ts';
import {
  addScaled,
  areaNormal,
  distance,
  dot,
  normalize,
  pointAt,
  scaled,
  subtract,
  type Vector,
} from '../../geometry/vector.ts';
import { inTurn, within, type Work } from '../../geometry/work.ts';
import { findMates, findReversed, hasTwoFaces, triangleOf } from '../../mesh/half-edges.ts';
import { DisjointSets } from '../../geometry/disjoint-sets.ts';
import type { Part } from './parts.ts';
import {
  EQUAL_AREAS,
  MAX_BORDER,
  MAX_RIM_RINGS,
  MAX_THICKNESS,
  MIN_SKIN_SHARE,
  PARALLEL_COSINE,
  PRESSED_COSINE,
  THICKNESS_ERROR,
} from './tuning.ts';

/** A triangle has three edges, and its opposite must outweigh them in a strap that is all border. */
const OPPOSITE_VOTES = 4;

export interface Skin {
  /** The part's own numbers for its triangles. */
  triangles: number[];
  thickness: number;
}

interface Solid extends Surface {
  /** Each points out of it. */
  normals: Vector[];
  /** The two triangles at each edge. */
  hinges: [number, number][];
  /** Its volume over half its area. */
  thickness: number;
}

function solidOf(part: Part): Solid {
  const numbers = new Map<number, number>();
  for (const i of part.indices) if (!numbers.has(i)) numbers.set(i, numbers.size);
  const positions = [...numbers.keys()].flatMap((i) => pointAt(part.positions, i));
  const indices = part.indices.map((i) => numbers.get(i)!);
  const mates = findMates(indices, numbers.size);
  const reversed = new Set(findReversed(indices, mates));
  const centre = addScaled(part.box.low, subtract(part.box.high, part.box.low), 0.5);
  let volume = 0;
  const normals = part.triangles.map((_, t) => {
    const corners = cornersOf(part, t);
    const normal = scaled(areaNormal(...corners), reversed.has(t) ? -1 : 1);
    volume += dot(subtract(corners[0], centre), normal) / 6;
    return normalize(normal);
  });
  const hinges: Solid['hinges'] = [];
  mates.forEach((mate, c) => {
    if (c < mate && hasTwoFaces(mates, c)) hinges.push([triangleOf(c), triangleOf(mate)]);
  });
  const outward = volume < 0 ? normals.map((normal) => scaled(normal, -1)) : normals;
  const thickness = (2 * Math.abs(volume)) / part.area;
  return { positions, indices, normals: outward, hinges, thickness };
}

/** For each triangle of a skin, the one of the other skin that is behind it. The rest have -1. */
function* findOpposites(solid: Solid): Work<Int32Array> {
  const { normals, thickness } = solid;
  const tree = yield* within(0, 0.4, TriangleTree.build(solid));
  const centres = triangleCentres(solid);
  const opposites = new Int32Array(normals.length).fill(-1);
  const looking = inTurn(normals, (normal, t) => {
    const [from, way] = [scaled(pointAt(centres, t), 1 / 3), scaled(normal, -thickness)];
    const span = [1 - THICKNESS_ERROR, 1 + THICKNESS_ERROR].map((s) => addScaled(from, way, s));
    tree.near(span, 0, (other) => {
      if (opposites[t] >= 0 || dot(normal, normals[other]) > -PARALLEL_COSINE) return;
      const along = rayToTriangle(cornersOf(solid, other), from, way);
      if (Math.abs(along - 1) < THICKNESS_ERROR) opposites[t] = other;
    });
  });
  yield* within(0.4, 1, looking);
  return opposites;
}

/** For each triangle, the nearest that has an opposite. A way with no crease counts as nearer than any other. */
function findNearestPaired({ normals, hinges }: Solid, opposites: Int32Array): Int32Array {
  const nearest = opposites.map((opposite, t) => (opposite < 0 ? -1 : t));
  const neighbours = new Map<number, number[]>();
  for (const hinge of hinges) {
    for (const [from, to] of [hinge, hinge.toReversed()]) {
      if (opposites[to] < 0) neighbours.set(from, [...(neighbours.get(from) ?? []), to]);
    }
  }
  for (const leastCosine of [PARALLEL_COSINE, -Infinity]) {
    const reached = [...neighbours.keys()].filter((t) => nearest[t] >= 0);
    for (const from of reached) {
      for (const to of neighbours.get(from) ?? []) {
        if (nearest[to] >= 0 || dot(normals[from], normals[to]) < leastCosine) continue;
        nearest[to] = nearest[from];
        reached.push(to);
      }
    }
  }
  return nearest;
}

/**
 * For each triangle, whether it is on the side of the first. Smooth regions of skin are put on one side or
 * on two by a vote: each edge between them is for one, and each pair of opposite triangles for two.
 */
function findSides({ normals, hinges }: Solid, opposites: Int32Array, nearest: Int32Array) {
  const count = normals.length;
  const regions = new DisjointSets(count);
  nearest.forEach((paired, t) => regions.union(t, paired));
  for (const [a, b] of hinges) {
    const isSkin = opposites[a] >= 0 && opposites[b] >= 0;
    if (isSkin && dot(normals[a], normals[b]) > PARALLEL_COSINE) regions.union(a, b);
  }
  const votes = new Map<number, number>();
  const vote = (a: number, b: number, weight: number) => {
    const [first, second] = [regions.find(a), regions.find(b)];
    const key = Math.min(first, second) * count + Math.max(first, second);
    if (first !== second) votes.set(key, (votes.get(key) ?? 0) + weight);
  };
  for (const [a, b] of hinges) vote(a, b, 1);
  opposites.forEach((opposite, t) => opposite >= 0 && vote(t, opposite, -OPPOSITE_VOTES));

  // Members 2r and 2r + 1 stand for region r on either side. The clearest votes are counted first.
  const sides = new DisjointSets(2 * count);
  for (const [key, sum] of [...votes].sort((a, b) => Math.abs(b[1]) - Math.abs(a[1]))) {
    const [a, b] = [2 * Math.floor(key / count), 2 * (key % count) + Number(sum <= 0)];
    if (sides.find(a) === sides.find(b ^ 1)) continue;
    sides.union(a, b);
    sides.union(a ^ 1, b ^ 1);
  }
  return normals.map((_, t) => sides.find(2 * regions.find(t)) === 0);
}

/** The triangles of `side`, less those at its border that turn away from the skin. */
function withoutRim({ indices, normals }: Solid, side: boolean[], nearest: Int32Array): number[] {
  const all = [...side.keys()];
  const turned = all.filter((t) => dot(normals[t], normals[nearest[t]]) < PARALLEL_COSINE);
  const isKept = [...side];
  const isBeyond = new Uint8Array(indices.length);
  let dropped = all.filter((t) => !side[t]);
  for (let ring = 0; ring < MAX_RIM_RINGS; ring++) {
    for (const t of dropped) for (const i of pointAt(indices, t)) isBeyond[i] = 1;
    dropped = turned.filter((t) => isKept[t] && pointAt(indices, t).some((i) => isBeyond[i]));
    for (const t of dropped) isKept[t] = false;
  }
  return all.filter((t) => isKept[t]);
}

/** The larger skin, or the first of two that are alike. A part that has no thickness has none. */
export function* findOuterSkin(part: Part): Work<Skin | undefined> {
  if (part.border > MAX_BORDER * Math.sqrt(part.area)) return undefined;
  const solid = solidOf(part);
  const { normals, hinges, thickness } = solid;
  if (thickness > MAX_THICKNESS * distance(part.box.low, part.box.high)) return undefined;
  const opposites = yield* within(0.2, 0.8, findOpposites(solid));
  const skinArea = (counts: (t: number) => boolean) =>
    opposites.reduce(
      (sum, other, t) => sum + (other >= 0 && counts(t) ? triangleArea(solid, t) : 0),
      0,
    );
  const total = skinArea(() => true);
  if (total < MIN_SKIN_SHARE * part.area) return undefined;

  const nearest = findNearestPaired(solid, opposites);
  yield 0.85;
  const sides = findSides(solid, opposites, nearest);
  yield 0.95;
  // The two sheets of an empty cushion meet in a fold, where two skins have a rim.
  const between = hinges.filter(([a, b]) => sides[a] !== sides[b]);
  const folds = between.filter(([a, b]) => dot(normals[a], normals[b]) < PRESSED_COSINE);
  if (2 * folds.length >= between.length) return undefined;
  const isFirst = 2 * skinArea((t) => sides[t]) > (1 - EQUAL_AREAS) * total;
  const outer = sides.map((side) => side === isFirst);
  return { triangles: withoutRim(solid, outer, nearest), thickness };
}
