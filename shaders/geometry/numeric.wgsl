/** Stands in for infinity, which WGSL may assume never occurs. */
const HUGE = 1e30;
/** Keeps a division by a length or an area finite. */
const TINY = 1e-30;

const PI = 3.14159265;

const IDENTITY = mat3x3f(1, 0, 0, 0, 1, 0, 0, 0, 1);

fn lengthSquared(v: vec3f) -> f32 {
  return dot(v, v);
}

fn largest(v: vec3f) -> f32 {
  return max(v.x, max(v.y, v.z));
}

fn smallest(v: vec3f) -> f32 {
  return min(v.x, min(v.y, v.z));
}

/** The corners of the box around three points. */
fn lowOf(p: mat3x3f) -> vec3f {
  return min(p[0], min(p[1], p[2]));
}

fn highOf(p: mat3x3f) -> vec3f {
  return max(p[0], max(p[1], p[2]));
}

/** Like `normalize`, but no longer than 1 for a vector that is zero or nearly so. */
fn direction(v: vec3f) -> vec3f {
  return v * inverseSqrt(max(dot(v, v), TINY));
}

/** `v`, shortened if it is longer than `limit`. */
fn capped(v: vec3f, limit: f32) -> vec3f {
  let size = length(v);
  return select(v, v * (limit / max(size, TINY)), size > limit);
}

/** The part of `v` at right angles to the unit vector `n`. */
fn tangential(v: vec3f, n: vec3f) -> vec3f {
  return v - n * dot(v, n);
}

/** a bᵀ */
fn outer(a: vec3f, b: vec3f) -> mat3x3f {
  return mat3x3f(a * b.x, a * b.y, a * b.z);
}

/** A symmetric 3 × 3 matrix: its diagonal, and then xy, yz and zx. */
struct Symmetric {
  main: vec3f,
  off: vec3f,
}

fn toSymmetric(m: mat3x3f) -> Symmetric {
  return Symmetric(vec3f(m[0].x, m[1].y, m[2].z), vec3f(m[0].y, m[1].z, m[0].z));
}

fn toMatrix(s: Symmetric) -> mat3x3f {
  return mat3x3f(s.main.x, s.off.x, s.off.z, s.off.x, s.main.y, s.off.y, s.off.z, s.off.y, s.main.z);
}

/**
 * The inverse of a symmetric positive definite matrix. It goes through the Cholesky factor, with
 * pivots kept positive, so that rounding cannot make the result indefinite.
 */
fn inverseOfPositive(m: mat3x3f) -> mat3x3f {
  let least = 1e-6 * (m[0].x + m[1].y + m[2].z) + TINY;
  let a = inverseSqrt(max(m[0].x, least));
  let l10 = m[0].y * a;
  let l20 = m[0].z * a;
  let b = inverseSqrt(max(m[1].y - l10 * l10, least));
  let l21 = (m[1].z - l20 * l10) * b;
  let c = inverseSqrt(max(m[2].z - l20 * l20 - l21 * l21, least));
  let row0 = vec3f(a, 0, 0);
  let row1 = (vec3f(0, 1, 0) - l10 * row0) * b;
  let row2 = (vec3f(0, 0, 1) - l20 * row0 - l21 * row1) * c;
  return outer(row0, row0) + outer(row1, row1) + outer(row2, row2);
}

/** A direction in one word, to about 10⁻⁴ radians. Its sign is lost. */
fn packAxis(v: vec3f) -> u32 {
  return pack2x16snorm(select(v.xy, -v.xy, v.z < 0.0) / max(dot(abs(v), vec3f(1)), TINY));
}

fn unpackAxis(bits: u32) -> vec3f {
  let flat = unpack2x16snorm(bits);
  return normalize(vec3f(flat, 1.0 - abs(flat.x) - abs(flat.y)));
}

/** Maps floats to integers in the same order, for `atomicMax`. Zero sorts below them all. */
fn toOrdered(value: f32) -> u32 {
  let bits = bitcast<u32>(value);
  return select(bits | 0x80000000u, ~bits, bits >= 0x80000000u);
}

fn fromOrdered(ordered: u32) -> f32 {
  return bitcast<f32>(select(~ordered, ordered & 0x7fffffffu, ordered >= 0x80000000u));
}

/** The PCG hash. */
fn hash(seed: u32) -> u32 {
  let state = seed * 747796405u + 2891336453u;
  let word = ((state >> ((state >> 28u) + 4u)) ^ state) * 277803737u;
  return (word >> 22u) ^ word;
}

/** A repeatable number in [-1, 1] for each seed. */
fn noise(seed: u32) -> f32 {
  return f32(hash(seed)) / 2147483648.0 - 1.0;
}
