/** The shapes of a mesh's triangles, without allocation. */
import { pointAt } from '../../geometry/vector.ts';
import { next, previous } from '../../mesh/half-edges.ts';
import type { EditableMesh } from './editable-mesh.ts';
import { COLLAPSE_QUALITY, DEGENERATE_QUALITY, MIN_NORMAL_COSINE, MIN_QUALITY } from './tuning.ts';

/** The unit normal, and a quality that is 1 when equilateral and 0 when flat. */
export class Facet {
  x = 0.5;
  y = 0.5;
  z = 0.5;
  area = 0.5;
  quality = 0.5;

  /** The triangle of vertex `a` of `own`, and vertices `b` and `c` of `p`. */
  set(own: Float64Array, a: number, p: Float64Array, b: number, c: number): this {
    const ux = p[3 * b] - own[3 * a];
    const uy = p[3 * b + 1] - own[3 * a + 1];
    const uz = p[3 * b + 2] - own[3 * a + 2];
    const vx = p[3 * c] - own[3 * a];
    const vy = p[3 * c + 1] - own[3 * a + 1];
    const vz = p[3 * c + 2] - own[3 * a + 2];
    const x = uy * vz - uz * vy;
    const y = uz * vx - ux * vz;
    const z = ux * vy - uy * vx;
    const size = Math.sqrt(x * x + y * y + z * z) + 1e-300;
    const halfSquares =
      ux * (ux - vx) + uy * (uy - vy) + uz * (uz - vz) + vx * vx + vy * vy + vz * vz;
    this.x = x / size;
    this.y = y / size;
    this.z = z / size;
    this.area = size / 2;
    this.quality = (Math.sqrt(3) * size) / (halfSquares + 1e-300);
    return this;
  }

  cosine(other: Facet): number {
    return this.x * other.x + this.y * other.y + this.z * other.z;
  }
}

const [before, after] = [new Facet(), new Facet()];

function setToLargest(facet: Facet, mesh: EditableMesh, i: number): void {
  const { positions: p, indices, laterCorners } = mesh;
  const setTo = (c: number) => facet.set(p, i, p, indices[next(c)], indices[previous(c)]);
  let [largest, most] = [mesh.firstCorners[i], 0];
  for (let c = largest; c >= 0; c = laterCorners[c]) {
    if (setTo(c).area > most) [largest, most] = [c, facet.area];
  }
  setTo(largest);
}

/** Whether vertex `i` can go to `point` without folding a triangle, but for those with `except`. */
export function canMove(mesh: EditableMesh, i: number, point: Float64Array, except = -1): boolean {
  const { positions, indices, laterCorners } = mesh;
  let worstBefore = 1;
  let worstAfter = 1;
  for (let c = mesh.firstCorners[i]; c >= 0; c = laterCorners[c]) {
    const a = indices[next(c)];
    const b = indices[previous(c)];
    worstBefore = Math.min(worstBefore, before.set(positions, i, positions, a, b).quality);
    if (a === except || b === except) continue;
    worstAfter = Math.min(worstAfter, after.set(point, 0, positions, a, b).quality);
    if (before.quality < DEGENERATE_QUALITY) setToLargest(before, mesh, i);
    if (!(before.cosine(after) > MIN_NORMAL_COSINE)) return false;
  }
  return worstAfter >= Math.min(MIN_QUALITY, (except < 0 ? 1 : COLLAPSE_QUALITY) * worstBefore);
}

/** How many triangles of vertex `i` would face against the source under all their corners. */
function countInverted(mesh: EditableMesh, i: number, own: Float64Array, at: number): number {
  const { positions, indices, laterCorners, sourceFaces, wedges, source } = mesh;
  const opposes = (c: number) => {
    const [a, b, d] = pointAt(source.indices, sourceFaces[wedges[c]]);
    return before.set(source.positions, a, source.positions, b, d).cosine(after) < 0;
  };
  let count = 0;
  for (let c = mesh.firstCorners[i]; c >= 0; c = laterCorners[c]) {
    after.set(own, at, positions, indices[next(c)], indices[previous(c)]);
    if (opposes(c) && opposes(next(c)) && opposes(previous(c))) count++;
  }
  return count;
}

/** Whether vertex `i` is in a fold that the source lacks, and going to `point` makes it no worse. */
export function unfolds(mesh: EditableMesh, i: number, point: Float64Array): boolean {
  const inverted = countInverted(mesh, i, mesh.positions, i);
  return inverted > 0 && countInverted(mesh, i, point, 0) <= inverted;
}
