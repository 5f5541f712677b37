// Which edges are split and merged, and the constants of remeshing.

/** An edge is split above these many times its piece's median edge, and its own rest length. More widens the search. */
const SPLIT_OVER_MEDIAN = 1.5;
const SPLIT_OVER_REST = 1.25;
/** It is restored below this share of that length. Near 1, a merge is split again at once. */
const MERGE_OVER_SPLIT = 0.85;
/** Median edges. An edge that is shorter at rest stays whole. Less makes slivers, which need many guards. */
const SHORTEST_SPLIT = 0.3;
/** The share of its least radius within which a vertex may merge. One that is farther off holds a fold, and would pop. */
const FARTHEST_MERGE = 0.5;

fn splitLength(medianEdge: f32, rest: f32) -> f32 {
  return max(SPLIT_OVER_MEDIAN * medianEdge, SPLIT_OVER_REST * rest);
}
