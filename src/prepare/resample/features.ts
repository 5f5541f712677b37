/** What resampling keeps: curves that stay chains of edges, and vertices that stay where they are. */
import { pointToSegment } from '../../geometry/proximity.ts';
import { cosineAt, pointAt } from '../../geometry/vector.ts';
import { next, previous, triangleOf } from '../../mesh/half-edges.ts';
import { findCreases } from './creases.ts';
import { traceCurves, type Curve } from './curve.ts';
import type { Source } from './source.ts';
import {
  CORNER_ANGLE,
  CORNER_SPACING,
  KINK_ANGLE,
  KINK_SPACING,
  SEAMS_ALWAYS_KEPT,
  UV_TOLERANCE,
} from './tuning.ts';

export interface Features {
  /** Each has two different ends, which are fixed. */
  curves: Curve[];
  /** 1 for each vertex that stays. */
  fixed: Uint8Array;
  /** The half-edge across each half-edge, or -1 on a curve. */
  twins: Int32Array;
  /** For each corner. Those of a vertex share a wedge unless a curve runs between them. */
  wedges: Int32Array;
}

export interface FeatureOptions {
  /** Whether UV seams are kept. */
  seams: boolean;
  /** Vertices that must stay. */
  pinned: readonly number[];
  /** Vertices that stay if they are on a curve, and no corner is near. */
  extremes: readonly number[];
  /** Triangles that keep their shape exactly. They can still be divided. */
  frozen: Set<number>;
}

function isBorder({ twins, materials, smoothing }: Source, c: number): boolean {
  const [own, other] = [triangleOf(c), triangleOf(twins[c])];
  return twins[c] < 0 || materials[own] !== materials[other] || smoothing[own] !== smoothing[other];
}

function isSeam({ uvs, mates }: Source, c: number): boolean {
  const gap = (a: number, b: number) =>
    Math.abs(uvs[2 * a] - uvs[2 * b]) + Math.abs(uvs[2 * a + 1] - uvs[2 * b + 1]);
  return gap(c, next(mates[c])) > UV_TOLERANCE || gap(next(c), mates[c]) > UV_TOLERANCE;
}

/** Whether the UV islands are of a face or two, so that their seams leave nothing to resample. */
export function hasFragmentedUvs(source: Source): boolean {
  const inner = source.mates.filter((mate, c) => c < mate && !isBorder(source, c));
  const seams = inner.filter((c) => isSeam(source, c)).length;
  return seams > Math.max(inner.length / 2, SEAMS_ALWAYS_KEPT);
}

export function halfEdgesAround(mates: Int32Array, first: number): number[] {
  const all = [first];
  for (let c = mates[first]; c !== first; c = mates[c]) all.push(c);
  return all;
}

/** Numbers each wedge by one of its corners. */
function findWedges(twins: Int32Array): Int32Array {
  const wedges = new Int32Array(twins.length).fill(-1);
  for (let first = 0; first < twins.length; first++) {
    if (wedges[first] >= 0) continue;
    for (let c = first; c >= 0 && wedges[c] < 0; c = twins[previous(c)]) wedges[c] = first;
    for (let c = twins[first]; c >= 0 && wedges[next(c)] < 0; c = twins[next(c)]) {
      wedges[next(c)] = first;
    }
  }
  return wedges;
}

/** Fixes the vertices where curves end or branch, and those where sheets meet at a point. */
function fixJunctions(source: Source, edges: number[], wedges: Int32Array): Uint8Array {
  const { positions, indices, mates } = source;
  const [wedgeCounts, edgeCounts] = [0, 1].map(() => new Uint32Array(positions.length / 3));
  wedges.forEach((wedge, c) => (wedgeCounts[indices[c]] += Number(wedge === c)));
  const fixed = new Uint8Array(positions.length / 3);
  for (const c of edges) {
    for (const i of [indices[c], indices[next(c)]]) {
      edgeCounts[i]++;
      if (wedgeCounts[i] !== halfEdgesAround(mates, c).length) fixed[i] = 1;
    }
  }
  return fixed.map(
    (is, i) => is | Number(edgeCounts[i] ? edgeCounts[i] !== 2 : wedgeCounts[i] > 1),
  );
}

/** A turn has to show both at the vertex and from half an edge away, which a ragged rim's do not. */
function fixCorners(curve: Curve, fixed: Uint8Array, extremes: readonly number[], edge: number) {
  const { vertices, offsets, length } = curve;
  const candidates = vertices
    .map((i, n) => {
      const turn = Math.min(curve.turnAt(n, 1e-3 * edge), curve.turnAt(n, edge / 2));
      const isKink =
        turn > KINK_ANGLE && Math.abs(curve.turnAt(n, KINK_SPACING * edge) / turn - 1) < 1e-3;
      return { n, turn: Math.max(turn, isKink || extremes.includes(i) ? CORNER_ANGLE : 0) };
    })
    .filter(({ turn }) => turn >= CORNER_ANGLE)
    .sort((a, b) => b.turn - a.turn);
  const taken = offsets.filter((_, n) => fixed[vertices[n]]);
  for (const { n } of candidates) {
    const isNear = (offset: number) => {
      const apart = Math.abs(offset - offsets[n]);
      return Math.min(apart, curve.isLoop ? length - apart : Infinity) < CORNER_SPACING * edge;
    };
    if (taken.some(isNear)) continue;
    taken.push(offsets[n]);
    fixed[vertices[n]] = 1;
  }
}

/** Fixes the tips of cones that are larger than the new triangles. */
function fixTips(
  { positions, indices }: Source,
  twins: Int32Array,
  fixed: Uint8Array,
  edge: number,
) {
  const defects = new Float64Array(fixed.length).fill(2 * Math.PI);
  indices.forEach((i, c) => {
    if (Number.isNaN(defects[i])) return;
    const [a, b] = [indices[next(c)], indices[previous(c)]];
    const room = pointToSegment(
      pointAt(positions, i),
      pointAt(positions, a),
      pointAt(positions, b),
    );
    defects[i] -= twins[c] < 0 || room < edge ? NaN : Math.acos(cosineAt(positions, i, a, b));
  });
  defects.forEach((defect, i) => (fixed[i] |= Number(defect > CORNER_ANGLE)));
}

export function findFeatures(source: Source, edge: number, options: FeatureOptions): Features {
  const { mates } = source;
  const twins = mates.slice();
  const edges: number[] = [];
  const keep = (c: number) => {
    edges.push(c);
    for (const half of halfEdgesAround(mates, c)) twins[half] = -1;
  };
  for (let c = 0; c < mates.length; c++) {
    if (twins[c] >= 0 && (isBorder(source, c) || (options.seams && isSeam(source, c)))) keep(c);
  }
  findCreases(source, edges, edge).forEach(keep);
  const frozen = [...options.frozen].flatMap((t) => [3 * t, 3 * t + 1, 3 * t + 2]);
  for (const c of frozen) if (twins[c] >= 0) keep(c);

  const wedges = findWedges(twins);
  const fixed = fixJunctions(source, edges, wedges);
  fixTips(source, twins, fixed, edge);
  for (const i of options.pinned) fixed[i] = 1;
  for (const c of frozen) fixed[source.indices[c]] = 1;
  const trace = () => traceCurves(source, edges, (i) => fixed[i] === 1);
  for (const curve of trace()) fixCorners(curve, fixed, options.extremes, edge);
  // A place on a curve is a length from its start, which the end of a loop would leave ambiguous.
  for (const loop of trace().filter((curve) => curve.isLoop)) {
    fixed[loop.vertices[0]] = fixed[loop.vertices[Math.max(loop.edgeAt(loop.length / 2), 1)]] = 1;
  }
  return { curves: trace(), fixed, twins, wedges };
}
