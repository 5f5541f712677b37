/** Finds the triangles that cross or touch. A quick test sorts out the pairs for the exact judge. */
import { segmentMeetsTriangle, type Triangle } from './intersections.ts';
import { pointToTriangle, segmentToSegment } from './proximity.ts';
import { cornersOf, type Surface } from './surface.ts';
import { TriangleTree } from './triangle-tree.ts';
import { areaNormal, dot, type Vector } from './vector.ts';
import { isPause, within, type Work } from './work.ts';

/** Every point within `radius` of a surface. */
export class CollisionMesh {
  #tree?: TriangleTree;

  constructor(
    readonly surface: Surface,
    readonly radius = 0,
  ) {}

  get tree(): TriangleTree {
    return (this.#tree ??= new TriangleTree(this.surface));
  }

  /** Builds `tree` ahead of its first use. */
  *buildTree(): Work<void> {
    this.#tree ??= yield* TriangleTree.build(this.surface);
  }
}

export interface Contact {
  triangle: number;
  /** What it meets, which may be its own body, and the triangle of that. */
  body: CollisionMesh;
  other: number;
  /** Otherwise they only come within the gap. */
  crosses: boolean;
}

/** Sets of a triangle's corners, as bits. */
const ALL = 7;
const has = (corners: number, k: number) => (corners >> k) & 1;

/** Whether some corners of `a` are more than `gap` from some of `b` along an axis. */
function isApartAlong(
  axis: Vector,
  a: Triangle,
  inA: number,
  b: Triangle,
  inB: number,
  gap: number,
) {
  let lowA = Infinity;
  let highA = -Infinity;
  let lowB = Infinity;
  let highB = -Infinity;
  for (let k = 0; k < 3; k++) {
    const ofA = dot(axis, a[k]);
    const ofB = dot(axis, b[k]);
    if (has(inA, k) && ofA < lowA) lowA = ofA;
    if (has(inA, k) && ofA > highA) highA = ofA;
    if (has(inB, k) && ofB < lowB) lowB = ofB;
    if (has(inB, k) && ofB > highB) highB = ofB;
  }
  return Math.max(lowA - highB, lowB - highA) > gap * Math.sqrt(dot(axis, axis));
}

function meanOf(triangle: Triangle, corners: number, axis: number): number {
  const a = has(corners, 0);
  const b = has(corners, 1);
  const c = has(corners, 2);
  return (a * triangle[0][axis] + b * triangle[1][axis] + c * triangle[2][axis]) / (a + b + c);
}

function isApart(a: Triangle, inA: number, b: Triangle, inB: number, gap: number): boolean {
  const between: Vector = [
    meanOf(a, inA, 0) - meanOf(b, inB, 0),
    meanOf(a, inA, 1) - meanOf(b, inB, 1),
    meanOf(a, inA, 2) - meanOf(b, inB, 2),
  ];
  return (
    isApartAlong(between, a, inA, b, inB, gap) ||
    isApartAlong(areaNormal(b[0], b[1], b[2]), a, inA, b, inB, gap) ||
    isApartAlong(areaNormal(a[0], a[1], a[2]), a, inA, b, inB, gap)
  );
}

/** For each corner of triangle `a`, the corner of `b` that has the same vertex, or -1. */
export function sharedCorners({ indices }: Surface, a: number, b: number): Vector {
  const placeOf = (i: number) =>
    i === indices[3 * b] ? 0 : i === indices[3 * b + 1] ? 1 : i === indices[3 * b + 2] ? 2 : -1;
  return [placeOf(indices[3 * a]), placeOf(indices[3 * a + 1]), placeOf(indices[3 * a + 2])];
}

/** How two triangles meet, leaving out primitives with a vertex in common. */
export function classifyPair(a: Triangle, b: Triangle, gap: number, shared: Vector = [-1, -1, -1]) {
  let ownA = ALL;
  let ownB = ALL;
  for (let j = 0; j < 3; j++) {
    if (shared[j] < 0) continue;
    ownA ^= 1 << j;
    ownB ^= 1 << shared[j];
  }
  const near = !isApart(a, ownA, b, ALL, gap) || (ownA !== ALL && !isApart(b, ownB, a, ALL, gap));
  // Only across a hinge does a pair of edges have a shared vertex in each.
  const isHinge = (ownA & (ownA - 1)) === 0;
  if (!near && !isHinge) return 'apart';

  let touches = false;
  for (let j = 0; j < 3; j++) {
    const k = (j + 1) % 3;
    if (near) {
      if (has(ownA, j) && has(ownA, k) && segmentMeetsTriangle(a[j], a[k], b)) return 'crosses';
      if (has(ownB, j) && has(ownB, k) && segmentMeetsTriangle(b[j], b[k], a)) return 'crosses';
      touches ||= has(ownA, j) > 0 && pointToTriangle(a[j], ...b) < gap;
      touches ||= has(ownB, j) > 0 && pointToTriangle(b[j], ...a) < gap;
    }
    for (let m = 0; m < 3 && !touches; m++) {
      const n = (m + 1) % 3;
      if (shared[j] === m || shared[j] === n || shared[k] === m || shared[k] === n) continue;
      if (isApart(a, (1 << j) | (1 << k), b, (1 << m) | (1 << n), gap)) continue;
      touches = segmentToSegment(a[j], a[k], b[m], b[n]) < gap;
    }
  }
  return touches ? 'touches' : 'apart';
}

/** The exact test of a pair that meets takes about as long as so many quick ones. */
const TESTS_PER_CONTACT = 10;

/** Bounds the pairs that are tested. Where every triangle is near every other, they never end. */
export class PairBudget {
  constructor(public left: number) {}

  get isSpent(): boolean {
    return this.left < 0;
  }

  /** Whether the tests are allowed. After a refusal, no answer of a search can be trusted. */
  spend(tests = 1): boolean {
    return (this.left -= tests) >= 0;
  }
}

export interface Search {
  budget: PairBudget;
  obstacles: readonly CollisionMesh[];
  gap: number;
  /** How far the body's vertices have moved since its tree was built. */
  drift?: number;
  /** Leaves out pairs with some of the body's own triangles. */
  skips?: (other: number) => boolean;
}

/** The contacts of one triangle with its own body and with the obstacles. */
export function contactsOf(own: CollisionMesh, triangle: number, search: Search): Contact[] {
  const { budget, obstacles, gap, drift = 0, skips } = search;
  const corners = cornersOf(own.surface, triangle);
  const contacts: Contact[] = [];
  const test = (body: CollisionMesh, other: number, shared?: Vector) => {
    if (!budget.spend()) return;
    const meeting = classifyPair(
      corners,
      cornersOf(body.surface, other),
      gap + body.radius,
      shared,
    );
    if (meeting === 'apart') return;
    budget.spend(TESTS_PER_CONTACT);
    contacts.push({ triangle, body, other, crosses: meeting === 'crosses' && body.radius === 0 });
  };
  own.tree.near(corners, gap + drift, (other) => {
    if (other === triangle || skips?.(other)) return;
    test(own, other, sharedCorners(own.surface, triangle, other));
  });
  for (const body of obstacles) {
    body.tree.near(corners, gap + body.radius, (other) => test(body, other));
  }
  return contacts;
}

/** Each contact of the first `count` triangles of a body with any of its triangles, once. */
export function* findContacts(
  body: CollisionMesh,
  count: number,
  gap: number,
  budget: PairBudget,
): Work<Contact[]> {
  const contacts: Contact[] = [];
  yield* within(0, 0.15, body.buildTree());
  for (let t = 0; t < count && !budget.isSpent; t++) {
    if (isPause(t)) yield 0.15 + (0.85 * t) / count;
    const skips = (other: number) => other < t;
    for (const contact of contactsOf(body, t, { budget, obstacles: [], gap, skips })) {
      contacts.push(contact);
    }
  }
  return contacts;
}
