/**
 * The tuning of untangling. None of it bears on the promise: at load a result is kept only if the
 * exact test finds it free, and at run time the moves pass the certificate like any other.
 * A "gap" is the least distance that does not count as a touch, which the caller gives.
 */

/** How a vertex descends the length of the intersection contour. */
export interface StepRule {
  /** A ratio. The step grows by it while the direction holds, and shrinks by it when that turns. */
  growth: number;
  /** The longest step, as a share of the mean length of the vertex's edges. */
  maxStep: number;
  /** The share of the way to the mean of its neighbours that a stalled vertex also moves. */
  smoothing: number;
}

/** For layers that lie flat on one another. Longer steps would go through the next layer. */
export const GENTLE: StepRule = { growth: 1.3, maxStep: 0.02, smoothing: 0 };

/** For deep crossings and crumples. Shorter steps run out of rounds, and more smoothing erases folds. */
export const FIRM: StepRule = { growth: 2, maxStep: 0.15, smoothing: 0.4 };

/**
 * A vertex's first step, in gaps. Higher moves a shallow crossing farther than it needs. Lower spends
 * rounds on growing the step.
 */
export const FIRST_STEP = 0.25;

/**
 * The rounds in a crossing after which a vertex counts as stalled, and is smoothed. Higher leaves
 * crumples for longer. Lower flattens cloth that the descent alone would have freed.
 */
export const ROUNDS_BEFORE_SMOOTHING = 5;

/**
 * The rounds without a better state after which the search ends. Higher costs time on tangles that
 * will not come free. Lower gives up on those that get worse before they get better.
 */
export const PATIENCE = 40;

/**
 * How far apart two touching triangles are put, in gaps. At 1 or less, the next push nearby renews the
 * touch. Higher needs room that close layers do not have.
 */
export const SEPARATION = 1.5;

/**
 * The most that one round moves a vertex out of a touch, in gaps. Higher sends it through the next
 * layer. Lower takes more rounds.
 */
export const MAX_SEPARATION_STEP = 0.3;

/**
 * The pairs that one search may test, for each triangle. Higher lets a mesh in which every triangle is
 * near every other hold up the load. Lower gives up on meshes that merely have many layers.
 */
export const TESTS_PER_TRIANGLE = 400;

/** Putting a triangle in a tree takes about as long as so many tests. */
export const TESTS_PER_TREE_LEAF = 4;

/**
 * The least sine that is assumed between an edge and the triangle that it pierces. The gradient grows
 * with its inverse, so lower lets one grazing edge outweigh the rest, and higher bends the gradient.
 */
export const MIN_PIERCING_SINE = 0.02;

/**
 * How far a part on the wrong side is drawn back, as a multiple of its depth. The rest of the sheet
 * takes back some of the move, so lower leaves it crossing. Higher stretches the cloth around it.
 */
export const OVERSHOOT = 2;

/**
 * The share of an unpinned sheet on the wrong side of another, above which the whole sheet moves.
 * Higher lets a large part buckle as it is drawn back alone. Lower moves a garment for a small fault.
 */
export const WHOLE_SHEET_SHARE = 0.1;
