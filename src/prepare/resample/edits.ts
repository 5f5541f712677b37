/** Split, collapse and flip. Each keeps the topology, the curves and the fixed vertices. */
import { next, previous, triangleOf } from '../../mesh/half-edges.ts';
import { FIXED, FREE, type EditableMesh } from './editable-mesh.ts';
import { canMove, Facet } from './shape.ts';
import {
  MAX_FLIP_DEVIATION,
  MIN_FLIP_COSINE,
  MIN_NORMAL_COSINE,
  MIN_SPLIT_SHARE,
  SLIVER_QUALITY,
} from './tuning.ts';

const point = new Float64Array(3);

const [left, right, newLeft, newRight] = [0, 1, 2, 3].map(() => new Facet());

/** Puts the projector on the source midway between two corners, and returns the face there. */
export function projectMiddle(mesh: EditableMesh, c: number, other = next(c)): number {
  const { positions: p, indices, constraints, sourceFaces, wedges, projector } = mesh;
  const a = indices[c];
  const b = indices[other];
  const x = (p[3 * a] + p[3 * b]) / 2;
  const y = (p[3 * a + 1] + p[3 * b + 1]) / 2;
  const z = (p[3 * a + 2] + p[3 * b + 2]) / 2;
  const fromA = projector.walk(sourceFaces[wedges[c]], x, y, z);
  const miss = projector.distance;
  if (constraints[a] === FREE && miss < 0.05 * mesh.distance(a, b)) return fromA;
  // A walk can be caught in a fold, or behind the end of a curve.
  const fromB = projector.walk(sourceFaces[wedges[other]], x, y, z);
  return projector.distance <= miss ? fromB : projector.walk(fromA, x, y, z);
}

/** The face under a new vertex at `offset`, on the side of the curve that half-edge `c` is on. */
function sourceFaceBeside(mesh: EditableMesh, c: number, offset: number): number {
  const { indices, twins } = mesh.source;
  const curve = mesh.curves[mesh.curveOf[c]];
  const from = mesh.offsetOf(mesh.indices[c], mesh.curveOf[c]);
  const n = curve.edgeAt(offset);
  const half = curve.edges[n];
  if (twins[half] < 0) {
    return mesh.follow(mesh.sourceFaces[mesh.wedges[c]], curve, from, offset);
  }
  // Where a seam ends, both its sides are one wedge, and only the direction tells them apart.
  const runsForwards = indices[half] === curve.vertices[n];
  return triangleOf(runsForwards === from < offset ? half : twins[half]);
}

/** Whether a new vertex at `point` divides the triangle of half-edge `c` without folding it. */
function divides({ positions: p, indices }: EditableMesh, c: number): boolean {
  const wing = indices[previous(c)];
  left.set(p, indices[c], p, indices[next(c)], wing);
  newLeft.set(point, 0, p, wing, indices[c]);
  newRight.set(point, 0, p, indices[next(c)], wing);
  return (
    Math.min(newLeft.cosine(left), newRight.cosine(left)) > MIN_NORMAL_COSINE &&
    Math.min(newLeft.area, newRight.area) > MIN_SPLIT_SHARE * left.area
  );
}

/** Returns the new vertex. It is on the source, unless that would fold a triangle. */
export function split(mesh: EditableMesh, first: number): number {
  const a = mesh.indices[first];
  const b = mesh.indices[next(first)];
  const curve = mesh.curveOf[first];
  const offset = curve < 0 ? 0 : (mesh.offsetOf(a, curve) + mesh.offsetOf(b, curve)) / 2;
  const halves = mesh.halfEdges(a, b);
  let wedge = curve < 0 ? mesh.addWedge(projectMiddle(mesh, first)) : -1;
  point.set(curve < 0 ? mesh.projector.point : mesh.curves[curve].at(offset));
  if (curve < 0 && !halves.every((c) => divides(mesh, c))) {
    const p = mesh.positions;
    for (let k = 0; k < 3; k++) point[k] = (p[3 * a + k] + p[3 * b + k]) / 2;
  }
  const middle = mesh.addVertex(curve < 0 ? FREE : curve, (mesh.sizes[a] + mesh.sizes[b]) / 2);
  mesh.offsets[middle] = offset;
  mesh.place(middle, point);
  for (const c of halves) {
    if (curve >= 0) wedge = mesh.addWedge(sourceFaceBeside(mesh, c, offset));
    const added = mesh.addTriangle();
    const { indices, wedges, curveOf } = mesh;
    const end = next(c);
    mesh.setCorner(added, middle, wedge);
    mesh.setCorner(added + 1, indices[end], wedges[end]);
    mesh.setCorner(added + 2, indices[previous(c)], wedges[previous(c)]);
    mesh.setCorner(end, middle, wedge);
    curveOf[added] = curve;
    curveOf[added + 1] = curveOf[end];
    curveOf[end] = -1;
  }
  return middle;
}

/** Whether `a` may merge into `b` along an edge that follows `curve`, or with -1 none. */
export const mayCollapse = ({ constraints }: EditableMesh, a: number, curve: number): boolean =>
  constraints[a] === FREE || (constraints[a] !== FIXED && constraints[a] === curve);

/** The link condition: `a` and `b` have no neighbour in common but their `wings`, and no edge. */
function keepsTopology(mesh: EditableMesh, a: number, b: number, wings: number[]): boolean {
  const { indices, laterCorners } = mesh;
  const isShared = (i: number) => mesh.halfEdge(b, i) >= 0 || mesh.halfEdge(i, b) >= 0;
  for (let c = mesh.firstCorners[a]; c >= 0; c = laterCorners[c]) {
    const p = indices[next(c)];
    const q = indices[previous(c)];
    if (p === b || q === b) continue;
    if (wings.includes(p) && wings.includes(q)) {
      if (mesh.halfEdges(p, q).some((half) => indices[previous(half)] === b)) return false;
    }
    if ((!wings.includes(p) && isShared(p)) || (!wings.includes(q) && isShared(q))) return false;
  }
  return true;
}

/** Whether no edge of `i` grows beyond `longest` sizes if it goes to `point`, unless one is longer. */
function staysShort(mesh: EditableMesh, i: number, longest: number): boolean {
  const { positions: p, indices, laterCorners, sizes } = mesh;
  let most = 0;
  for (let c = mesh.firstCorners[i]; c >= 0; c = laterCorners[c]) {
    for (let other = next(c); other !== c; other = next(other)) {
      const k = indices[other];
      const squared =
        (p[3 * k] - point[0]) ** 2 +
        (p[3 * k + 1] - point[1]) ** 2 +
        (p[3 * k + 2] - point[2]) ** 2;
      most = Math.max(most, (2 * Math.sqrt(squared)) / (sizes[i] + sizes[k]));
      longest = Math.max(longest, 1.02 * mesh.relativeLength(i, k));
    }
  }
  return most <= longest;
}

/**
 * Merges `a` into `b`, the other end of half-edge `edge`, unless that folds a triangle or makes an
 * edge of more than `longest` sizes. Two free vertices meet in the middle.
 */
export function collapse(mesh: EditableMesh, edge: number, a: number, longest: number): boolean {
  const { positions, indices, wedges, curveOf, laterCorners, constraints } = mesh;
  const b = indices[edge] + indices[next(edge)] - a;
  if (!mayCollapse(mesh, a, curveOf[edge])) return false;
  const sourceFace = constraints[b] === FREE ? projectMiddle(mesh, edge) : -1;
  for (let k = 0; k < 3; k++)
    point[k] = sourceFace < 0 ? positions[3 * b + k] : mesh.projector.point[k];
  if (!staysShort(mesh, a, longest) || !canMove(mesh, a, point, b)) return false;
  if (sourceFace >= 0 && !(staysShort(mesh, b, longest) && canMove(mesh, b, point, a)))
    return false;
  const removed = mesh.halfEdges(a, b);
  const wings = removed.map((c) => indices[previous(c)]);
  if (removed.some((c) => curveOf[next(c)] >= 0 && curveOf[previous(c)] >= 0)) return false;
  if (!keepsTopology(mesh, a, b, wings)) return false;

  for (const half of removed) {
    const from = wedges[indices[half] === a ? half : next(half)];
    const to = wedges[indices[half] === a ? next(half) : half];
    for (let c = mesh.firstCorners[a]; c >= 0; c = laterCorners[c]) {
      if (wedges[c] === from) wedges[c] = to;
    }
  }
  const merged = removed.map((c) => Math.max(curveOf[next(c)], curveOf[previous(c)]));
  for (const c of removed) for (const k of [c, next(c), previous(c)]) mesh.setCorner(k, -1, -1);
  for (let c; (c = mesh.firstCorners[a]) >= 0;) mesh.setCorner(c, b, wedges[c]);
  wings.forEach((wing, n) => {
    if (merged[n] >= 0) for (const c of mesh.halfEdges(b, wing)) curveOf[c] = merged[n];
  });
  if (sourceFace >= 0) {
    mesh.place(b, point);
    mesh.sourceFaces[wedges[mesh.firstCorners[b]]] = sourceFace;
    mesh.sizes[b] = Math.min(mesh.sizes[a], mesh.sizes[b]);
  }
  return true;
}

function cutsFold(mesh: EditableMesh, c: number, twin: number): boolean {
  projectMiddle(mesh, c);
  const sag = mesh.projector.distance;
  projectMiddle(mesh, previous(c), previous(twin));
  return mesh.projector.distance > sag + MAX_FLIP_DEVIATION * mesh.sizes[mesh.indices[c]];
}

/**
 * Turns the edge of half-edge `c` and its `twin` to join their wings, unless that folds the
 * surface, or leaves the worse of the two triangles under `share` of its quality.
 */
export function flip(mesh: EditableMesh, c: number, twin: number, share: number): boolean {
  const { positions: p, indices, wedges, curveOf } = mesh;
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
  const least =
    worst < SLIVER_QUALITY ? Math.min(0, Math.max(bend, -0.9)) : Math.min(MIN_FLIP_COSINE, bend);
  if (newLeft.cosine(newRight) < least) return false;
  // A long edge can leave the source far behind with the slightest bend.
  const mayCut = mesh.relativeLength(l, r) > 2 || (worst >= SLIVER_QUALITY && bend < 0.95);
  if (mayCut && cutsFold(mesh, c, twin)) return false;
  if (l === r || mesh.halfEdge(l, r) >= 0 || mesh.halfEdge(r, l) >= 0) return false;

  curveOf[c] = curveOf[next(twin)];
  curveOf[twin] = curveOf[next(c)];
  curveOf[next(c)] = curveOf[next(twin)] = -1;
  mesh.setCorner(next(c), r, wedges[previous(twin)]);
  mesh.setCorner(next(twin), l, wedges[previous(c)]);
  return true;
}
