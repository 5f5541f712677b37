/** Closes seams. Vertices that face one another become one, and the rest divide the edge that they meet. */
import { pointToSegment } from '../../geometry/proximity.ts';
import type { Surface } from '../../geometry/surface.ts';
import {
  addScaled,
  distance,
  dot,
  pointAt,
  scaled,
  subtract,
  type Vector,
} from '../../geometry/vector.ts';
import { CORNER_WEIGHTS } from '../../mesh/attributes.ts';
import { triangleOf } from '../../mesh/half-edges.ts';
import { DisjointSets } from '../../geometry/disjoint-sets.ts';
import { stitchesOf, type Border, type Stitch } from './seams.ts';

/** A corner of a new triangle: its vertex, and where it lies in the old triangle. */
export interface Corner {
  vertex: number;
  triangle: number;
  weights: Vector;
}

/** Moves each cluster of vertices to its mean. Nearest come first, and no cluster is wider than a seam may gape. */
function clusterVertices(positions: Float64Array, stitches: readonly Stitch[]): DisjointSets {
  const apart = (i: number, k: number) => distance(pointAt(positions, i), pointAt(positions, k));
  // Two borders that are sewn to a third may have vertices at one place too.
  const pairs = [...stitchesOf(stitches)]
    .flatMap(([border, own]) => {
      const ends = [...new Set(own.flatMap(({ sides }) => sides.flatMap((side) => side.ends)))];
      return ends.flatMap((i, n) =>
        ends.slice(0, n).map((k) => ({ i, k, gap: apart(i, k), most: border.gaping })),
      );
    })
    .filter(({ gap, most }) => gap <= most)
    .sort((a, b) => a.gap - b.gap);
  const clusters = new DisjointSets(positions.length / 3);
  const members = new Map<number, number[]>();
  for (const { i, k, most } of pairs) {
    const [first, second] = [i, k].map((j) => members.get(clusters.find(j)) ?? [j]);
    if (first.includes(k) || first.some((a) => second.some((b) => apart(a, b) > most))) continue;
    for (const j of [i, k]) members.delete(clusters.find(j));
    clusters.union(i, k);
    members.set(clusters.find(i), [...first, ...second]);
  }
  for (const cluster of members.values()) {
    const points = cluster.map((i) => pointAt(positions, i));
    const mean = scaled(
      points.reduce((sum, point) => addScaled(sum, point, 1)),
      1 / cluster.length,
    );
    for (const i of cluster) positions.set(mean, 3 * i);
  }
  return clusters;
}

/** The vertices along each sewn border, from its start to its end. */
class Chains {
  readonly byBorder = new Map<Border, number[]>();

  constructor(
    private readonly positions: Float64Array,
    private readonly clusters: DisjointSets,
  ) {}

  of(border: Border): number[] {
    const chain = this.byBorder.get(border) ?? border.ends.map((i) => this.clusters.find(i));
    this.byBorder.set(border, chain);
    return chain;
  }

  /** How far vertex `i` is from one end of `chain` to the other. */
  shareOf(chain: readonly number[], i: number): number {
    const [start, end, point] = [chain[0], chain[chain.length - 1], i].map((k) =>
      pointAt(this.positions, k),
    );
    const edge = subtract(end, start);
    return dot(subtract(point, start), edge) / dot(edge, edge);
  }

  /** Whether vertex `i` was new to the border, and lies along it. */
  offer(border: Border, i: number): boolean {
    const chain = this.of(border);
    const share = this.shareOf(chain, i);
    if (chain.includes(i) || !(share > 0 && share < 1)) return false;
    const place = chain.findIndex((k) => this.shareOf(chain, k) > share);
    const [point, before, after] = [i, chain[place - 1], chain[place]].map((k) =>
      pointAt(this.positions, k),
    );
    if (pointToSegment(point, before, after) > border.gaping) return false;
    chain.splice(place, 0, i);
    return true;
  }
}

/** Divides a triangle at the corners in `rims`, which has those between the ends of each side. */
function divide(corners: readonly Corner[], rims: readonly Corner[][]): Corner[] {
  const side = [0, 1, 2].reduce((best, k) => (rims[k].length > rims[best].length ? k : best));
  if (rims[side].length === 0) return [...corners];
  const [a, b, c] = [0, 1, 2].map((k) => (side + k) % 3);
  const half = rims[a].length >> 1;
  const middle = rims[a][half];
  return [
    ...divide([corners[a], middle, corners[c]], [rims[a].slice(0, half), [], rims[c]]),
    ...divide([middle, corners[b], corners[c]], [rims[a].slice(half + 1), rims[b], []]),
  ];
}

/**
 * Moves the vertices of the seams in `positions`, where those of a cluster then weld. Returns the
 * corners of the triangles that replace each one that is divided.
 */
export function sew(
  { positions, indices }: Surface<Float64Array>,
  stitches: readonly Stitch[],
): Map<number, Corner[]> {
  const chains = new Chains(positions, clusterVertices(positions, stitches));
  // Where three or more borders meet, as at the top of a pleat, each must get the vertices of all.
  for (let changed = true; changed;) {
    changed = false;
    for (const { sides } of stitches) {
      for (const [own, other] of [sides, sides.toReversed()]) {
        for (const i of chains.of(other)) changed = chains.offer(own, i) || changed;
      }
    }
  }

  const rimsOf = new Map<number, Corner[][]>();
  for (const [{ halfEdge }, chain] of chains.byBorder) {
    if (chain.length === 2) continue;
    const [triangle, side] = [triangleOf(halfEdge), halfEdge % 3];
    const [from, to] = [CORNER_WEIGHTS[side], CORNER_WEIGHTS[(side + 1) % 3]];
    const rims = rimsOf.get(triangle) ?? [[], [], []];
    rims[side] = chain.slice(1, -1).map((vertex) => {
      const weights = addScaled(from, subtract(to, from), chains.shareOf(chain, vertex));
      return { vertex, triangle, weights };
    });
    rimsOf.set(triangle, rims);
  }
  return new Map(
    [...rimsOf].map(([triangle, rims]) => {
      const corners = CORNER_WEIGHTS.map((weights, k) => {
        return { vertex: indices[3 * triangle + k], triangle, weights };
      });
      return [triangle, divide(corners, rims)];
    }),
  );
}
