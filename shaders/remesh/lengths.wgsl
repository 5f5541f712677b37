// Which edges are too long. The two thresholds are apart, so that a merge is not split again.

/** An edge is split above these many times its piece's median edge, and its own rest length. */
const SPLIT_OVER_MEDIAN = 1.5;
const SPLIT_OVER_REST = 1.25;
/** It is restored below this share of that length. */
const MERGE_OVER_SPLIT = 0.85;

/** A stride is half the median edge. */
fn splitLength(stride: f32, rest: f32) -> f32 {
  return max(SPLIT_OVER_MEDIAN * 2.0 * stride, SPLIT_OVER_REST * rest);
}
