/**
 * The tuning of clean-up. `docs/cleanup.md` has the rules that these numbers go into. A file may be
 * in any unit, so no length here is in metres.
 */

/** A length that is the lesser of a share of the edges' length and a share of the mesh's diagonal. */
export interface RelativeLength {
  edge: number;
  mesh: number;
}

// Copies. Here `edge` is a share of the part's typical edge, and `mesh` of the part's diagonal.

/** The widest gap between a part and its copy. Higher takes a lining for a copy. Lower misses one that was offset. */
export const COPY_GAP: RelativeLength = { edge: 0.05, mesh: 3e-4 };

/** The share by which their areas may differ. Higher takes a layer with holes for a copy. Lower misses a noisy one. */
export const COPY_AREA_ERROR = 0.02;

/** A part is compared with so many on either side of it. Higher slows a file of loose triangles. Lower misses copies in it. */
export const MAX_COPY_CANDIDATES = 8;

// Thickness.

/** The longest border of a closed part, over the root of its area. Higher searches open garments in vain. Lower allows no holes. */
export const MAX_BORDER = 0.5;

/** As a share of the part's diagonal. Higher flattens buttons and pads. Lower misses collars and cuffs. */
export const MAX_THICKNESS = 0.02;

/** The share by which it may vary. Higher takes a filled cushion for a thickness. Lower misses narrow straps and folds. */
export const THICKNESS_ERROR = 0.3;

/** The share of a part's area that must be of that thickness. It errs in the opposite ways. */
export const MIN_SKIN_SHARE = 0.7;

/** Two faces whose normals have a lesser cosine meet in a fold. Higher misses a rim that was smoothed to a wedge. Lower flattens an empty cushion. */
export const PRESSED_COSINE = -0.9;

/** The rings of triangles in half a rim. Higher cuts into a crease that ends there. Lower leaves a curl of a rounded rim. */
export const MAX_RIM_RINGS = 4;

/** Two skins whose areas differ by less than this share are alike. Higher can keep the inner one. Lower picks by rounding. */
export const EQUAL_AREAS = 2e-4;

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

// Trims.

/**
 * A part is a trim if it has less than this share of the area of the largest, and is nowhere farther from
 * the rest than this share of the diagonal. Higher glues on collars and belts. Lower lets pockets and buckles fall off.
 */
export const MAX_TRIM_AREA = 0.05;
export const MAX_TRIM_GAP = 0.02;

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
 * The pairs that all attempts together may test, at about a million a second. Higher holds up the load of a
 * mesh that will not come free. Lower leaves crossings to be freed at run time.
 */
export const WORK = { least: 300_000, perTriangle: 150, most: 6_000_000 };

/**
 * A mesh of more triangles is not depenetrated. Higher spends a long time on a mesh that `auto` then
 * resamples to far longer edges. Lower leaves the crossings of finer meshes as they are.
 */
export const MAX_TRIANGLES = 400_000;
