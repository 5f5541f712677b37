/** Keeps a garment up while it is sewn. Straight ways would let a strap slip off its shoulder, and close under the arm. */
import { classifyPair, type CollisionMesh } from '../../geometry/contacts.ts';
import { cornersOf, type Surface } from '../../geometry/surface.ts';
import {
  addScaled,
  areaNormal,
  cross,
  normalize,
  pointAt,
  subtract,
  type Vector,
} from '../../geometry/vector.ts';
import { findMates, next, triangleOf } from '../../mesh/half-edges.ts';
import type { Guide, Seam } from '../../mesh/piece.ts';
import { HIGHEST_LIFT, SHOULDER, START_GAP } from './tuning.ts';

const UP: Vector = [0, 1, 0];

/** For each edge of the border, by its ends, the way out of its panel. */
function outwardsOf(surface: Surface): Map<string, Vector> {
  const { positions, indices } = surface;
  const ways = new Map<string, Vector>();
  findMates(indices, positions.length / 3).forEach((mate, c) => {
    if (mate !== c) return;
    const ends = [indices[c], indices[next(c)]];
    const along = subtract(pointAt(positions, ends[1]), pointAt(positions, ends[0]));
    ways.set(
      ends.sort().join(),
      normalize(cross(along, areaNormal(...cornersOf(surface, triangleOf(c))))),
    );
  });
  return ways;
}

/** Where the stitches of each seam that faces up on both sides are to meet: above whatever is between those sides. */
export function meetingsOf(
  surface: Surface,
  seams: readonly Seam[],
  obstacles: readonly CollisionMesh[],
  edge: number,
): Required<Guide>[] {
  const outwards = outwardsOf(surface);
  const facesUp = ({ pairs }: Seam, side: number) => {
    const rises = pairs
      .slice(1)
      .map((pair, n) => outwards.get([pair[side], pairs[n][side]].sort().join())?.[1] ?? 0);
    return rises.reduce((sum, rise) => sum + rise, 0) > SHOULDER * rises.length;
  };
  const isClear = (a: Vector, b: Vector) =>
    obstacles.every(({ tree, surface: other, radius }) => {
      const gap = START_GAP * edge + radius;
      let isMet = false;
      tree.near(
        [a, b],
        gap,
        (t) => (isMet ||= classifyPair([a, b, b], cornersOf(other, t), gap) !== 'apart'),
      );
      return !isMet;
    });
  return seams
    .filter((seam) => facesUp(seam, 0) && facesUp(seam, 1))
    .flatMap(({ pairs }) => pairs)
    .flatMap((pair) => {
      const [a, b] = pair.map((i) => pointAt(surface.positions, i));
      for (let lift = 0; lift < HIGHEST_LIFT; lift += edge / 2) {
        const [from, to] = [a, b].map((point) => addScaled(point, UP, lift));
        if (isClear(from, to))
          return { vertex: pair[0], meeting: addScaled(from, subtract(to, from), 0.5) };
      }
      return [];
    });
}

/** Those of seams that are to meet at the height of their upper side, as a collar's are. Lower, they get caught in the shoulder. */
export const raisedMeetingsOf = (
  { positions }: Surface,
  seams: readonly Seam[],
): Required<Guide>[] =>
  seams
    .flatMap(({ pairs }) => pairs)
    .map((pair) => {
      const [a, b] = pair.map((i) => pointAt(positions, i));
      return {
        vertex: pair[0],
        meeting: [(a[0] + b[0]) / 2, Math.max(a[1], b[1]), (a[2] + b[2]) / 2],
      };
    });
