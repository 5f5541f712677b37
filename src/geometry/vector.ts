export type Vector = readonly [x: number, y: number, z: number];

export const pointAt = (triples: ArrayLike<number>, i: number): Vector => [
  triples[3 * i],
  triples[3 * i + 1],
  triples[3 * i + 2],
];

export const subtract = (a: Vector, b: Vector): Vector => [a[0] - b[0], a[1] - b[1], a[2] - b[2]];
export const scaled = (a: Vector, s: number): Vector => [a[0] * s, a[1] * s, a[2] * s];
export const addScaled = (a: Vector, b: Vector, s: number): Vector => [
  a[0] + b[0] * s,
  a[1] + b[1] * s,
  a[2] + b[2] * s,
];
export const multiply = (a: Vector, b: Vector): Vector => [a[0] * b[0], a[1] * b[1], a[2] * b[2]];
export const dot = (a: Vector, b: Vector): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
export const cross = (a: Vector, b: Vector): Vector => [
  a[1] * b[2] - a[2] * b[1],
  a[2] * b[0] - a[0] * b[2],
  a[0] * b[1] - a[1] * b[0],
];
export const length = (a: Vector): number => Math.sqrt(dot(a, a));
export const normalize = (a: Vector): Vector => scaled(a, 1 / length(a));
export const distance = (a: Vector, b: Vector): number => length(subtract(a, b));

/** The normal of a triangle, of twice its area. */
export const areaNormal = (a: Vector, b: Vector, c: Vector): Vector =>
  cross(subtract(b, a), subtract(c, a));

/** The cosine of the angle at vertex `a` in the triangle with `b` and `c`, without allocation. */
export function cosineAt(p: Float64Array, a: number, b: number, c: number): number {
  let uu = 0;
  let uv = 0;
  let vv = 0;
  for (let k = 0; k < 3; k++) {
    const u = p[3 * b + k] - p[3 * a + k];
    const v = p[3 * c + k] - p[3 * a + k];
    uu += u * u;
    uv += u * v;
    vv += v * v;
  }
  return uv / Math.sqrt(uu * vv);
}
