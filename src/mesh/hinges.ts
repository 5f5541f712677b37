/**
 * Bending. A triangle's change of curvature is S = Σ 2θ/(h + h′) t tᵀ over its three edges, where θ
 * is the hinge's angle from rest, h and h′ the heights on its two sides, and t the direction across
 * it. The energy is ½ D A tr(S²), which is quadratic in the angles.
 *
 * Hinges on their own would be simpler. But they have a Poisson ratio of −⅓, which makes a narrow
 * strip 11% too soft, and on a mesh of quads their stiffness depends on the direction of the fold.
 */
import { HingeLayout } from '../generated/shaders.ts';
import { StructArray } from '../gpu/struct.ts';
import type { Cloth } from './cloth.ts';
import { cornersOf } from './surface.ts';
import { areaNormal, cross, distance, dot, length, normalize } from './vector.ts';
import { pointAt, subtract } from './vector.ts';

/** A hinge as one of its triangles sees it: S gains `slope` · θ · t tᵀ. */
interface Side {
  hinge: number;
  slope: number;
}

interface Stiffness {
  weight: number;
  bound: number;
  partners: number[];
  couplings: number[];
}

/** Adds the energy of triangle `t`. `sides[k]` is across from its corner k, unless that edge is free. */
function addTriangle(cloth: Cloth, t: number, sides: (Side | undefined)[], all: Stiffness[]): void {
  const corners = cornersOf(cloth, t);
  const area = length(areaNormal(...corners)) / 2;
  const edges = [0, 1, 2].map((k) =>
    normalize(subtract(corners[(k + 1) % 3], corners[(k + 2) % 3])),
  );
  const overlap = (j: number, k: number) => dot(edges[j], edges[k]) ** 2;
  // A free edge takes whatever angle costs least. Two of them could hide any fold, and stay at rest.
  const free = [0, 1, 2].filter((k) => !sides[k]);
  const gram = (j: number, k: number) =>
    overlap(j, k) - (free.length === 1 ? overlap(j, free[0]) * overlap(free[0], k) : 0);

  sides.forEach((side, j) => {
    if (!side) return;
    const stiffness = all[side.hinge];
    const weight = area * side.slope ** 2 * gram(j, j);
    stiffness.weight += weight;
    sides.forEach((other, k) => {
      if (!other) return;
      // Gershgorin's bound, on the matrix scaled to a unit diagonal.
      stiffness.bound += weight * (Math.abs(gram(j, k)) / Math.sqrt(gram(j, j) * gram(k, k)) || 0);
      if (k === j) return;
      stiffness.partners.push(other.hinge);
      stiffness.couplings.push(area * side.slope * other.slope * gram(j, k));
    });
  });
}

/** `pinned` is not 0 at the vertices that pins hold. */
export function packHinges(cloth: Cloth, pinned: ArrayLike<number>): ArrayBuffer {
  const { hinges, fans } = cloth.topology;
  const packed = new StructArray(HingeLayout, hinges.length / 4);
  const sidesOf = new Map<number, (Side | undefined)[]>();
  const stiffnesses = Array.from({ length: hinges.length / 4 }, (_, hinge): Stiffness => {
    const corners = [...hinges.subarray(4 * hinge, 4 * hinge + 4)];
    const [a, b, left, right] = corners.map((i) => pointAt(cloth.positions, i));
    const normals = [areaNormal(a, b, left), areaNormal(a, right, b)];
    const [n, m] = normals.map(normalize);
    const restAngle = [dot(n, m), dot(cross(n, m), normalize(subtract(b, a)))];
    packed.set(hinge, { corners, restAngle });

    // A triangle that pins hold flat does not bend, so a hinge at a clamp has only the other's height.
    const bending = [0, 1].filter((k) => ![0, 1, 2 + k].every((c) => pinned[corners[c]]));
    const heights = bending.reduce((sum, k) => sum + length(normals[k]), 0) / distance(a, b);
    let weight = 0;
    for (const k of bending) {
      const wing = corners[2 + k];
      const onEdge = (t: number) => corners.slice(0, 2).every((i) => fans[i].includes(t));
      const t = fans[wing].find(onEdge) ?? 0;
      const slope = (2 * Math.sign(dot(normals[k], areaNormal(...cornersOf(cloth, t))))) / heights;
      const sides = sidesOf.get(t) ?? [undefined, undefined, undefined];
      sidesOf.set(t, sides);
      const place = pointAt(cloth.indices, t).indexOf(wing);
      // Where three faces share an edge, one of them has two hinges there. The second stands alone.
      if (sides[place]) weight += (slope ** 2 * length(normals[k])) / 2;
      sides[place] ??= { hinge, slope };
    }
    return { weight, bound: weight, partners: [], couplings: [] };
  });
  for (const [t, sides] of sidesOf) addTriangle(cloth, t, sides, stiffnesses);
  stiffnesses.forEach((stiffness, hinge) => packed.set(hinge, stiffness));
  return packed.bytes;
}
