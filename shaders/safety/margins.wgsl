// The margins that make the proof hold in f32. None is tuning: a smaller one can break the promise.

import package::geometry::numeric::{HUGE, largest};

/** The relative margin on a distance against its bound. Both are computed to about 10⁻⁶. */
const LENGTH_MARGIN = 1.001;
/** The relative margin on the reach of a search. It has to take in the one above. */
const SEARCH_MARGIN = 1.01;
/** The mesh changes only where all separations are this many gap floors. A split can leave a quarter of one. */
const TIGHT = 4.0;
/** Metres. Squares of lengths under this cannot overflow. */
const FARTHEST = 1e12;

/**
 * The absolute margin near `point`: 2⁻¹⁸ of its largest coordinate, at least 32 ulp. It covers a
 * dot product with a unit vector in any order of evaluation, and the rounding of a scaled move.
 */
fn roundoff(point: vec3f) -> f32 {
  return largest(abs(point)) * 3.8147e-6;
}

/** By bit pattern, because a compiler may fold `x != x` to false. */
fn isFinite(v: vec3f) -> bool {
  return all((bitcast<vec3u>(v) & vec3u(0x7f800000u)) != vec3u(0x7f800000u));
}

/** A proposed vector, or zero if it is not finite or is longer than `limit`. */
fn within(v: vec3f, limit: f32) -> vec3f {
  return select(vec3f(), v, isFinite(v) && largest(abs(v)) <= limit && length(v) <= limit);
}

/** A proposed point, or `instead` if it is out of all range. */
fn pointOr(point: vec3f, instead: vec3f) -> vec3f {
  return select(instead, point, isFinite(point) && largest(abs(point)) <= FARTHEST);
}

/** A separation may shrink to `gapFloor`, and one under that not at all. Within rounding, nothing may move. */
fn leastSeparation(start: f32, margin: f32, gapFloor: f32) -> f32 {
  return select(HUGE, min(gapFloor, start), start > margin);
}

/** A fraction of the move for which a separation that is concave along it stays above `least`. */
fn safeFraction(start: f32, end: f32, least: f32) -> f32 {
  if end >= least || start <= least {
    return f32(end >= least);
  }
  return 0.8 * (start - least) / (start - end); // Short of `least` by far more than its rounding.
}

/** The bits of 1 − f, so that zeroed memory means "all of it" and `atomicMax` keeps the least f. */
fn toCut(fraction: f32) -> u32 {
  return bitcast<u32>(abs(1.0 - saturate(fraction)));
}

fn fromCut(cut: u32) -> f32 {
  return 1.0 - bitcast<f32>(cut);
}
