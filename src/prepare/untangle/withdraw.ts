/**
 * Where a crossing cuts a sheet in two, the smaller part is taken to be on the wrong side, after
 * Baraff, Witkin and Kass, "Untangling Cloth" (2003). That frees what a shorter contour cannot: a
 * sheet that stands in another crosses it along the same length however deep it is.
 */
import type { Crossing } from '../../geometry/intersections.ts';
import { cornersOf, type Surface } from '../../geometry/surface.ts';
import {
  addScaled,
  areaNormal,
  dot,
  length,
  normalize,
  pointAt,
  scaled,
  subtract,
  type Vector,
} from '../../geometry/vector.ts';
import { labelParts, type Topology } from '../../mesh/topology.ts';
import { OVERSHOOT, WHOLE_SHEET_SHARE } from './tuning.ts';

export interface Withdrawal {
  topology: Topology;
  crossings: readonly Crossing[];
  isHeld: (vertex: number) => boolean;
  /** How far beyond the other sheet a part should end, and how far it may go at once. */
  gap: number;
  maxDisplacement: number;
}

/** A move for each vertex that is on the wrong side, and for its neighbours across the crossing. */
export function withdraw(
  surface: Surface,
  { topology, crossings, isHeld, gap, maxDisplacement }: Withdrawal,
) {
  const { rings, parts: sheets } = topology;
  // An edge that goes through twice ends on the side where it began.
  const cut = new Set<number>();
  const keyOf = (i: number, k: number) => Math.min(i, k) * rings.length + Math.max(i, k);
  for (const { edge } of crossings) if (!cut.delete(keyOf(...edge))) cut.add(keyOf(...edge));
  const uncut = [...rings];
  for (const i of crossings.flatMap(({ edge }) => edge)) {
    uncut[i] = rings[i].filter((k) => !cut.has(keyOf(i, k)));
  }
  const { parts, partCount } = labelParts(uncut);
  const [sizes, sheetSizes] = [parts, sheets].map((labels) => {
    const counts = new Float64Array(partCount);
    labels.forEach((label, i) => (counts[label] += isHeld(i) ? Infinity : 1));
    return counts;
  });

  const pulls = new Map<number, { way: Vector; at: Vector; members: number[] }>();
  /** For a sheet that moves as a whole, its part that is on the wrong side. */
  const leaders = new Map<number, number>();
  for (const { edge, triangle } of crossings) {
    const [wrong, right] = edge.toSorted(
      (i, k) => sizes[parts[i]] - sizes[parts[k]] || parts[i] - parts[k],
    );
    if (parts[wrong] === parts[right] || sizes[parts[wrong]] === Infinity) continue;
    const corners = cornersOf(surface, triangle);
    const normal = normalize(areaNormal(...corners));
    const height = dot(subtract(pointAt(surface.positions, wrong), corners[0]), normal);
    const pull = pulls.get(parts[wrong]) ?? { way: [0, 0, 0], at: corners[0], members: [] };
    pull.way = addScaled(pull.way, normal, -Math.sign(height));
    if (!isHeld(right)) pull.members.push(right);
    pulls.set(parts[wrong], pull);
    const isOther = sheets[wrong] !== sheets[surface.indices[3 * triangle]];
    if (isOther && sizes[parts[wrong]] > WHOLE_SHEET_SHARE * sheetSizes[sheets[wrong]]) {
      leaders.set(sheets[wrong], parts[wrong]);
    }
  }
  parts.forEach((part, i) => pulls.get(leaders.get(sheets[i]) ?? part)?.members.push(i));

  const moves = new Map<number, Vector>();
  for (const { way, at, members } of pulls.values()) {
    if (!(length(way) > 0)) continue;
    const unit = normalize(way);
    const depthOf = (i: number) => dot(subtract(at, pointAt(surface.positions, i)), unit);
    const depth = members.reduce((most, i) => Math.max(most, depthOf(i)), 0);
    const move = scaled(unit, Math.min(OVERSHOOT * depth + gap, maxDisplacement));
    for (const i of members) moves.set(i, move);
  }
  return moves;
}
