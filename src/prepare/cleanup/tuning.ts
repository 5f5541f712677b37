/**
 * The tuning of clean-up. `docs/cleanup.md` has the rules that these numbers go into. A file may be
 * in any unit, so no length here is in metres.
 */

/** A length that is the lesser of a share of the edges' length and a share of the mesh's diagonal. */
export interface RelativeLength {
  edge: number;
  mesh: number;
}

// Sewing. Here `edge` is a share of the longest edge of the border's triangle.

/**
 * The widest gap at which two borders touch. Higher sews strips that only hang close together.
 * Lower leaves seams open whose panels were not exported quite in place.
 */
export const TOUCHING: RelativeLength = { edge: 0.1, mesh: 5e-4 };

/**
 * The widest gap that a seam may have in places, if most of it touches. Higher follows a seam into a
 * slit that should stay open, and merges vertices that are farther apart. Lower leaves holes in it.
 */
export const GAPING: RelativeLength = { edge: 0.35, mesh: 4e-3 };

/**
 * The share of `GAPING` that is allowed where two sheets lie face to face. Higher takes a layer for the
 * other side of a seam. Lower loses a seam where it is pressed flat.
 */
export const PRESSED_SHARE = 0.35;

/**
 * The share of a seam's length that must touch. Higher refuses seams that gape. Lower sews a slit
 * along its whole length.
 */
export const MIN_TOUCHING_SHARE = 0.5;

/**
 * The share of a seam's length along which one sheet must continue the other. Higher refuses seams that
 * are mostly pressed flat. Lower sews together the hems of two layers.
 */
export const MIN_JOINING_SHARE = 0.1;

/**
 * The gap that is put down to the rounding of a file's numbers, as a share of the mesh's diagonal.
 * Higher sews layers that lie that close. Lower misses a pressed seam that was printed with few digits.
 */
export const ROUNDING = 2e-6;

/**
 * The cosine above which two borders, or two sheets, run the same way. Higher misses curved seams whose
 * sides are divided differently. Lower pairs borders that only meet at a corner.
 */
export const PARALLEL_COSINE = 0.8;

/**
 * A border prefers one of two stacked sheets if its gap to it is under this share of its gap to the
 * other. Higher drops true seams where three panels meet. Lower sews a shell to its lining.
 */
export const NARROWER_SHARE = 0.25;

// Shading.

/**
 * The cosine above which two of a file's normals count as one. With a wider angle, sharp edges are
 * shaded smooth. With a narrower one, cloth that was exported flat-shaded stays faceted, and resampling
 * must keep the edges of its facets.
 */
export const SMOOTH_COSINE = Math.cos((40 * Math.PI) / 180);

// Depenetration. Here `edge` is a share of the mesh's median edge.

/**
 * How many rings of vertices around an intersection may move. Higher joins spots, and one that stays
 * crossed then keeps the others from being freed. Lower leaves too little cloth to move.
 */
export const FREE_RINGS = 2;

/**
 * How far a vertex may move. The result is the rest shape, so higher distorts the garment. Lower leaves
 * more crossings to be freed at run time.
 */
export const MAX_DISPLACEMENT: RelativeLength = { edge: 1.5, mesh: 0.01 };

/**
 * The gap that is made between layers. Higher moves layers that were clear of one another. Lower can
 * leave them nearer than resampling and the simulation need.
 */
export const GAP: RelativeLength = { edge: 5e-3, mesh: 5e-5 };

/** The rounds of one attempt at one spot. Higher slows the load. Lower leaves deep crossings. */
export const MAX_ROUNDS = 150;

/**
 * A mesh of more triangles is not depenetrated. Higher spends a long time on a mesh that `auto` then
 * resamples to far longer edges. Lower leaves the crossings of finer meshes as they are.
 */
export const MAX_TRIANGLES = 400_000;
