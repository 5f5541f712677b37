import type { Surface } from '../../geometry/surface.ts';
import { pointAt, type Vector } from '../../geometry/vector.ts';
import { next, previous, triangleOf } from '../../mesh/half-edges.ts';

/**
 * Finds a nearest point by walking downhill over a surface. Unlike a search in space, a walk cannot
 * jump to another layer, or to the other side of a seam.
 */
export class Projector {
  /** The point that the last walk found, and its weight for each corner of its triangle. */
  readonly point = new Float64Array(3);
  readonly weights = new Float64Array(3);
  readonly #target = new Float64Array(3);
  #triangle = 0;
  #distanceSquared = 0;

  /**
   * `twins` has the half-edge across each half-edge, or -1 where a walk may not cross. Without
   * them, a walk stays in its triangle.
   */
  constructor(
    private readonly surface: Surface,
    private readonly twins?: Int32Array,
  ) {}

  /** From the target of the last walk to its end. */
  get distance(): number {
    return Math.sqrt(this.#distanceSquared);
  }

  /** Returns the triangle in which the walk from `start` ends. */
  walk(start: number, x: number, y: number, z: number): number {
    const { weights, twins } = this;
    this.#target[0] = x;
    this.#target[1] = y;
    this.#target[2] = z;
    this.#triangle = start;
    this.#distanceSquared = Infinity;
    this.#consider(start);
    for (let t = -1; twins && t !== this.#triangle;) {
      t = this.#triangle;
      const corner = weights[0] === 1 ? 0 : weights[1] === 1 ? 1 : weights[2] === 1 ? 2 : -1;
      const facing = weights[0] === 0 ? 1 : weights[1] === 0 ? 2 : weights[2] === 0 ? 0 : -1;
      if (corner >= 0) this.#considerFan(twins, 3 * t + corner);
      else if (facing >= 0 && twins[3 * t + facing] >= 0) {
        this.#consider(triangleOf(twins[3 * t + facing]));
      }
    }
    return this.#triangle;
  }

  /** Whether a walk from `start` gets to a point of the surface, and not just near it. */
  reaches(start: number, point: Vector, tolerance: number): boolean {
    this.walk(start, ...point);
    return this.distance < tolerance;
  }

  #considerFan(twins: Int32Array, corner: number): void {
    let c = twins[previous(corner)];
    for (; c >= 0 && c !== corner; c = twins[previous(c)]) this.#consider(triangleOf(c));
    if (c === corner) return;
    for (c = twins[corner]; c >= 0; c = twins[next(c)]) this.#consider(triangleOf(c));
  }

  /** Takes the nearest point of triangle `t`, if that is the best so far. */
  #consider(t: number): void {
    const { positions: p, indices } = this.surface;
    const a = 3 * indices[3 * t];
    const b = 3 * indices[3 * t + 1];
    const c = 3 * indices[3 * t + 2];
    const target = this.#target;
    let bb = 0;
    let bc = 0;
    let cc = 0;
    let tb = 0;
    let tc = 0;
    for (let k = 0; k < 3; k++) {
      const toB = p[b + k] - p[a + k];
      const toC = p[c + k] - p[a + k];
      const toTarget = target[k] - p[a + k];
      bb += toB * toB;
      bc += toB * toC;
      cc += toC * toC;
      tb += toTarget * toB;
      tc += toTarget * toC;
    }
    const determinant = bb * cc - bc * bc;
    let v = (tb * cc - tc * bc) / determinant;
    let w = (tc * bb - tb * bc) / determinant;
    let u = 1 - v - w;
    if (!(u >= 0 && v >= 0 && w >= 0)) {
      // The nearest point of each side, and its squared distance less that of corner a.
      const alongB = clamped(tb / bb);
      const alongC = clamped(tc / cc);
      const across = clamped((tc - tb - bc + bb) / (bb - 2 * bc + cc));
      const back = 1 - across;
      const onB = alongB * (alongB * bb - 2 * tb);
      const onC = alongC * (alongC * cc - 2 * tc);
      const onFar = back * (back * bb + 2 * across * bc - 2 * tb) + across * (across * cc - 2 * tc);
      const isFar = onFar < onB && onFar < onC;
      v = isFar ? back : onB <= onC ? alongB : 0;
      w = isFar ? across : onB <= onC ? 0 : alongC;
      u = isFar ? 0 : 1 - v - w;
    }
    const x = p[a] + v * (p[b] - p[a]) + w * (p[c] - p[a]);
    const y = p[a + 1] + v * (p[b + 1] - p[a + 1]) + w * (p[c + 1] - p[a + 1]);
    const z = p[a + 2] + v * (p[b + 2] - p[a + 2]) + w * (p[c + 2] - p[a + 2]);
    const squared = (x - target[0]) ** 2 + (y - target[1]) ** 2 + (z - target[2]) ** 2;
    if (!(squared < this.#distanceSquared)) return;
    this.#distanceSquared = squared;
    this.#triangle = t;
    this.point[0] = x;
    this.point[1] = y;
    this.point[2] = z;
    this.weights[0] = u;
    this.weights[1] = v;
    this.weights[2] = w;
  }
}

const clamped = (share: number): number => (share > 0 ? Math.min(share, 1) : 0);

/** The point of one triangle that is nearest to `point`. */
export function nearestIn(surface: Surface, t: number, point: Vector): Vector {
  const projector = new Projector(surface);
  projector.walk(t, ...point);
  return pointAt(projector.point, 0);
}
