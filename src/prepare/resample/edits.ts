/** Split, collapse and flip. Each keeps the topology, the curves and the fixed vertices. */
import { next, previous, triangleOf } from '../../mesh/half-edges.ts';
import { FIXED, FREE, type Draft } from './draft.ts';
import { canMove, Facet, MOST_TURN } from './shape.ts';

const point = new Float64Array(3);

const [left, right, newLeft, newRight] = [0, 1, 2, 3].map(() => new Facet());

/** Puts the projector on the source midway between two corners, and returns the home there. */
export function projectMiddle(draft: Draft, c: number, other = next(c)): number {
  const { positions: p, indices, holds, homes, wedges, projector } = draft;
  const a = indices[c];
  const b = indices[other];
  const x = (p[3 * a] + p[3 * b]) / 2;
  const y = (p[3 * a + 1] + p[3 * b + 1]) / 2;
  const z = (p[3 * a + 2] + p[3 * b + 2]) / 2;
  const fromA = projector.walk(homes[wedges[c]], x, y, z);
  const miss = projector.distance;
  if (holds[a] === FREE && miss < 0.05 * draft.distance(a, b)) return fromA;
  // A walk can be caught in a fold, or behind the end of a curve.
  const fromB = projector.walk(homes[wedges[other]], x, y, z);
  return projector.distance <= miss ? fromB : projector.walk(fromA, x, y, z);
}

/** The home of a new vertex at `station`, on the side of the curve that half-edge `c` is on. */
function homeBeside(draft: Draft, c: number, station: number): number {
  const { indices, twins } = draft.source;
  const curve = draft.curves[draft.curveOf[c]];
  const from = draft.stationOf(draft.indices[c], draft.curveOf[c]);
  const n = curve.edgeAt(station);
  const half = curve.edges[n];
  if (twins[half] < 0) {
    return draft.follow(draft.homes[draft.wedges[c]], curve, from, station);
  }
  // Where a seam ends, both its sides are one wedge, and only the direction tells them apart.
  const runsForwards = indices[half] === curve.vertices[n];
  return triangleOf(runsForwards === from < station ? half : twins[half]);
}

/** Whether a new vertex at `point` divides the triangle of half-edge `c` without folding it. */
function divides({ positions: p, indices }: Draft, c: number): boolean {
  const wing = indices[previous(c)];
  left.set(p, indices[c], p, indices[next(c)], wing);
  newLeft.set(point, 0, p, wing, indices[c]);
  newRight.set(point, 0, p, indices[next(c)], wing);
  return (
    Math.min(newLeft.cosine(left), newRight.cosine(left)) > MOST_TURN &&
    Math.min(newLeft.area, newRight.area) > 0.2 * left.area
  );
}

/** Returns the new vertex. It is on the source, unless that would fold a triangle. */
export function split(draft: Draft, first: number): number {
  const a = draft.indices[first];
  const b = draft.indices[next(first)];
  const curve = draft.curveOf[first];
  const station = curve < 0 ? 0 : (draft.stationOf(a, curve) + draft.stationOf(b, curve)) / 2;
  const halves = draft.halfEdges(a, b);
  let wedge = curve < 0 ? draft.addWedge(projectMiddle(draft, first)) : -1;
  point.set(curve < 0 ? draft.projector.point : draft.curves[curve].at(station));
  if (curve < 0 && !halves.every((c) => divides(draft, c))) {
    const p = draft.positions;
    for (let k = 0; k < 3; k++) point[k] = (p[3 * a + k] + p[3 * b + k]) / 2;
  }
  const middle = draft.addVertex(curve < 0 ? FREE : curve, (draft.sizes[a] + draft.sizes[b]) / 2);
  draft.stations[middle] = station;
  draft.place(middle, point);
  for (const c of halves) {
    if (curve >= 0) wedge = draft.addWedge(homeBeside(draft, c, station));
    const added = draft.addTriangle();
    const { indices, wedges, curveOf } = draft;
    const end = next(c);
    draft.setCorner(added, middle, wedge);
    draft.setCorner(added + 1, indices[end], wedges[end]);
    draft.setCorner(added + 2, indices[previous(c)], wedges[previous(c)]);
    draft.setCorner(end, middle, wedge);
    curveOf[added] = curve;
    curveOf[added + 1] = curveOf[end];
    curveOf[end] = -1;
  }
  return middle;
}

/** Whether `a` may merge into `b` along an edge that follows `curve`, or with -1 none. */
export const mayGo = ({ holds }: Draft, a: number, curve: number): boolean =>
  holds[a] === FREE || (holds[a] !== FIXED && holds[a] === curve);

/** The link condition: `a` and `b` have no neighbour in common but their `wings`, and no edge. */
function keepsTopology(draft: Draft, a: number, b: number, wings: number[]): boolean {
  const { indices, laterCorners } = draft;
  const isShared = (i: number) => draft.halfEdge(b, i) >= 0 || draft.halfEdge(i, b) >= 0;
  for (let c = draft.firstCorners[a]; c >= 0; c = laterCorners[c]) {
    const p = indices[next(c)];
    const q = indices[previous(c)];
    if (p === b || q === b) continue;
    if (wings.includes(p) && wings.includes(q)) {
      if (draft.halfEdges(p, q).some((half) => indices[previous(half)] === b)) return false;
    }
    if ((!wings.includes(p) && isShared(p)) || (!wings.includes(q) && isShared(q))) return false;
  }
  return true;
}

/** Whether no edge of `i` grows beyond `longest` sizes if it goes to `point`, unless one is longer. */
function staysShort(draft: Draft, i: number, longest: number): boolean {
  const { positions: p, indices, laterCorners, sizes } = draft;
  let most = 0;
  for (let c = draft.firstCorners[i]; c >= 0; c = laterCorners[c]) {
    for (let other = next(c); other !== c; other = next(other)) {
      const k = indices[other];
      const squared =
        (p[3 * k] - point[0]) ** 2 +
        (p[3 * k + 1] - point[1]) ** 2 +
        (p[3 * k + 2] - point[2]) ** 2;
      most = Math.max(most, (2 * Math.sqrt(squared)) / (sizes[i] + sizes[k]));
      longest = Math.max(longest, 1.02 * draft.span(i, k));
    }
  }
  return most <= longest;
}

/**
 * Merges `a` into `b`, the other end of half-edge `edge`, unless that folds a triangle or makes an
 * edge of more than `longest` sizes. Two free vertices meet in the middle.
 */
export function collapse(draft: Draft, edge: number, a: number, longest: number): boolean {
  const { positions, indices, wedges, curveOf, laterCorners, holds } = draft;
  const b = indices[edge] + indices[next(edge)] - a;
  if (!mayGo(draft, a, curveOf[edge])) return false;
  const home = holds[b] === FREE ? projectMiddle(draft, edge) : -1;
  for (let k = 0; k < 3; k++) point[k] = home < 0 ? positions[3 * b + k] : draft.projector.point[k];
  if (!staysShort(draft, a, longest) || !canMove(draft, a, point, b)) return false;
  if (home >= 0 && !(staysShort(draft, b, longest) && canMove(draft, b, point, a))) return false;
  const dying = draft.halfEdges(a, b);
  const wings = dying.map((c) => indices[previous(c)]);
  if (dying.some((c) => curveOf[next(c)] >= 0 && curveOf[previous(c)] >= 0)) return false;
  if (!keepsTopology(draft, a, b, wings)) return false;

  for (const half of dying) {
    const from = wedges[indices[half] === a ? half : next(half)];
    const to = wedges[indices[half] === a ? next(half) : half];
    for (let c = draft.firstCorners[a]; c >= 0; c = laterCorners[c]) {
      if (wedges[c] === from) wedges[c] = to;
    }
  }
  const merged = dying.map((c) => Math.max(curveOf[next(c)], curveOf[previous(c)]));
  for (const c of dying) for (const k of [c, next(c), previous(c)]) draft.setCorner(k, -1, -1);
  for (let c; (c = draft.firstCorners[a]) >= 0;) draft.setCorner(c, b, wedges[c]);
  wings.forEach((wing, n) => {
    if (merged[n] >= 0) for (const c of draft.halfEdges(b, wing)) curveOf[c] = merged[n];
  });
  if (home >= 0) {
    draft.place(b, point);
    draft.homes[wedges[draft.firstCorners[b]]] = home;
    draft.sizes[b] = Math.min(draft.sizes[a], draft.sizes[b]);
  }
  return true;
}

/** A flip may bend its two triangles until the cosine between them is this, or as it was. */
const MOST_BEND = 0.5;
/** Triangles of less quality are slivers, which are worth a worse fit to be rid of. */
const SLIVER = 0.4;
/** In sizes: how much farther from the source a flip may take the middle of its edge. */
const MOST_CUT = 0.1;

function cutsFold(draft: Draft, c: number, twin: number): boolean {
  projectMiddle(draft, c);
  const sag = draft.projector.distance;
  projectMiddle(draft, previous(c), previous(twin));
  return draft.projector.distance > sag + MOST_CUT * draft.sizes[draft.indices[c]];
}

/**
 * Turns the edge of half-edge `c` and its `twin` to join their wings, unless that folds the
 * surface, or leaves the worse of the two triangles under `share` of its quality.
 */
export function flip(draft: Draft, c: number, twin: number, share: number): boolean {
  const { positions: p, indices, wedges, curveOf } = draft;
  const a = indices[c];
  const b = indices[twin];
  const l = indices[previous(c)];
  const r = indices[previous(twin)];
  const worst = Math.min(left.set(p, a, p, b, l).quality, right.set(p, b, p, a, r).quality);
  const newWorst = Math.min(
    newLeft.set(p, a, p, r, l).quality,
    newRight.set(p, b, p, l, r).quality,
  );
  if (!(newWorst > share * worst)) return false;
  const bend = left.cosine(right);
  const least = worst < SLIVER ? Math.min(0, Math.max(bend, -0.9)) : Math.min(MOST_BEND, bend);
  if (newLeft.cosine(newRight) < least) return false;
  // A long edge can leave the source far behind with the slightest bend.
  const mayCut = draft.span(l, r) > 2 || (worst >= SLIVER && bend < 0.95);
  if (mayCut && cutsFold(draft, c, twin)) return false;
  if (l === r || draft.halfEdge(l, r) >= 0 || draft.halfEdge(r, l) >= 0) return false;

  curveOf[c] = curveOf[next(twin)];
  curveOf[twin] = curveOf[next(c)];
  curveOf[next(c)] = curveOf[next(twin)] = -1;
  draft.setCorner(next(c), r, wedges[previous(twin)]);
  draft.setCorner(next(twin), l, wedges[previous(c)]);
  return true;
}
